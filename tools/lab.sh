#!/usr/bin/env bash
# A real RDP host for trying and testing the harness: xrdp on loopback, confined to one CPU,
# with throwaway accounts and the agent starting at logon. Needs root. See docs/lab.md.
set -euo pipefail

readonly LAB=/var/lib/vdi-harness-lab
readonly GROUP=vdilab
readonly RDP_PORT=33891 SESMAN_PORT=33501
TOOLS=$(cd "$(dirname "$0")" && pwd)
readonly TOOLS

fail() { echo "lab: $*" >&2; exit 2; }

usage() {
  fail "usage: tools/lab.sh up [--desktop] [--accounts N] [--cpus LIST] [--agent FOLDER] [--beside COMMAND] | listeners | sessions | down"
}

# The lab's processes are those in its mount namespace. Unlike a recorded process id, that
# cannot come to mean another program, and it includes sessions that have left their parents.
processes() {
  { grep -ls "${LAB##*/}/etc /etc/xrdp " /proc/[0-9]*/mountinfo || true; } | cut -d/ -f3
}

accounts() { getent passwd | awk -F: -v homes="$LAB/home/" 'index($6, homes) == 1 { print $1 }'; }

# Prints each TCP and UDP listener of the lab, and fails if one is not on loopback.
listeners() {
  local pattern found
  pattern=$(processes | paste -sd'|')
  found=$(ss -Hltunp | { grep -E "pid=($pattern)," || true; } | awk '{ print $5 }' | sort -u)
  echo "$found"
  ! grep -qvE '^(127\.0\.0\.1|\[::ffff:127\.0\.0\.1\]|\[::1\]):|^$' <<<"$found"
}

# Prints the accounts that have a process, which is to say a session.
sessions() {
  local account
  for account in $(accounts); do
    if pgrep -u "$account" --runstates D,R,S,T >/dev/null; then echo "$account"; fi
  done
}

create_accounts() {
  local count=$1 hash number
  groupadd "$GROUP"
  (umask 077 && openssl rand -hex 16 >"$LAB/password")
  hash=$(openssl passwd -6 -stdin <"$LAB/password")
  for number in $(seq -f %03g "$count"); do
    useradd --create-home --home-dir "$LAB/home/$GROUP$number" --gid "$GROUP" --shell /bin/sh "$GROUP$number"
  done
  # Only after the last useradd, because chpasswd holds the lock that useradd waits for.
  accounts | while read -r account; do echo "$account:$hash"; done | chpasswd -e
}

# The agent shares its folder with the controller, so its own list of libraries says which files are its.
copy_agent() {
  local from=$1 library
  cp "$from"/vdi-harness-agent* "$LAB/agent/"
  while read -r library; do
    if [[ -f $from/$library ]]; then cp "$from/$library" "$LAB/agent/"; fi
  done < <(grep -oP '[^/"]+\.dll(?=")' "$from/vdi-harness-agent.deps.json")
  if [[ -d $from/.playwright ]]; then cp -r "$from/.playwright" "$LAB/agent/"; fi
}

configure() {
  local agent=$1 session=$2 file dotnet
  dotnet=${DOTNET_ROOT:-$(dirname "$(readlink -f "$(command -v dotnet)")")}
  cp /etc/xrdp/{km-*,xrdp_keyboard.ini,rsakeys.ini,reconnectwm.sh} "$LAB/etc/"
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -days 30 \
    -keyout "$LAB/etc/key.pem" -out "$LAB/etc/cert.pem" 2>/dev/null
  for file in xrdp.ini sesman.ini startwm.sh desktop.sh; do
    sed "s|@LAB@|$LAB|g; s|@GROUP@|$GROUP|; s|@RDP_PORT@|$RDP_PORT|; s|@SESMAN_PORT@|$SESMAN_PORT|; s|@DOTNET@|$dotnet|; s|@SESSION@|$session|" \
      "$TOOLS/lab/$file" >"$LAB/etc/$file"
  done
  chmod 755 "$LAB"/etc/{startwm,desktop}.sh
  cp "$TOOLS/lab/openbox.xml" "$LAB/etc/"
  # sesman reads 127.0.0.1 as ::1, so it gets its own copy. The other must keep the plain address.
  sed 's/^ListenAddress=.*/ListenAddress=::ffff:127.0.0.1/' "$LAB/etc/sesman.ini" >"$LAB/etc/sesman-own.ini"

  copy_agent "$agent"
  chmod -R a+rX "$LAB/agent"
  # The controller writes the agents' settings here. They inherit the group, so only the lab's accounts read them.
  install -d -m 2750 -g "$GROUP" "$LAB/settings"
  sh /usr/share/xrdp/socksetup
  install -d -m 1777 /tmp/.X11-unix
}

