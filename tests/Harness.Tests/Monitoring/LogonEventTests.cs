using System.Text;
using CsCheck;
using Harness.Analysis.Imports;
using Harness.Analysis.Logons;
using Harness.Monitoring.Importing;

namespace Harness.Tests.Monitoring;

public sealed class LogonEventTests : ImportTest
{
    private static readonly DateTimeOffset Morning = new(2026, 3, 31, 8, 0, 0, default);
    private static readonly SyntheticLogon One = new(1, 2, Morning);

    [Theory]
    [InlineData(1, true)]
    [InlineData(2, false)]
    public void A_storm_of_logons_gives_each_user_their_own_phases(int seed, bool logoffsAreLogged)
    {
        // A logon every 400 ms, each taking some 8 s, and 50 session ids that are each used four times.
        var storm = Enumerable
            .Range(1, 200)
            .Select(n => new SyntheticLogon(n, 2 + (n % 50), Morning.AddMilliseconds(400 * n))
            {
                PassEnd = n == 77 ? 7001 : 8001,
            })
            .ToList();
        string[] events =
        [
            .. storm.SelectMany(logon => logon.Events().Concat(logoffsAreLogged ? logon.Logoff(18_000) : [])),
            .. storm[30].Refresh(9000),
            .. storm[199].Reconnect(15_000),
        ];
        new Random(seed).Shuffle(events);

        var file = ReadEvents(events);

        Assert.Equal(storm.Select(logon => logon.User), file.Logons.Select(logon => logon.User));
        Assert.All(storm.Zip(file.Logons), pair => AssertIs(pair.First, pair.Second));
        Assert.Equal(
            [storm[76].User],
            file.Logons.Where(logon => logon.Phases.Any(phase => phase.Failed)).Select(logon => logon.User)
        );
        Assert.Equal(PassKind.UserPeriodic, Assert.Single(file.Passes).Kind);
        Assert.Equal(["policy-failed"], Ids(file));
    }

    [Fact]
    public void Overlapping_phases_are_not_simply_added()
    {
        var logon = Assert.Single(ReadEvents(One.Events()).Logons);

        Assert.Equal(logon.TotalMs, logon.Phases.Sum(phase => phase.OwnMs), 6);
        Assert.Equal(
            (One.PreShellMs, 200),
            (Phase(logon, PhaseNames.PreShell).Ms, Phase(logon, PhaseNames.PreShell).OwnMs)
        );
        Assert.Equal(80 + 50 + 100, Phase(logon, PhaseNames.Unattributed).Ms, 6);
    }

    [Fact]
    public void A_pass_that_never_ends_is_unfinished_and_does_not_pair_with_the_users_next_logon()
    {
        var again = One with { Session = 3, Start = Morning.AddSeconds(40) };
        var logons = ReadEvents([
            .. One.Events().Where(xml => !xml.Contains(">8001<")),
            .. One.Logoff(20_000),
            .. again.Events(),
        ]).Logons;

        Assert.True(Phase(logons[0], PhaseNames.GroupPolicy).Unfinished);
        AssertIs(again, logons[1]);
    }

    [Fact]
    public void The_same_session_id_on_another_computer_is_another_logon()
    {
        var other = new SyntheticLogon(2, One.Session, Morning) { Computer = "rdsh02" };
        Assert.Collection(
            ReadEvents([.. One.Events(), .. other.Events()]).Logons,
            logon => AssertIs(One, logon),
            logon => AssertIs(other, logon)
        );
    }

    [Theory]
    [InlineData("Security-Auditing", PhaseNames.PreShell, "auditpol")]
    [InlineData("User Profiles Service", PhaseNames.UserProfile, "User Profile Service/Operational")]
    [InlineData("GroupPolicy", PhaseNames.GroupPolicy, "GroupPolicy/Operational")]
    [InlineData("Winlogon", PhaseNames.FsLogix, "Winlogon/Operational")]
    public void A_phase_without_its_log_is_missing_and_a_finding_says_where_it_is(
        string provider,
        string phase,
        string remedy
    )
    {
        var file = ReadEvents(One.Events().Where(xml => !xml.Contains($"-{provider}'")));

        Assert.DoesNotContain(Assert.Single(file.Logons).Phases, each => each.Name == phase);
        Assert.Contains(remedy, Assert.Single(file.Findings).Remedy);
    }

    [Fact]
    public void A_SID_and_a_name_that_nothing_joins_are_not_joined_by_time()
    {
        var logon = Assert.Single(
            ReadEvents(
                One.Events().Where(xml => xml.Contains("-GroupPolicy'") || xml.Contains("-User Profiles"))
            ).Logons
        );
        Assert.Equal(
            [PhaseNames.GroupPolicy, PhaseNames.Scripts, PhaseNames.Unattributed],
            logon.Phases.Select(phase => phase.Name)
        );
    }

