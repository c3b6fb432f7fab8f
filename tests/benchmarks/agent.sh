#!/usr/bin/env bash
# Memory and CPU of 30 thinking agents, as the kernel counts them. Linux only.
# AGENT may name the program of a packaged agent, which then runs in place of the build's.
set -euo pipefail
readonly WINDOW=60

settings=(--set "controller.identity=$SCRATCH/identity")
if [[ -n ${AGENT:-} ]]; then
  client="[env, 'TMPDIR=$SCRATCH', '$AGENT', session, --user, '{user}', --settings, '{settings}']"
  settings+=(--set "target={ connector: command, client: $client }" --set controller.listen=127.0.0.1:0)
fi

"$HARNESS" run tests/benchmarks/parts/agent.yaml --out "$SCRATCH/run" "${settings[@]}" >/dev/null 2>"$SCRATCH/log" &
controller=$!
trap 'kill "$controller" 2>/dev/null; wait "$controller" || true' EXIT

until grep -q ' hold ' "$SCRATCH/log"; do
  kill -0 "$controller" || { cat "$SCRATCH/log" >&2; exit 1; }
  sleep 1
done
sleep 15
mapfile -t agents < <(pgrep -P "$controller" -f 'vdi-harness-agent session')

# Clock ticks of user and kernel time, of one process.
ticks() { sed 's/.*) //' "/proc/$1/stat" | awk '{ print $12 + $13 }'; }

declare -A before
for agent in "${agents[@]}"; do before[$agent]=$(ticks "$agent"); done
sleep "$WINDOW"
for agent in "${agents[@]}"; do
  echo "$(awk '/^Pss:/ { print $2 / 1024 }' "/proc/$agent/smaps_rollup") $(($(ticks "$agent") - before[$agent]))"
done | awk -v ticks="$((WINDOW * $(getconf CLK_TCK)))" '
  { pss += $1; cpu += $2; if ($1 > mostPss) mostPss = $1; if ($2 > mostCpu) mostCpu = $2 }
  END {
    printf "{\"agents\": %d, \"pss_mb\": %.1f, \"most_pss_mb\": %.1f, \"cpu_percent\": %.3f, \"most_cpu_percent\": %.3f}\n",
      NR, pss / NR, mostPss, 100 * cpu / NR / ticks, 100 * mostCpu / ticks
  }'
