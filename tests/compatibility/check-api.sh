#!/usr/bin/env bash
# Fails if a public type or member of a release is gone or has changed. Run it after `dotnet build`.
set -euo pipefail
cd "$(dirname "$0")/../.."
readonly RELEASES=(504ffd0)
readonly CURRENT=$PWD/src/Harness.Cli/bin/Debug/net8.0

# build_signatures COMMIT FOLDER: compiles a release from this repository's history, without its methods' bodies.
build_signatures() (
  source=$(mktemp -d)
  trap 'rm -rf "$source"' EXIT
  git archive "$1" | tar -x -C "$source"
  dotnet build "$source/src/Harness.Cli" --verbosity quiet --nologo --output "$source/out" \
    -p:ProduceOnlyReferenceAssembly=true -p:RunAnalyzers=false -p:PlaywrightPlatform=none
  mkdir -p "$2.part"
  cp "$source"/out/{Harness.*,vdi-harness*}.dll "$2.part"
  mv "$2.part" "$2"
)

# framework NAME: the folder of its latest version.
framework() { dotnet --list-runtimes | sed -n "s|^$1 \(.*\) \[\(.*\)\]$|\2/\1|p" | tail -1; }

# With these, ApiCompat follows a type that has moved to another assembly.
references=$CURRENT,$(framework Microsoft.NETCore.App),$(framework Microsoft.AspNetCore.App)

for release in "${RELEASES[@]}"; do
  if ! git cat-file -e "$release" 2>/dev/null; then
    echo "This checkout lacks commit $release, so its public types were not checked." >&2
    [[ -z ${CI:-} ]] || exit 1
    continue
  fi
  released=$PWD/artifacts/test-tools/api-$release
  [[ -d $released ]] || build_signatures "$release" "$released"

  old=("$released"/*.dll)
  new=("${old[@]/#$released/$CURRENT}")
  (
    IFS=,
    dotnet apicompat --enable-rule-cannot-change-parameter-name --create-work-item-per-assembly \
      --left "${old[*]}" --left-assembly-references "$references" \
      --right "${new[*]}" --right-assembly-references "$references"
  )
done
