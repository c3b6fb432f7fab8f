#!/usr/bin/env bash
# Writes self-contained archives and the agent's zips for win-x64 and linux-x64, and a dotnet tool package,
# to artifacts/ or the given folder.
set -euo pipefail
out=$(realpath -m "${1:-$(dirname "$0")/../artifacts}")
cd "$(dirname "$0")/.."
command -v zip >/dev/null || { echo "publish: zip is missing." >&2; exit 2; }

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$out" "$stage/common/tools"
# A folder of its own for intermediate files leaves the checkout's build as it is.
build=(--configuration Release --verbosity quiet --nologo --artifacts-path "$stage/build" -p:RunAnalyzers=false -p:DebugType=none -p:PublishDocumentationFiles=false -p:PublishReferencesDocumentationFiles=false)
version=$(grep -oP '(?<=<Version>)[^<]+' Directory.Build.props)

browser_part=('*/.playwright/*' '*/Microsoft.Playwright.dll')
# FlaUI brings all of .NET's desktop libraries, and uses only Windows Forms. Scripts cannot refer to any of them.
wpf=('*/Presentation*' '*/*_cor3.dll' '*/DirectWriteForwarder.dll' '*/ReachFramework.dll' '*/System.Printing.dll'
  '*/System.Windows.Controls.*' '*/System.Windows.Input.*' '*/System.Windows.Presentation.dll' '*/System.Xaml.dll'
  '*/UIAutomation*' '*/WindowsBase.dll' '*/WindowsFormsIntegration.dll')
other_desktop=('*/System.Windows.Forms.Design*' '*/System.DirectoryServices.dll')
debugging=('*/createdump*' '*mscordaccore*' '*mscordbi*' '*/Microsoft.DiaSymReader.*')
spare_collector='*clrgc.*'

# zip_agent RUNTIME: both zips unpack into the same folder.
zip_agent() (
  cd "$stage/agent-$1"
  cp "$stage/common/LICENSE" vdi-harness-agent/
  zip -qr agent.zip vdi-harness-agent \
    -x "${browser_part[@]}" "${wpf[@]}" "${other_desktop[@]}" "${debugging[@]}" "$spare_collector"
  zip -qr -3 browser.zip vdi-harness-agent -i "${browser_part[@]}"
  mv agent.zip "$out/vdi-harness-agent-$version-$1.zip"
  mv browser.zip "$out/vdi-harness-agent-browser-$version-$1.zip"
)

flaui=true
if ! dotnet restore src/Harness.FlaUI --verbosity quiet --artifacts-path "$stage/probe" >/dev/null; then
  flaui=false
  echo "publish: FlaUI.UIA3 cannot be restored here, so the agent gets only the win32 driver." >&2
fi
dotnet publish src/Harness.Agent "${build[@]}" --runtime win-x64 --self-contained -p:WithFlaUI=$flaui --output "$stage/common/agent"
cp -r scenarios docs README.md CONTRIBUTING.md LICENSE "$stage/common/"
cp -r tools/windows "$stage/common/tools/"

mkdir -p "$stage/agent-win-x64/vdi-harness-agent"
cp -rl "$stage/common/agent" "$stage/common/tools" "$stage/agent-win-x64/vdi-harness-agent/"
zip_agent win-x64 &
windows_zips=$!
dotnet publish src/Harness.Agent "${build[@]}" --runtime linux-x64 --self-contained \
  --output "$stage/agent-linux-x64/vdi-harness-agent/agent"
zip_agent linux-x64 &
linux_zips=$!

for runtime in win-x64 linux-x64; do
  dotnet publish src/Harness.Cli "${build[@]}" --runtime $runtime --self-contained --output "$stage/$runtime/vdi-harness"
  find "$stage/$runtime" -name '*.pdb' -delete
  cp -r "$stage/common/." "$stage/$runtime/vdi-harness/"
done
(cd "$stage/win-x64" && zip -qr -3 ../win.zip vdi-harness) &
tar -C "$stage/linux-x64" --owner=0 --group=0 -I 'gzip -3' -cf "$out/vdi-harness-$version-linux-x64.tar.gz" vdi-harness
wait $!
mv "$stage/win.zip" "$out/vdi-harness-$version-win-x64.zip"

dotnet pack src/Harness.Cli "${build[@]}" -p:ToolExtras="$stage/common" --output "$out"
wait "$windows_zips"
wait "$linux_zips"
ls -1sh "$out"/vdi-harness*"$version"*
