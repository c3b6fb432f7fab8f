#!/usr/bin/env bash
# Installs what the tests need, checks formatting, analyzers and scripts, and runs every test.
# Without root, the tests of the RDP lab are skipped. The last line gives the totals.
set -euo pipefail
cd "$(dirname "$0")/.."
export MSBUILDDISABLENODEREUSE=1
# Compilers and tests are short-lived and share two cores, where these features of .NET cost more than they give.
export DOTNET_gcServer=0 DOTNET_TieredPGO=0 DOTNET_EnableWriteXorExecute=0

results=$(mktemp -d)
trap 'wait; rm -rf "$results"' EXIT

# A failed test is only noted, so that all the others still run. The longest seeded trials are marked Explicit.
run_tests() {
  dotnet test "tests/$1" --no-build --results-directory "$results" --logger "trx;LogFileName=$1.trx" \
    -- xUnit.Explicit=on || touch "$results/failed"
}

# A second MSBuild process costs more CPU time than it saves, while other work has the other core.
check_with_the_sdk_alone() {
  dotnet tool restore
  dotnet csharpier check .
  dotnet build Harness.sln --verbosity quiet -maxCpuCount:1
  run_tests Harness.Tests
  DOTNET_PROCESSOR_COUNT=1 tests/compatibility/check-api.sh
}

# That part runs while the tools are installed, which may ask for a password.
check_with_the_sdk_alone &
sdk_part=$!
tools/install-test-tools.sh
tools/install-wine.sh
tests/vcsim/build.sh
if ! command -v pwsh >/dev/null && [[ ! -x artifacts/test-tools/pwsh ]]; then
  dotnet tool install PowerShell --version 7.6.10 --tool-path artifacts/test-tools ||
    echo "PowerShell 7.6 needs the .NET 10 SDK." >&2
fi
shellcheck .ci/run tools/*.sh tools/lab/*.sh tests/*/*.sh
tests/compatibility/build-agent.sh
wait "$sdk_part"

# Last and alone, because some of these tests need the CPUs to themselves.
run_tests Harness.EndToEnd

total() { grep -ohP "<Counters .*?\b$1=\"\K[0-9]+" "$results"/*.trx | awk '{ sum += $1 } END { print sum + 0 }'; }
skipped=$(($(total total) - $(total passed) - $(total failed)))
echo "$(total passed) passed, $(total failed) failed$( ((skipped == 0)) || echo ", $skipped skipped")"
[[ ! -e $results/failed ]]
