# What the preparation scripts share: the record that -Undo replays, and tasks, folders and permissions.
Set-StrictMode -Version 1.0
$ErrorActionPreference = 'Stop'

$RecordFolder = Join-Path $env:ProgramData 'vdi-harness-undo'
$AgentFolder = Join-Path $env:ProgramFiles 'vdi-harness-agent'
$AgentProgram = Join-Path $AgentFolder 'vdi-harness-agent.exe'
# The same agent without a console, which would open a Windows Terminal in each session.
$SessionProgram = Join-Path $AgentFolder 'vdi-harness-agentw.exe'
$MonitorTask = 'vdi-harness-monitor'
$RemoteDesktopUsers = 'S-1-5-32-555'

# A module does not inherit -WhatIf or -Confirm, so every change asks the calling script's $PSCmdlet.
function Open-Record($Cmdlet, [string] $Name) {
  if (-not [Environment]::Is64BitProcess) {
    throw 'This is 32-bit PowerShell, which sees another Program Files and another registry. Use the 64-bit one.'
  }
  $script:Caller = $Cmdlet
  $script:RecordFile = Join-Path $RecordFolder "$Name.xml"
  $script:Entries = @()
  if (-not (Test-Path -LiteralPath $RecordFolder)) { return }

  # Any user may create a folder under ProgramData, and -Undo does as an administrator what the record says.
  $isLink = (Get-Item -LiteralPath $RecordFolder -Force).Attributes -band [IO.FileAttributes]::ReparsePoint
  if ($isLink -or (Get-Acl -LiteralPath $RecordFolder).Sddl -cnotmatch '^O:(BA|SY)(G:[^:]+)?D:P') {
    throw "$RecordFolder is not owned and protected by Administrators, so it cannot be trusted. Inspect it, then remove it."
  }
  if (Test-Path -LiteralPath $RecordFile) { $script:Entries = @(Import-Clixml -LiteralPath $RecordFile) }
}

function Save-Record([object[]] $Keep) {
  if (-not (Test-Path -LiteralPath $RecordFolder)) {
    $null = New-Item -Path $RecordFolder -ItemType Directory
    Set-Permission $RecordFolder '(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)'
    if (Get-ChildItem -LiteralPath $RecordFolder -Force) { throw "Someone else wrote into $RecordFolder. Inspect it, then remove it." }
  }
  if ($Keep) {
    $Keep | Export-Clixml -LiteralPath "$RecordFile.new"
    Move-Item -LiteralPath "$RecordFile.new" -Destination $RecordFile -Force
  } else {
    Remove-Item -LiteralPath $RecordFile
    if (-not (Get-ChildItem -LiteralPath $RecordFolder -Force)) { Remove-Item -LiteralPath $RecordFolder }
  }
  $script:Entries = @($Keep | Where-Object { $_ })
}

function Get-Entry([string] $Kind, [string] $Target) {
  $Entries | Where-Object { $_.Kind -eq $Kind -and $_.Target -eq $Target }
}

function Remove-Entry([string] $Kind, [string] $Target) {
  Save-Record @($Entries | Where-Object { $_.Kind -ne $Kind -or $_.Target -ne $Target })
}

function Assert-Own([string] $Kind, [string] $Target, [bool] $Exists) {
  if ($Exists -and -not (Get-Entry $Kind $Target)) {
    throw "The $Kind $Target exists, and this script did not create it. Remove or rename it first."
  }
}

# Records first and changes second. The first entry for a target stays, since only it holds the original state.
function Invoke-Change([string] $Kind, [string] $Target, [string] $Action, [hashtable] $Earlier, [scriptblock] $Change) {
  if (-not $Caller.ShouldProcess("$Kind $Target", $Action)) { return }
  if (-not (Get-Entry $Kind $Target)) { Save-Record ($Entries + ($Earlier + @{ Kind = $Kind; Target = $Target })) }
  $null = & $Change
  Write-Host "$Kind ${Target}: $Action"
}

# Newest first. An entry is dropped only once it is undone, so a second -Undo goes on where a failed one stopped.
function Undo-Change([scriptblock] $OtherKinds) {
  if (-not $Entries) { Write-Host 'Nothing is recorded on this machine, so nothing was undone.' }
  for ($index = $Entries.Count - 1; $index -ge 0; $index--) {
    $entry = $Entries[$index]
    if (-not $Caller.ShouldProcess("$($entry.Kind) $($entry.Target)", 'Undo')) { continue }
    $null = switch ($entry.Kind) {
      'task' { Remove-Task $entry.Target }
      'folder' { Remove-Folder $entry.Target }
      default { & $OtherKinds $entry }
    }
    Remove-Entry $entry.Kind $entry.Target
    Write-Host "$($entry.Kind) $($entry.Target): Undo"
  }
}

