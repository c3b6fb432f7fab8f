#!/usr/bin/env bash
# Installs what the tests and the lab need on Debian 12. It does nothing when all is there.
set -euo pipefail

readonly PACKAGES=(
  chromium poppler-utils fonts-dejavu-core shellcheck iproute2 procps openssl python3
  xrdp xorgxrdp xauth xfonts-base x11-utils xvfb freerdp2-x11 winpr-utils
  golang-1.19-go golang-github-vmware-govmomi-dev patchelf zip unzip curl
  nats-server prometheus fio faketime socat gcc libc6-dev libx11-dev
  openbox x11-xserver-utils dbus-daemon dbus-session-bus-common at-spi2-core libxtst6 libgtk-3-0 adwaita-icon-theme
  libreoffice-writer libreoffice-calc libreoffice-gtk3 evince
)
readonly BACKPORTS=(freerdp3-x11 freerdp3-shadow-x11 freerdp3-dev)

installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed) == "$#" ]]; }

installed "${PACKAGES[@]}" "${BACKPORTS[@]}" && exit 0
((EUID == 0)) || exec sudo "$0"

private=$(mktemp -d)
chmod 755 "$private"
readonly POLICY=/usr/sbin/policy-rc.d
if [[ -e $POLICY ]]; then
  trap 'rm -rf "$private"' EXIT
else
  # Debian would start xrdp on every interface as soon as it is installed.
  trap 'rm -rf "$private" "$POLICY"' EXIT
  printf '#!/bin/sh\nexit 101\n' >"$POLICY"
  chmod 755 "$POLICY"
fi

export DEBIAN_FRONTEND=noninteractive
apt=(apt-get -qq -o DPkg::Lock::Timeout=600 -o Acquire::Retries=3)
had_xrdp=$(installed xrdp && echo yes || echo no)
had_prometheus=$(installed prometheus && echo yes || echo no)
had_fio=$(installed fio && echo yes || echo no)
"${apt[@]}" update || echo "Some package lists could not be updated; going on with the rest." >&2
"${apt[@]}" install -y --no-install-recommends "${PACKAGES[@]}" >/dev/null
if [[ $had_xrdp == no && -d /run/systemd/system ]]; then systemctl disable xrdp xrdp-sesman; fi
# Only its promtool is wanted.
if [[ $had_prometheus == no && -d /run/systemd/system ]]; then systemctl disable prometheus; fi
# Debian's fio has a service that would take jobs from anyone on the network.
if [[ $had_fio == no && -d /run/systemd/system ]]; then systemctl disable fio; fi

# FreeRDP 3 is in backports. A private list of sources leaves the system's own as they are.
# shellcheck disable=SC2016 # apt fills in this field
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Release: bookworm' 'Origin: Debian' | sed -n 1p)
mkdir -p "$private"/{none,lists/partial,cache/archives/partial}
for suite in bookworm bookworm-backports; do
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main"
done >"$private/sources.list"
apt+=(-o "Dir::Etc::sourcelist=$private/sources.list" -o "Dir::Etc::sourceparts=$private/none"
  -o "Dir::State::lists=$private/lists" -o "Dir::Cache=$private/cache")
"${apt[@]}" update
"${apt[@]}" install -y --no-install-recommends "${BACKPORTS[@]}" >/dev/null
