Test 'The agent starts at logon and reconnection for the group alone, at normal priority, in parallel and with no time limit' {
  $sid = Add-TestGroup
  Invoke-Script Install-Agent
  $task = Get-Task 'vdi-harness-agent'
  Assert-Equal 'LogonTrigger SessionStateChangeTrigger' $task.Triggers.ChildNodes.LocalName
  Assert-Equal 'RemoteConnect' $task.Triggers.SessionStateChangeTrigger.StateChange
  Assert-Equal "GroupId=$sid RunLevel=LeastPrivilege" ($task.Principals.Principal.ChildNodes | ForEach-Object { "$($_.LocalName)=$($_.InnerText)" })
  Assert-Equal '4 Parallel PT0S' ($task.Settings.Priority, $task.Settings.MultipleInstancesPolicy, $task.Settings.ExecutionTimeLimit)
  Assert-Equal "`"$(Get-Installed 'vdi-harness-agentw.exe')`"" $task.Actions.Exec.InnerText
}

Test 'The agent is copied whole, and its settings are protected before they hold the key' {
  $sid = Add-TestGroup
  $output = Invoke-Script Install-Agent
  $settings = Get-Installed 'agent-settings.json'
  Assert-Equal 'node first key' (Get-Content -LiteralPath (Get-Installed '.playwright/node.exe'), $settings)
  Assert-Equal "O:BAG:DUD:PAI(A;;FA;;;SY)(A;;FA;;;BA)(A;;FR;;;$sid)" $Stage.Acls[$settings]
  Assert-Equal 0 $Stage.SizeWhenProtected[$settings]
  Assert-Equal $false $output.Contains('first key')
}

Test 'A second install drops stale files, can reuse the installed settings, and restarts the monitor' {
  Add-TestGroup
  Invoke-Script Install-Agent @{ Settings = "$package/other.json" }
  Invoke-Script Install-Monitor
  New-Item (Get-Installed 'stale.dll')
  Invoke-Script Install-Agent @{ Settings = Get-Installed 'agent-settings.json' }
  Assert-Equal 'second key' (Get-Content -LiteralPath (Get-Installed 'agent-settings.json'))
  Assert-Equal 'False True' ((Test-Path (Get-Installed 'stale.dll')), $Windows.Tasks['vdi-harness-monitor'].Running)
}

Test 'The agent is neither replaced nor removed while it is in use' {
  Add-TestGroup
  'Install-Agent', 'Install-Monitor' | ForEach-Object { Invoke-Script $_ }
  $Stage.Processes = @(@{ Path = Get-Installed 'vdi-harness-agentw.exe' })
  Assert-Refused 'still running' { Invoke-Script Install-Agent }
  Assert-Refused 'Install-Monitor.ps1 -Undo first' { Invoke-Script Install-Agent @{ Undo = $true } }
  Invoke-Script Install-Monitor @{ Undo = $true }
  Assert-Refused 'still running' { Invoke-Script Install-Agent @{ Undo = $true } }
}

Test 'Bad input is refused with a remedy, before any change' {
  Assert-Refused 'Run New-TestAccounts' { Invoke-Script Install-Agent }
  Assert-Refused 'Run New-TestAccounts' { Invoke-Script Disable-FirstRunDialogs @{ Group = 'LAB\nobody' } }
  Assert-Refused 'Run Install-Agent' { Invoke-Script Install-Monitor }
  Add-TestGroup
  (Add-Account Domain group 'Domain Users' '').SID.Value = 'S-1-5-21-1-2-3-513'
  Assert-Refused 'built-in group' { Invoke-Script Install-Agent @{ Group = 'LAB\Domain Users' } }
  Assert-Refused 'vdi-harness check' { Invoke-Script Install-Agent @{ Settings = "$package/none.json" } }
  Assert-Refused 'do not nest' { Invoke-Script Install-Agent @{ AllowRemoteLogon = $true } }
  Invoke-Script Install-Agent
  Assert-Refused 'needs -Procmon' { Invoke-Script Install-Monitor @{ ProcmonConfig = "$package/logon.pmc" } }
  Assert-Refused 'does not exist' { Invoke-Script Install-Monitor @{ Procmon = "$package/none.exe" } }
}

Test "Someone else's folder, task or rule of the same name is neither replaced nor removed" {
  Add-TestGroup
  New-Item (Get-Installed 'vdi-harness-agent.exe') -Force
  'vdi-harness-monitor', 'vdi-harness-first-run' | ForEach-Object { $Windows.Tasks[$_] = @{ Xml = 'theirs' } }
  $Windows.Rules['vdi-harness-controller'] = @{ Text = 'theirs' }
  $before = Get-Snapshot
  foreach ($name in 'Install-Agent', 'Install-Monitor', 'Disable-FirstRunDialogs', 'Open-ControllerPort') {
    Assert-Refused 'did not create it' { Invoke-Script $name }
  }
  $Windows.Tasks.Remove('vdi-harness-monitor')
  'Install-Agent', 'Disable-FirstRunDialogs', 'Open-ControllerPort' | ForEach-Object { Invoke-Script $_ @{ Undo = $true } }
  $Windows.Tasks['vdi-harness-monitor'] = @{ Xml = 'theirs' }
  Invoke-Script Install-Monitor @{ Undo = $true }
  Assert-Equal $before (Get-Snapshot)
}

Test "-AllowRemoteLogon admits a domain's group, and -Undo keeps a membership that was there before" {
  $sid = Add-TestGroup Domain
  $arguments = @{ Group = 'LAB\vdi-harness-users'; AllowRemoteLogon = $true }
  Invoke-Script Install-Agent $arguments
  Assert-Equal $sid $Windows.Members['S-1-5-32-555']
  Invoke-Script Install-Agent @{ Undo = $true }
  Add-LocalGroupMember 'S-1-5-32-555' $sid
  $arguments, $arguments, @{ Undo = $true } | ForEach-Object { Invoke-Script Install-Agent $_ }
  Assert-Equal $sid $Windows.Members['S-1-5-32-555']
}

Test 'The monitor runs at once and at start-up as SYSTEM, at normal priority, and is restarted' {
  Add-TestGroup
  'Install-Agent', 'Install-Monitor' | ForEach-Object { Invoke-Script $_ }
  $task = Get-Task 'vdi-harness-monitor'
  Assert-Equal 'True S-1-5-18 monitor' ($Windows.Tasks['vdi-harness-monitor'].Running, $task.Principals.Principal.UserId, $task.Actions.Exec.Arguments)
  Assert-Equal 'BootTrigger TimeTrigger' $task.Triggers.ChildNodes.LocalName
  Assert-Equal '4 IgnoreNew PT0S' ($task.Settings.Priority, $task.Settings.MultipleInstancesPolicy, $task.Settings.ExecutionTimeLimit)
  Assert-Equal 'PT1M PT1M' ($task.Settings.RestartOnFailure.Interval, $task.Triggers.TimeTrigger.Repetition.Interval)
}

Test 'SYSTEM runs a copy of Process Monitor under Program Files' {
  Add-TestGroup
  Invoke-Script Install-Agent
  Invoke-Script Install-Monitor @{ Procmon = "$package/Procmon64.exe"; ProcmonConfig = "$package/logon.pmc" }
  $program, $config = 'Procmon64.exe', 'logon.pmc' | ForEach-Object { "$env:ProgramFiles/vdi-harness-procmon/$_" }
  Assert-Equal "monitor --procmon `"$program`" --procmon-config `"$config`"" (Get-Task 'vdi-harness-monitor').Actions.Exec.Arguments
  Assert-Equal 'procmon columns' (Get-Content -LiteralPath $program, $config)
}

