<#
.SYNOPSIS
Suppresses the first-run dialogs of Office and Edge, and the privacy questions and Server Manager at logon.
.DESCRIPTION
For the test group alone: the task vdi-harness-first-run imports Office's values into HKCU at each logon. They
also accept Office's licence terms for those accounts. No other user's profile is touched, nor the default one.

For every user of this host: Edge shows no welcome and imports nothing from other browsers, Windows does not
ask for privacy settings at a first logon, and Server Manager does not open. Edge and Windows read these only as
policies, which a user's own task may not write.

Protected View, macro security, activation, animations and hardware acceleration stay as they are.
.PARAMETER Group
A local group, or DOMAIN\NAME.
.PARAMETER Undo
Restores the machine's values, and removes the task and its file. Office's values stay in the profiles of test
accounts that have logged on, until those profiles are removed.
.EXAMPLE
.\Disable-FirstRunDialogs.ps1 -Group LAB\vdi-harness-users
#>
#Requires -Version 5.1
#Requires -RunAsAdministrator
[CmdletBinding(SupportsShouldProcess)]
param(
  [ValidateNotNullOrEmpty()] [string] $Group = 'vdi-harness-users',
  [switch] $Undo
)
$ErrorActionPreference = 'Stop'
Import-Module (Join-Path $PSScriptRoot 'Preparation.psm1') -Force
Open-Record $PSCmdlet 'Disable-FirstRunDialogs'

$forEveryone = @(
  @{ Key = 'HKLM:\SOFTWARE\Policies\Microsoft\Edge'; Name = 'HideFirstRunExperience'; Value = 1 }
  @{ Key = 'HKLM:\SOFTWARE\Policies\Microsoft\Edge'; Name = 'AutoImportAtFirstRun'; Value = 4 }
  @{ Key = 'HKLM:\SOFTWARE\Policies\Microsoft\Windows\OOBE'; Name = 'DisablePrivacyExperience'; Value = 1 }
  @{ Key = 'HKLM:\SOFTWARE\Microsoft\ServerManager'; Name = 'DoNotOpenServerManagerAtLogon'; Value = 1 }
)

# 16.0 is every Office since 2016, and Microsoft 365.
$forTestAccounts = @'
Windows Registry Editor Version 5.00

[HKEY_CURRENT_USER\Software\Microsoft\Office\16.0\Common]
"PrivacyNoticeShown"=dword:00000002

[HKEY_CURRENT_USER\Software\Microsoft\Office\16.0\Common\Options]
"PrivacyNoticeShown"=dword:00000002

[HKEY_CURRENT_USER\Software\Microsoft\Office\16.0\Common\General]
"ShownFirstRunOptin"=dword:00000001
"ShownFileFmtPrompt"=dword:00000001
"DisableBootToOfficeStart"=dword:00000001
"SkyDriveSignInOption"=dword:00000000

[HKEY_CURRENT_USER\Software\Microsoft\Office\16.0\FirstRun]
"BootedRTM"=dword:00000001
"DisableMovie"=dword:00000001

[HKEY_CURRENT_USER\Software\Microsoft\Office\16.0\Registration]
"AcceptAllEulas"=dword:00000001

[HKEY_CURRENT_USER\Software\Microsoft\Office\16.0\PowerPoint\Options]
"DisableHardwareNotification"=dword:00000001
'@

# One level at a time, so that each is recorded. New-Item -Force would empty a key that exists.
function Add-Key([string] $Path) {
  if (Test-Path -LiteralPath $Path) { return }
  Add-Key $Path.Substring(0, $Path.LastIndexOf('\'))
  Invoke-Change 'key' $Path 'Create' @{} { New-Item -Path $Path -ItemType Directory }
}

function Get-Value([string] $Key, [string] $Name) {
  $item = Get-Item -LiteralPath $Key -ErrorAction SilentlyContinue
  $state = @{ Key = $Key; Name = $Name }
  if ($item -and $item.GetValueNames() -contains $Name) {
    $state.Type = "$($item.GetValueKind($Name))"
    $state.Value = $item.GetValue($Name, $null, 'DoNotExpandEnvironmentNames')
  }
  $state
}

if ($Undo) {
  Undo-Change {
    param($entry)
    if ($entry.Kind -eq 'key') {
      # A key stays if something else has since been put into it.
      $item = Get-Item -LiteralPath $entry.Target -ErrorAction SilentlyContinue
      if ($item -and $item.ValueCount + $item.SubKeyCount -eq 0) { Remove-Item -LiteralPath $entry.Target }
    } elseif (-not $entry.Type) {
      if ((Get-Value $entry.Key $entry.Name).Type) { Remove-ItemProperty -LiteralPath $entry.Key -Name $entry.Name }
    } elseif (Test-Path -LiteralPath $entry.Key) {
      New-ItemProperty -LiteralPath $entry.Key -Name $entry.Name -PropertyType $entry.Type -Value $entry.Value -Force
    }
  }
  return
}

$task = 'vdi-harness-first-run'
$folder = Join-Path $env:ProgramFiles $task
$file = Join-Path $folder 'office.reg'
$groupSid = Resolve-TestGroup $Group
Assert-Own 'folder' $folder (Test-Path -LiteralPath $folder)
Assert-Own 'task' $task (Test-Task $task)

$forEveryone | ForEach-Object { $_.Key } | Select-Object -Unique | ForEach-Object { Add-Key $_ }
foreach ($wanted in $forEveryone) {
  Invoke-Change 'value' "$($wanted.Key)\$($wanted.Name)" "Set to $($wanted.Value), for every user" (Get-Value $wanted.Key $wanted.Name) {
    New-ItemProperty -LiteralPath $wanted.Key -Name $wanted.Name -PropertyType DWord -Value $wanted.Value -Force
  }
}

Invoke-Change 'folder' $folder "Write Office's values" @{} {
  Reset-Folder $folder
  [IO.File]::WriteAllText($file, ("$forTestAccounts`n" -replace '\r?\n', "`r`n"), [Text.Encoding]::Unicode)
}
# reg.exe, because starting PowerShell would add to every logon that is measured.
Invoke-Change 'task' $task "Import Office's values at each logon of $Group" @{} {
  Register-LogonTask $task $groupSid (Join-Path $env:SystemRoot 'System32\reg.exe') "import `"$file`""
}
