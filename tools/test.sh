#!/usr/bin/env bash
# Installs what the tests need, checks formatting, analyzers and scripts, and runs every test.
# Without root, the tests of the RDP lab are skipped. The last line gives the totals.
set -euo pipefail
cd "$(dirname "$0")/.."
export MSBUILDDISABLENODEREUSE=1
# Compilers and tests are short-lived and share two cores, where these features of .NET cost more than they give.
export DOTNET_gcServer=0 DOTNET_TieredPGO=0 DOTNET_EnableWriteXorExecute=0

# The compiler works while the tools are installed, which may ask for a password.
{ dotnet tool restore && dotnet csharpier check . && dotnet build Harness.sln --verbosity quiet; } &
trap wait EXIT
tools/install-test-tools.sh
tools/install-wine.sh
tests/vcsim/build.sh
if ! command -v pwsh >/dev/null && [[ ! -x artifacts/test-tools/pwsh ]]; then
  dotnet tool install PowerShell --version 7.6.10 --tool-path artifacts/test-tools || echo "PowerShell 7.6 needs the .NET 10 SDK." >&2
fi
shellcheck .ci/run tools/*.sh tools/lab/*.sh tests/*/*.sh
wait $!
tests/compatibility/build-agent.sh
tests/compatibility/check-api.sh

results=$(mktemp -d)
trap 'rm -rf "$results"' EXIT
status=0
# One after the other, because some end-to-end tests need the CPUs to themselves.
for project in Harness.Tests Harness.EndToEnd; do
  dotnet test "tests/$project" --no-build --results-directory "$results" --logger "trx;LogFileName=$project.trx" || status=1
done

total() { grep -ohP "<Counters .*?\b$1=\"\K[0-9]+" "$results"/*.trx | awk '{ sum += $1 } END { print sum + 0 }'; }
skipped=$(($(total total) - $(total passed) - $(total failed)))
echo "$(total passed) passed, $(total failed) failed$( ((skipped == 0)) || echo ", $skipped skipped")"
exit "$status"
