<#
.SYNOPSIS
Installs the agent on this session host, and starts it at each logon of the test group.
.DESCRIPTION
Copies the package's agent folder to Program Files\vdi-harness-agent. Only SYSTEM, Administrators and the test group
may read the settings file there. The task vdi-harness-agent runs in each member's session, at normal priority and
with no time limit. It also runs when a member reconnects to a session, and an agent that finds another one in its
session ends at once. A second run replaces the files and the task, and restarts the monitor.
.PARAMETER Settings
The agent-settings.json that "vdi-harness check" wrote. The default is the one in the package's agent folder.
.PARAMETER Group
A local group, or DOMAIN\NAME.
.PARAMETER AllowRemoteLogon
Adds a domain's group to this host's Remote Desktop Users.
.PARAMETER Undo
Removes the task, the folder and that membership. Undo Install-Monitor.ps1 first.
.EXAMPLE
.\Install-Agent.ps1 -Settings .\agent-settings.json
.EXAMPLE
.\Install-Agent.ps1 -Settings .\agent-settings.json -Group LAB\vdi-harness-users -AllowRemoteLogon
#>
#Requires -Version 5.1
#Requires -RunAsAdministrator
[CmdletBinding(SupportsShouldProcess)]
param(
  [string] $Settings,
  [ValidateNotNullOrEmpty()] [string] $Group = 'vdi-harness-users',
  [switch] $AllowRemoteLogon,
  [switch] $Undo
)
$ErrorActionPreference = 'Stop'
Import-Module (Join-Path $PSScriptRoot 'Preparation.psm1') -Force
Open-Record $PSCmdlet 'Install-Agent'
$task = 'vdi-harness-agent'

# A running agent locks its files, and the folder would be left half deleted.
function Wait-Agent {
  $running = {
    Get-Process -Name 'vdi-harness-agent*' -ErrorAction SilentlyContinue | Where-Object { $_.Path -in $AgentProgram, $SessionProgram }
  }
  for ($second = 0; (& $running); $second++) {
    if ($second -eq 10) { throw 'Agents are still running. Log the test accounts off, then run this script again.' }
    Start-Sleep -Seconds 1
  }
}

if ($Undo) {
  if (-not $WhatIfPreference) {
    if (Test-Task $MonitorTask) { throw "The monitor runs from the agent's folder. Run Install-Monitor.ps1 -Undo first." }
    Wait-Agent
  }
  Undo-Change {
    param($entry)
    try { Remove-LocalGroupMember -SID $RemoteDesktopUsers -Member $entry.Target }
    catch { if ($_.FullyQualifiedErrorId -notmatch '^(Member|Principal)NotFound') { throw } }
  }
  return
}

$source = Join-Path (Split-Path (Split-Path $PSScriptRoot)) 'agent'
if (-not (Test-Path -LiteralPath (Join-Path $source 'vdi-harness-agentw.exe'))) {
  throw "There is no vdi-harness-agentw.exe in $source. Run this script from the unzipped win-x64 package."
}
if (-not $Settings) { $Settings = Join-Path $source 'agent-settings.json' }
if (-not (Test-Path -LiteralPath $Settings -PathType Leaf)) {
  throw "$Settings does not exist. Run 'vdi-harness check', and give the file that it names as -Settings."
}
if ($AllowRemoteLogon -and (-not $Group.Contains('\') -or $Group -like "$env:COMPUTERNAME\*")) {
  throw "-AllowRemoteLogon needs a domain's group, as local groups do not nest. New-TestAccounts.ps1 admits local accounts."
}
# Read now, since it may be the installed file, which is about to be replaced.
$content = [IO.File]::ReadAllBytes((Convert-Path -LiteralPath $Settings))
$groupSid = Resolve-TestGroup $Group
Assert-Own 'folder' $AgentFolder (Test-Path -LiteralPath $AgentFolder)
Assert-Own 'task' $task (Test-Task $task)

Invoke-Change 'folder' $AgentFolder "Copy the agent, with settings that $Group may read" @{} {
  $monitored = Test-Task $MonitorTask
  if ($monitored) { Suspend-Task $MonitorTask }
  try {
    Wait-Agent
    Reset-Folder $AgentFolder
    Get-ChildItem -LiteralPath $source -Force | Where-Object { $_.Name -ne 'agent-settings.json' } |
      Copy-Item -Destination $AgentFolder -Recurse -Force
    # The file is protected while it is empty, so the key is never readable by other users.
    $installed = Join-Path $AgentFolder 'agent-settings.json'
    New-Item -Path $installed -ItemType File
    Set-Permission $installed "(A;;FA;;;SY)(A;;FA;;;BA)(A;;FR;;;$groupSid)"
    [IO.File]::WriteAllBytes($installed, $content)
  } finally {
    if ($monitored) { Resume-Task $MonitorTask }
  }
}

Invoke-Change 'task' $task "Start the agent at each logon and reconnection of $Group" @{} {
  Register-LogonTask $task $groupSid $SessionProgram -OnReconnect
}

if ($AllowRemoteLogon) {
  $recorded = Get-Entry 'member' $groupSid
  Invoke-Change 'member' $groupSid "Let $Group log on remotely" @{} {
    # A membership that was there before is not this script's to undo.
    if (-not (Add-LocalMember $RemoteDesktopUsers $groupSid) -and -not $recorded) { Remove-Entry 'member' $groupSid }
  }
}
