using ClosedXML.Excel;
using CsCheck;
using Harness.Control.Inputs;
using Harness.Protocol.Workloads;
using Harness.Workloads;

namespace Harness.Tests.Workloads;

public sealed class ValueTests : WorkloadTest
{
    private const string Login = """
        data: users.csv
        secrets: { own: { column: password } }
        steps: [browser: { goto: 'a/{data.login}', fill: b, text: '{secret.own}' }, think: 1s]
        """;

    [Theory]
    [InlineData("login,password,note\nann,s3cret1,x\nbob,s3cret2,y\n")]
    [InlineData("Test users\r\n\r\nLOGIN ;Password;Note\r\n;;\r\nann;s3cret1;x\r\n bob ;s3cret2;y")]
    [InlineData("\uFEFFnote\tpassword\tLog In\nx\ts3cret1\tann\ny\ts3cret2\tbob\n")]
    public void A_session_gets_only_what_it_uses_of_its_own_row(string csv)
    {
        Scratch.Write("users.csv", csv);

        var inputs = WorkOf(Login, session: 2, sessions: 2).Inputs!.Values;

        Assert.Equal(
            ["data.login=bob", "secret.own=s3cret2"],
            inputs.Select(each => $"{each.Key}={each.Value.Single()}").Order()
        );
    }

    [Fact]
    public void Data_may_be_a_workbook()
    {
        using var workbook = new XLWorkbook();
        workbook.AddWorksheet().Cell(1, 1).InsertData(new object[][] { ["Login", "Password"], [4711, "s3cret1"] });
        workbook.SaveAs(Scratch["users.xlsx"]);

        Assert.Equal("4711", ValuesOf(Login.Replace(".csv", ".xlsx")).Expand("{data.login}"));
    }

    [Theory]
    [InlineData("login,password\nann,hunter2\n", "1 row of data for 2 sessions")]
    [InlineData(
        "logon,password\nann,hunter2\nbob,s3cret2\n",
        "no column 'login', which the workload uses. Did you mean 'logon'?"
    )]
    [InlineData("ann,hunter2\nbob,s3cret2\ncy,s3cret3\n", "Its first row must name that column")]
    [InlineData("login,password\nann,hunter2\nbob,\n", "users.csv:3: the column 'password' is empty")]
    [InlineData(
        "login,password\nann,hunter2\nJ\uFFFDrg,s3cret2\n",
        "users.csv:3: the column 'login' has an unreadable"
    )]
    [InlineData(
        "login,password,cost\n,,EUR\nann,hunter2,1\nbob,s3cret2,2",
        "users.csv:2: the row is empty in each column"
    )]
    public void A_data_file_that_cannot_serve_is_refused_without_quoting_it(string csv, string message)
    {
        Scratch.Write("users.csv", csv);

        var mistake = MistakeIn(Login, sessions: 2);

        Assert.Contains(message, mistake);
        Assert.DoesNotContain("hunter2", mistake);
    }

    [Theory]
    [InlineData(
        "browser: { goto: a, fill: b, text: '{secret.ap}' }",
        "unknown placeholder {secret.ap}. Did you mean '{secret.app}'?"
    )]
    [InlineData("browser: { goto: 'a?p={secret.app}' }", "may only be typed")]
    [InlineData("run: [login, '{secret.app}']", "may only be typed")]
    [InlineData("start: [a], wait: { text: '{secret.app}' }", "may only be typed")]
    [InlineData("start: [a], type: '{data.password}'", "could show a password")]
    [InlineData("run: [sh, -ec, 'echo {data.login}']", "sh would read {data.login} as a part of its script")]
    [InlineData("start: ['C:\\Windows\\CMD.EXE', /c, echo, '{data.login}']", "would read {data.login}")]
    [InlineData("run: [a.bat, '{data.login}']", "would read {data.login}")]
    [InlineData("run: [powershell, -Command, echo, '{data.login}']", "would read {data.login}")]
    public void A_value_that_would_not_stay_text_or_secret_is_a_mistake(string steps, string message)
    {
        Scratch.Write("users.csv", "login,password\nann,s3cret1");
        Scratch.Write("secret.txt", "s3cret1");

        var yaml = $"data: users.csv\nsecrets: {{ app: {{ file: secret.txt }} }}\nsteps: [{steps}, think: 1s]";

        Assert.Contains(message, MistakeIn(yaml));
    }

    [Theory]
    [InlineData("secrets: { app: hunter2 }")]
    [InlineData("secrets:\n  app: { hunter2 }")]
    [InlineData("secrets:\n  app: { value: hunter2 }")]
    public void A_secret_that_is_written_into_the_workload_is_not_repeated(string secrets) =>
        Assert.DoesNotContain("hunter2", MistakeIn($"{secrets}\nsteps: [think: 1s]"));

