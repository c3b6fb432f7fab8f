# What every script promises. The second run differs from the first, so that a rewritten record would show.
$domain = @{ Domain = 'lab.example'; OU = 'OU=Tests,DC=lab,DC=example'; Password = Get-Secure }
$cases = @(
  @{ Script = 'New-TestAccounts'; First = @{ Count = 2; Password = Get-Secure }; Second = @{ Count = 3; Password = Get-Secure 'Another-4712' } }
  @{ Script = 'New-TestAccounts'; Note = ' -Domain'; First = $domain + @{ Count = 2 }; Second = $domain + @{ Count = 3 } }
  @{ Script = 'Install-Agent'; Given = { Add-TestGroup }; First = @{}; Second = @{ Settings = "$package/other.json" } }
  @{
    Script = 'Install-Agent'; Note = ' -AllowRemoteLogon'; Given = { Add-TestGroup Domain }
    First = @{ Group = 'LAB\vdi-harness-users'; AllowRemoteLogon = $true }; Second = @{ Group = 'LAB\vdi-harness-users'; AllowRemoteLogon = $true }
  }
  @{ Script = 'Install-Monitor'; Given = { Add-TestGroup; Invoke-Script Install-Agent }; First = @{}; Second = @{ Procmon = "$package/Procmon64.exe" } }
  @{ Script = 'Open-ControllerPort'; First = @{}; Second = @{ Port = 8443 } }
  @{ Script = 'Enable-LogonLogs'; First = @{}; Second = @{ SizeMB = 200 } }
  @{ Script = 'Enable-LogonLogs'; Note = ' with failures audited'; Given = { $Windows.Audit = 2 }; First = @{}; Second = @{} }
  @{ Script = 'Enable-LogonLogs'; Note = ' with successes audited'; Given = { $Windows.Audit = 1 }; First = @{}; Second = @{} }
  @{ Script = 'Disable-FirstRunDialogs'; Given = { Add-TestGroup }; First = @{}; Second = @{} }
  @{
    Script = 'Disable-FirstRunDialogs'; Note = ' with earlier values'; First = @{}; Second = @{}
    Given = {
      Add-TestGroup
      $edge = New-Item 'HKLM:\SOFTWARE\Policies\Microsoft\Edge' -ItemType Directory
      New-ItemProperty $edge HideFirstRunExperience DWord 0
      New-ItemProperty $edge AutoImportAtFirstRun String 'two'
      $oobe = New-Item 'HKLM:\SOFTWARE\Policies\Microsoft\Windows\OOBE' -ItemType Directory -Force
      New-ItemProperty $oobe DisablePrivacyExperience DWord 0
    }
  }
)

foreach ($case in $cases) {
  Test "$($case.Script)$($case.Note): -WhatIf changes nothing, with or without -Undo" {
    if ($case.Given) { & $case.Given }
    foreach ($arguments in $case.First, @{ Undo = $true }) {
      $before = Get-Snapshot
      Assert-Equal $true ((Invoke-Script $case.Script ($arguments + @{ WhatIf = $true })) -match 'What if')
      Assert-Equal $before (Get-Snapshot)
      Invoke-Script $case.Script $arguments
    }
  }

  Test "$($case.Script)$($case.Note): -Undo restores the state after one run, after two, and after none" {
    if ($case.Given) { & $case.Given }
    $before = Get-Snapshot
    foreach ($runs in @($case.First), @($case.First, $case.Second), @()) {
      $runs | ForEach-Object { Invoke-Script $case.Script $_ }
      Assert-Equal ($runs.Count -gt 0) ($before -cne (Get-Snapshot))
      Invoke-Script $case.Script @{ Undo = $true }
      Assert-Equal $before (Get-Snapshot)
    }
  }
}

Test 'Only SYSTEM and Administrators can reach the record' {
  Invoke-Script Open-ControllerPort
  Assert-Equal 'O:BAG:DUD:PAI(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)' $Stage.Acls["$env:ProgramData/vdi-harness-undo"]
  Assert-Equal 'Open-ControllerPort.xml' (Get-ChildItem "$env:ProgramData/vdi-harness-undo").Name
}

Test 'A record folder that a user made is refused' {
  New-Item "$env:ProgramData/vdi-harness-undo" -ItemType Directory
  Assert-Refused 'cannot be trusted' { Invoke-Script Open-ControllerPort }
  Assert-Refused 'cannot be trusted' { Invoke-Script Open-ControllerPort @{ Undo = $true } }
}

Test 'A run that fails part-way stops with an error, and can be undone' {
  Add-TestGroup
  $before = Get-Snapshot
  $Stage.Fail = 'task', 'rule', 'Security'
  foreach ($name in 'Install-Agent', 'Disable-FirstRunDialogs', 'Open-ControllerPort', 'Enable-LogonLogs') {
    Assert-Fails 'Access is denied|exit code 5' { Invoke-Script $name }
  }
  $Stage.Fail = @()
  'Install-Agent', 'Disable-FirstRunDialogs', 'Open-ControllerPort', 'Enable-LogonLogs' | ForEach-Object { Invoke-Script $_ @{ Undo = $true } }
  Assert-Equal $before (Get-Snapshot)
}

Test 'A second -Undo finishes one that failed' {
  $before = Get-Snapshot
  Invoke-Script Enable-LogonLogs
  $Stage.Fail = @('Security')
  Assert-Fails 'exit code 5' { Invoke-Script Enable-LogonLogs @{ Undo = $true } }
  $Stage.Fail = @()
  Invoke-Script Enable-LogonLogs @{ Undo = $true }
  Assert-Equal $before (Get-Snapshot)
}
