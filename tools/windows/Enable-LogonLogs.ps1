<#
.SYNOPSIS
Makes this session host record the events from which logons are broken down.
.DESCRIPTION
Enables and enlarges the logs that the monitor reads, and audits successful Process Creation, for all users.
It shrinks and clears no log, and does not turn on the recording of command lines.
.PARAMETER SizeMB
The least size to which each log may grow.
.PARAMETER Undo
Restores each log's state and size, and the audit setting.
.EXAMPLE
.\Enable-LogonLogs.ps1 -SizeMB 200
#>
#Requires -Version 5.1
#Requires -RunAsAdministrator
[CmdletBinding(SupportsShouldProcess)]
param(
  [ValidateRange(2, 4096)] [int] $SizeMB = 100,
  [switch] $Undo
)
$ErrorActionPreference = 'Stop'
Import-Module (Join-Path $PSScriptRoot 'Preparation.psm1') -Force
Open-Record $PSCmdlet 'Enable-LogonLogs'

$processCreation = '{0cce922b-69ae-11d9-bed3-505054503030}'
$channels = @(
  'Microsoft-Windows-TerminalServices-LocalSessionManager/Operational'
  'Microsoft-Windows-User Profile Service/Operational'
  'Microsoft-Windows-GroupPolicy/Operational'
  'Microsoft-Windows-Winlogon/Operational'
  'Microsoft-Windows-Shell-Core/Operational'
  # It tells whether the agent's task fired.
  'Microsoft-Windows-TaskScheduler/Operational'
  'Security'
  'Application'
)

function Assert-ExitCode([string] $Command) {
  if ($LASTEXITCODE -ne 0) { throw "$Command failed with exit code $LASTEXITCODE." }
}

function Set-Log([string] $Channel, [bool] $Enabled, [long] $Bytes) {
  $options = @("/ms:$Bytes")
  if ((Get-WinEvent -ListLog $Channel).IsEnabled -ne $Enabled) { $options += "/e:$Enabled".ToLowerInvariant() }
  wevtutil.exe sl $Channel @options
  Assert-ExitCode "wevtutil sl $Channel"
}

# auditpol translates its words. Only its backup has a number: 1 for success, plus 2 for failure.
function Test-SuccessAudit {
  $file = Join-Path ([IO.Path]::GetTempPath()) "$([guid]::NewGuid()).csv"
  try {
    $null = auditpol.exe /backup "/file:$file"
    Assert-ExitCode 'auditpol /backup'
    foreach ($line in Get-Content -LiteralPath $file) {
      # A row with a SID as its target is one user's policy.
      if ($line -notmatch ',S-1-\d' -and $line -match "$([regex]::Escape($processCreation)).*,(\d+)\s*$") { return [bool] ([int] $Matches[1] -band 1) }
    }
    throw "auditpol's backup has no row for $processCreation, so the setting could not be restored later."
  } finally {
    [IO.File]::Delete($file)
  }
}

function Set-SuccessAudit([string] $State) {
  auditpol.exe /set "/subcategory:$processCreation" "/success:$State"
  Assert-ExitCode 'auditpol /set'
}

if ($Undo) {
  Undo-Change {
    param($entry)
    if ($entry.Kind -eq 'log') { Set-Log $entry.Target $entry.Enabled $entry.Bytes } else { Set-SuccessAudit 'disable' }
  }
  return
}

$audited = Test-SuccessAudit
foreach ($channel in $channels) {
  $log = Get-WinEvent -ListLog $channel -ErrorAction SilentlyContinue
  if (-not $log) { Write-Warning "This Windows has no log $channel, so the monitor cannot report what it would tell."; continue }
  $bytes = [Math]::Max([long] $log.MaximumSizeInBytes, [long] $SizeMB * 1MB)
  if ($log.IsEnabled -and $bytes -eq $log.MaximumSizeInBytes) { continue }
  Invoke-Change 'log' $channel "Enable, with room for $([int] ($bytes / 1MB)) MB" @{ Enabled = $log.IsEnabled; Bytes = $log.MaximumSizeInBytes } {
    Set-Log $channel $true $bytes
  }
}
if (-not $audited) { Invoke-Change 'audit' $processCreation 'Audit successful Process Creation' @{} { Set-SuccessAudit 'enable' } }
