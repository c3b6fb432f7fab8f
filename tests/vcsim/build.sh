#!/usr/bin/env bash
# Builds govmomi's simulator from Debian's source package, unless it is up to date.
set -euo pipefail
cd "$(dirname "$0")"
target=$PWD/../../artifacts/test-tools/vcsim
[[ $target -nt main.go && $target -nt farm.go && $target -nt reboot.go.overlay ]] && exit 0

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
echo '{"Replace": {"/usr/share/gocode/src/github.com/vmware/govmomi/simulator/reboot.go": "reboot.go.overlay"}}' >"$scratch/overlay.json"
# Optimising the simulator, and collecting the compiler's garbage often, would take much of the build's time.
env -u GOROOT -u GOFLAGS GO111MODULE=off CGO_ENABLED=0 GOPATH=/usr/share/gocode GOCACHE="$scratch/cache" GOGC=400 \
  /usr/lib/go-1.19/bin/go build -gcflags 'github.com/vmware/...=-N -l -dwarf=false' -ldflags=-w \
  -overlay "$scratch/overlay.json" -o "$target" main.go farm.go