Test 'One rule opens TCP 7443 to the local subnet, or to the given addresses' {
  Invoke-Script Open-ControllerPort
  Assert-Equal 'Inbound Allow TCP 7443 LocalSubnet' $Windows.Rules.Values.Text
  Invoke-Script Open-ControllerPort @{ RemoteAddress = '192.0.2.0/24', '198.51.100.7'; Port = 8443 }
  Assert-Equal 'Inbound Allow TCP 8443 192.0.2.0/24 198.51.100.7' $Windows.Rules.Values.Text
}

Test 'The tasks'' log and each of LogonLog.cs is enabled and enlarged, none is shrunk, and failures stay audited' {
  $Windows.Logs.Security.MaximumSizeInBytes, $Windows.Audit = 4GB, 2
  Invoke-Script Enable-LogonLogs
  Assert-Equal $true ($channels.Count -ge 7)
  foreach ($channel in $channels) {
    $log = $Windows.Logs[$channel]
    Assert-Equal "$channel True $($channel -eq 'Security' ? 4GB : 100MB)" ($channel, $log.IsEnabled, $log.MaximumSizeInBytes)
  }
  Assert-Equal 3 $Windows.Audit
}

Test 'A missing log is a warning, and an audit setting that cannot be read stops the script' {
  $Stage.Fail = @('audit row')
  Assert-Refused 'has no row' { Invoke-Script Enable-LogonLogs }
  $Stage.Fail = @()
  $Windows.Logs.Remove('Microsoft-Windows-Shell-Core/Operational')
  Assert-Equal $true ((Invoke-Script Enable-LogonLogs) -match 'has no log Microsoft-Windows-Shell-Core')
  Assert-Equal 1 $Windows.Audit
}

Test "Four values change for everyone; Office's reach only the group, and touch neither security nor graphics" {
  $sid = Add-TestGroup
  Invoke-Script Disable-FirstRunDialogs
  Assert-Equal 'Edge\AutoImportAtFirstRun=4 Edge\HideFirstRunExperience=1 OOBE\DisablePrivacyExperience=1 ServerManager\DoNotOpenServerManagerAtLogon=1' `
    ($Windows.Values.Keys | Sort-Object | ForEach-Object { "$_=$($Windows.Values[$_].Value)" })
  $task, $file = (Get-Task 'vdi-harness-first-run'), "$env:ProgramFiles/vdi-harness-first-run/office.reg"
  Assert-Equal "$sid import `"$file`"" ($task.Principals.Principal.GroupId, $task.Actions.Exec.Arguments)
  Assert-Equal 'LogonTrigger' $task.Triggers.ChildNodes.LocalName
  Assert-Equal '255 254' ([IO.File]::ReadAllBytes($file)[0, 1])
  $lines = [IO.File]::ReadAllText($file) -split "`r`n"
  Assert-Equal 'Windows Registry Editor Version 5.00' ($lines -notmatch '^(\[HKEY_CURRENT_USER\\Software\\Microsoft\\Office\\[^\]]+\]|"\w+"=dword:\d{8}|)$')
  Assert-Equal '' ($lines -match 'Security|Graphics|Licensing')
}

Test '-Undo keeps a key that has since gained another value' {
  Add-TestGroup
  Invoke-Script Disable-FirstRunDialogs
  New-ItemProperty 'HKLM:\SOFTWARE\Policies\Microsoft\Edge' HomepageLocation String 'about:blank'
  Invoke-Script Disable-FirstRunDialogs @{ Undo = $true }
  Assert-Equal 'True Edge\HomepageLocation' ((Test-Path 'HKLM:\SOFTWARE\Policies\Microsoft\Edge'), "$($Windows.Values.Keys)")
}