# xrdp reads /etc/xrdp/sesman.ini whatever it is told, so each daemon sees the lab's folder there.
start() {
  local cpus=$1 name=$2
  shift 2
  # shellcheck disable=SC2016 # the inner shell expands these
  setsid --fork taskset -c "$cpus" unshare --mount sh -c 'mount --bind "$0" /etc/xrdp && exec "$@"' "$LAB/etc" "$@" \
    </dev/null >"$LAB/log/$name.out" 2>&1
}

up() {
  local count=30 beside='' session=startwm.sh cpus agent=$TOOLS/../src/Harness.Cli/bin/Debug/net8.0
  cpus=$(awk '/^Cpus_allowed_list/ { n = split($2, ends, /[-,]/); print ends[n] }' /proc/self/status)
  while (($# > 0)); do
    if [[ $1 == --desktop ]]; then
      session=desktop.sh
      shift
      continue
    fi
    (($# >= 2)) || usage
    case $1 in
      --accounts) count=$2 ;;
      --cpus) cpus=$2 ;;
      --agent) agent=$2 ;;
      --beside) beside=$2 ;;
      *) usage ;;
    esac
    shift 2
  done
  [[ $count =~ ^[1-9][0-9]{0,2}$ ]] || fail "--accounts takes a number from 1 to 999."
  taskset -c "$cpus" true || fail "--cpus takes a list of this machine's CPUs, such as 1 or 2-3."
  [[ -x /usr/sbin/xrdp && -x /usr/lib/xorg/Xorg ]] || fail "xrdp is missing. Run tools/install-test-tools.sh."
  if [[ $session == desktop.sh ]]; then
    hash openbox dbus-run-session xsetroot 2>/dev/null || fail "the desktop is missing. Run tools/install-test-tools.sh."
  fi
  [[ -x $agent/vdi-harness-agent ]] || fail "there is no agent in $agent. Run dotnet build, or give --agent."
  [[ -z $(processes) ]] || fail "it is up already. Run tools/lab.sh down first."
  [[ -z $(ss -Hltn "( sport = :$RDP_PORT or sport = :$SESMAN_PORT )") ]] || fail "port $RDP_PORT or $SESMAN_PORT is in use."
  down

  trap down EXIT
  install -d -m 755 "$LAB"/{,etc,agent,home,log}
  create_accounts "$count"
  configure "$agent" "$session"
  echo "$beside" | install -m 644 /dev/stdin "$LAB/etc/beside.sh"
  start "$cpus" sesman /usr/sbin/xrdp-sesman -n -c "$LAB/etc/sesman-own.ini"
  start "$cpus" xrdp /usr/sbin/xrdp -n -c "$LAB/etc/xrdp.ini"
  start "$cpus" monitor "$LAB/agent/vdi-harness-agent" monitor --settings "$LAB/settings/agent-settings.json"
  until (($(listeners | wc -l) >= 2)); do
    ((SECONDS < 120)) || fail "xrdp did not start: $(tail -n 3 "$LAB"/log/*)"
    sleep 0.2
  done
  listeners >/dev/null || fail "a listener is not on loopback: $(listeners | xargs)"
  trap - EXIT
  echo "xrdp listens on 127.0.0.1:$RDP_PORT, on CPU $cpus, with $count accounts from ${GROUP}001."
}

down() {
  local signal account pids
  [[ -d $LAB ]] || return 0
  for signal in TERM KILL; do
    mapfile -t pids < <(processes)
    kill -s "$signal" "${pids[@]}" 2>/dev/null || true
    for _ in {1..40}; do [[ -z $(processes) ]] || sleep 0.25; done
  done
  for account in $(accounts); do
    find /tmp /tmp/.X11-unix /run/xrdp/sockdir -maxdepth 1 -user "$account" -exec rm -rf {} + 2>/dev/null || true
    userdel --force "$account"
  done
  if getent group "$GROUP" >/dev/null; then groupdel "$GROUP"; fi
  rm -rf "$LAB"
}

case ${1:-} in
  up | down | listeners | sessions) ((EUID == 0)) || fail "it needs root, to make accounts and to run xrdp." ;;
  *) usage ;;
esac
"$@"
