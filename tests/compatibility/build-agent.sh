#!/usr/bin/env bash
# Builds the agent of release 0.1.0 from this repository's history, into artifacts/test-tools.
set -euo pipefail
cd "$(dirname "$0")/../.."
readonly RELEASE=504ffd0 OUT=$PWD/artifacts/test-tools/agent-0.1.0
[[ -x $OUT/vdi-harness-agent ]] && exit 0
if ! git cat-file -e "$RELEASE" 2>/dev/null; then
  echo "This checkout lacks commit $RELEASE, so the tests of the released agent are skipped." >&2
  exit 0
fi

source=$(mktemp -d)
trap 'rm -rf "$source"' EXIT
git archive "$RELEASE" | tar -x -C "$source"
dotnet build "$source/src/Harness.Agent" --verbosity quiet --output "$OUT" -maxCpuCount:1 \
  -p:RunAnalyzers=false -p:PlaywrightPlatform=none