# Makes Administrators the owner, and replaces all inherited access with the given SDDL entries.
function Set-Permission([string] $Path, [string] $Access) {
  $acl = Get-Acl -LiteralPath $Path
  $acl.SetSecurityDescriptorSddlForm("O:BAD:P$Access", 'Owner, Access')
  Set-Acl -LiteralPath $Path -AclObject $acl
}

function Resolve-TestGroup([string] $Name) {
  try {
    $sid = if ($Name.Contains('\')) {
      (New-Object Security.Principal.NTAccount $Name).Translate([Security.Principal.SecurityIdentifier]).Value
    } else {
      (Get-LocalGroup -Name $Name -ErrorAction Stop).SID.Value
    }
  } catch {
    throw "The group $Name was not found. Run New-TestAccounts.ps1 first, or name a domain's group as DOMAIN\NAME."
  }
  # Windows keeps the numbers below 1000 for its own groups, such as Domain Users.
  if ($sid -notmatch '^S-1-5-21(-\d+){3}-\d{4,}$') { throw "$Name is a built-in group. Name one that holds only test accounts." }
  $sid
}

# Returns whether the member is new. Get-LocalGroupMember cannot say, as it fails on a group with a deleted member.
function Add-LocalMember([string] $GroupSid, [string] $MemberSid) {
  try { Add-LocalGroupMember -SID $GroupSid -Member $MemberSid; $true }
  catch { if ($_.FullyQualifiedErrorId -like 'MemberExists*') { $false } else { throw } }
}

function Remove-Folder([string] $Path) {
  if (Test-Path -LiteralPath $Path) { Remove-Item -LiteralPath $Path -Recurse -Force }
}

function Reset-Folder([string] $Path) {
  Remove-Folder $Path
  $null = New-Item -Path $Path -ItemType Directory
}

# The task and firewall cmdlets are functions of other modules, and so ignore this one's $ErrorActionPreference.
function Test-Task([string] $Name) {
  [bool] (Get-ScheduledTask -TaskPath '\' -TaskName $Name -ErrorAction SilentlyContinue)
}

# Disabled first, or a repeating trigger could start it again.
function Suspend-Task([string] $Name) {
  $null = Disable-ScheduledTask -TaskPath '\' -TaskName $Name -ErrorAction Stop
  Stop-ScheduledTask -TaskPath '\' -TaskName $Name -ErrorAction Stop
}

function Resume-Task([string] $Name) {
  $null = Enable-ScheduledTask -TaskPath '\' -TaskName $Name -ErrorAction Stop
  Start-ScheduledTask -TaskPath '\' -TaskName $Name -ErrorAction Stop
}

function Remove-Task([string] $Name) {
  if (-not (Test-Task $Name)) { return }
  Suspend-Task $Name
  Unregister-ScheduledTask -TaskPath '\' -TaskName $Name -Confirm:$false -ErrorAction Stop
}

# Priority 4 is normal. The default, 7, is below normal and would inflate every timer under load.
function Register-Task([string] $Name, [string] $Program, [string] $Arguments, [string] $Principal, [string] $Triggers, [string] $Settings) {
  $exec = "<Command>`"$([Security.SecurityElement]::Escape($Program))`"</Command>"
  if ($Arguments) { $exec += "<Arguments>$([Security.SecurityElement]::Escape($Arguments))</Arguments>" }
  $null = Register-ScheduledTask -TaskPath '\' -TaskName $Name -Force -ErrorAction Stop -Xml @"
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <Triggers>$Triggers</Triggers>
  <Principals><Principal id="Runner">$Principal</Principal></Principals>
  <Settings>
    $Settings
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="Runner"><Exec>$exec</Exec></Actions>
</Task>
"@
}

# With a group as its principal, a task runs for members alone, with the interactive token of the one who logged on.
function Register-LogonTask([string] $Name, [string] $GroupSid, [string] $Program, [string] $Arguments, [switch] $OnReconnect) {
  $triggers = '<LogonTrigger />'
  # Connecting to a session that is still there is no logon.
  if ($OnReconnect) { $triggers += '<SessionStateChangeTrigger><StateChange>RemoteConnect</StateChange></SessionStateChangeTrigger>' }
  Register-Task $Name $Program $Arguments -Triggers $triggers `
    -Principal "<GroupId>$GroupSid</GroupId><RunLevel>LeastPrivilege</RunLevel>" `
    -Settings '<MultipleInstancesPolicy>Parallel</MultipleInstancesPolicy>'
}

Export-ModuleMember -Function * -Variable AgentFolder, AgentProgram, SessionProgram, MonitorTask, RemoteDesktopUsers