    [Fact]
    public void Scripts_that_the_logon_does_not_wait_for_add_nothing_to_it()
    {
        var events = One.Events()
            .Select(xml => xml.Replace("'IsScriptSync'>true", "'IsScriptSync'>0"))
            .Where(xml => !xml.Contains("Shell-Core") && !xml.Contains("Auditing"));
        var logon = Assert.Single(ReadEvents(events).Logons);

        Assert.Equal(
            (true, 0, One.PolicyAt + One.PolicyMs + 100),
            (Phase(logon, PhaseNames.Scripts).Background, Phase(logon, PhaseNames.Scripts).OwnMs, logon.TotalMs)
        );
    }

    [Fact]
    public void Citrix_profile_management_runs_until_the_profile_is_loaded()
    {
        var citrix =
            $"<Event><System><Provider Name='Citrix Profile management'/><EventID Qualifiers='0'>10</EventID><TimeCreated SystemTime='{Morning.AddMilliseconds(150):O}'/>"
            + "<Computer>RDSH01</Computer></System><EventData><Data>vdi001</Data></EventData></Event>";
        Assert.Equal(
            50 + One.FsLogixMs,
            Phase(Assert.Single(ReadEvents([citrix, .. One.Events()]).Logons), PhaseNames.CitrixProfile).Ms
        );
    }

    [Fact]
    public void Logs_in_files_of_their_own_give_one_logon_however_they_were_saved()
    {
        var byLog = One.Events().ToLookup(xml => xml.Contains("-GroupPolicy'"));
        File.WriteAllText(
            Scratch["a.xml"],
            $"<?xml version=\"1.0\" encoding=\"utf-8\"?>\r\n<Events>{string.Concat(byLog[true])}</Events>".Replace(
                '\'',
                '"'
            ),
            Encoding.Unicode
        );
        Scratch.Write("b.txt", string.Join('\n', byLog[false]));
        Scratch.Write("copy.txt", string.Join('\n', byLog[false]));

        AssertIs(
            One,
            Assert.Single(
                ImportSummary
                    .Of(new ImportSet(Importer.Read([Scratch.Root], InUtc)))
                    .Files.SelectMany(file => file.Logons)
            )
        );
    }

    [Fact]
    public void A_file_cut_anywhere_keeps_its_whole_events()
    {
        var text = string.Join('\n', One.Events());
        Gen.Int[2000, text.Length]
            .Check(
                length => Assert.Equal(text[..length].Split("</Event>").Length - 1, ReadText(text[..length]).Rows),
                50
            );
    }

    [Fact]
    public void Damage_is_survived() => AssertSurvivesDamage(string.Join('\n', One.Events()));

    [Fact]
    public void An_evtx_file_needs_Windows() =>
        Assert.Contains("wevtutil", Refusal("ElfFile\0" + new string('\0', 100)));

    [Fact]
    public void Events_that_give_no_logon_are_not_dropped_in_silence()
    {
        var events = new SyntheticLogon(1, 2, DateTimeOffset.UnixEpoch.AddYears(56))
            .Events()
            .Where(xml => xml.Contains("GroupPolicy'") && !xml.Contains(">8001<") && !xml.Contains("018<"))
            .Select(xml => xml.Replace("'IsAsyncProcessing'>false", "'IsAsyncProcessing'>true"));

        var file = ReadText(string.Concat(events), name: "synthetic.xml");

        Assert.Equal((0, 2), (file.Logons.Count, Assert.Single(file.Passes).Parts.Count));
        Assert.Contains("logons-incomplete", Ids(file));
    }

    private static LogonPhase Phase(Logon logon, string name) =>
        Assert.Single(logon.Phases, phase => phase.Name == name);

    private static void AssertIs(SyntheticLogon made, Logon found)
    {
        Assert.Equal(
            (made.User, made.Session, made.Start, made.TotalMs),
            (found.User, found.Session!.Value, found.Started!.Value, (int)found.TotalMs)
        );
        Assert.Equal(
            [
                (PhaseNames.Connection, 120),
                (PhaseNames.FsLogix, made.FsLogixMs),
                (PhaseNames.UserProfile, made.ProfileMs),
                (PhaseNames.GroupPolicy, made.PolicyMs),
                (PhaseNames.PreShell, made.PreShellMs),
                (PhaseNames.Scripts, made.ScriptsMs),
                (PhaseNames.Shell, made.ShellMs),
                (PhaseNames.Unattributed, 230),
            ],
            found.Phases.Select(phase => (phase.Name, (int)phase.Ms))
        );
        Assert.Equal(
            [
                (PolicyExtensions.Registry, made.RegistryMs),
                (PolicyExtensions.RegistryPreferences, made.PreferencesMs),
                (PolicyExtensions.Infrastructure, 300),
            ],
            Phase(found, PhaseNames.GroupPolicy).Parts.Select(part => (part.Name, (int)part.Ms))
        );
    }

    private FileSummary ReadEvents(IEnumerable<string> events) =>
        ReadText(string.Concat(events), name: "synthetic.xml");
}