    [Theory]
    [InlineData("{usr}", "Did you mean {user}?")]
    [InlineData("{session}", "Did you mean {session.number}?")]
    [InlineData("{dta.login}", "Did you mean {data.login}?")]
    [InlineData("{secret.app}", "It needs the key 'secrets'.")]
    public void An_unknown_placeholder_is_named_and_stays_as_text(string text, string hint)
    {
        Scratch.Write("users.csv", "login\nann");
        var yaml = $"data: users.csv\nsteps: [run: [echo, '{text}'], think: 1s]";

        Assert.EndsWith($"has {text}, which is not filled in. {hint}", PlaceholderRules.Warning([Load(yaml)])!.Message);
        Assert.Equal(text, ValuesOf(yaml).Expand(text));
    }

    [Theory]
    [InlineData("{print $1}")]
    [InlineData("${HOME}")]
    [InlineData("{\"a\": {}} }{")]
    [InlineData("{F38BF404-1D43-42F2-9305-67DE0B28FC23}")]
    public void Other_braces_are_left_alone(string text)
    {
        var yaml = $"steps: [run: [echo, '{text}'], think: 1s]";

        Assert.Null(PlaceholderRules.Warning([Load(yaml)]));
        Assert.Equal(text, ValuesOf(yaml).Expand(text));
    }

    [Fact]
    public void Each_loop_gets_a_row_that_no_other_session_has_and_starts_again_after_the_last()
    {
        Scratch.Write("orders.csv", "id\na\nb\nc\nd\ne");
        var work = WorkOf("loop_data: orders.csv\nsteps: [run: [echo, '{loop_data.id}'], think: 1s]", 2, sessions: 2);

        var seen = InLoops(new SessionValues("ann", "/own", work), "{session.number}:{loop.number}:{loop_data.id}", 3);

        Assert.Equal(["2:1:b", "2:2:d", "2:3:b"], seen);
    }

    [Fact]
    public void Workloads_of_a_mix_that_share_a_file_get_different_rows()
    {
        Scratch.Write("users.csv", "login,password\nann,s3cret1\nbob,s3cret2\ncy,s3cret3");
        var withoutData = Load("steps: [think: 1s]");

        var allocator = new InputAllocator([Load(Login), withoutData, Load(Login), Load(Login)]);

        var logins = Enumerable.Range(1, 4).Select(session => allocator.For(session)?.Values["data.login"][0]);
        Assert.Equal(["ann", null, "bob", "cy"], logins);
    }

    [Fact]
    public void A_choice_holds_for_a_loop_and_follows_the_seed()
    {
        const string Yaml = "choices: { side: [left, right] }\nsteps: [think: 1s]";

        var drawn = InLoops(ValuesOf(Yaml), "{choice.side} {choice.side}", 40);

        Assert.Equal(["left left", "right right"], drawn.Distinct().Order());
        Assert.Equal(drawn, InLoops(ValuesOf(Yaml), "{choice.side} {choice.side}", 40));
    }

    [Fact]
    public void A_value_stays_text_in_an_address_and_is_never_filled_in_again()
    {
        var pieces = Gen.OneOfConst("a", "é", " ", "&", "#", "?", "/", "=", "%PATH%", "{user}", "{choice.v}", "+");
        pieces
            .Array[1, 8]
            .Select(string.Concat)
            .Check(value =>
            {
                var values = ValuesWith(value);
                var address = new Uri(values.Expand("https://a.example/?q={choice.v}&z=1", TextUse.Address));

                Assert.Equal(value, System.Web.HttpUtility.ParseQueryString(address.Query)["q"]);
                Assert.Equal($"<{value}>", values.Expand("<{choice.v}>"));
            });
    }

    [Theory]
    [InlineData("#row-{choice.v}", "12", "#row-12")]
    [InlineData("#row-{choice.v}", "a, b", @"#row-a\00002c \000020 b")]
    [InlineData("[title='{choice.v}'] >> nth=0", @"O'Neil\", @"[title='O\'Neil\\'] >> nth=0")]
    [InlineData("text=No {choice.v}", "a >> b", @"text=/No\s+a\s+\u003e\u003e\s+b/i")]
    [InlineData("text={choice.v}", "", "text=/(?!)/i")]
    [InlineData("text={user} >> //a[.=\"{choice.v}\"]", "O'Neil", "text=ann >> //a[.=\"O'Neil\"]")]
    public void A_value_is_escaped_for_its_place_in_a_selector(string selector, string value, string expected) =>
        Assert.Equal(expected, ValuesWith(value).Expand(selector, TextUse.Selector));

    [Fact]
    public void A_value_that_XPath_cannot_hold_fails_its_step() =>
        Assert.Throws<InvalidOperationException>(() =>
            ValuesWith("O'Neil").Expand("//a[.='{choice.v}']", TextUse.Selector)
        );

    private static List<string> InLoops(SessionValues values, string text, int loops)
    {
        var seen = new List<string>();
        for (; values.Loop <= loops; values.BeginNextLoop())
            seen.Add(values.Expand(text));
        return seen;
    }

    private static SessionValues ValuesWith(string value)
    {
        var workload = new Workload { Choices = new Dictionary<string, IReadOnlyList<string>> { ["v"] = [value] } };
        return new("ann", "/own", new(workload, new Probe(), null, 1, default));
    }

    private SessionValues ValuesOf(string yaml) => new("ann", "/own", WorkOf(yaml));
}
