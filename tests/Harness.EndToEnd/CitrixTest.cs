namespace Harness.EndToEnd;

public abstract class CitrixTest : ProductTest
{
    /// <summary>
    /// The target, with a stand-in for Workspace. That takes its .ica file, redeems the ticket for $user, and then runs
    /// the script.
    /// </summary>
    internal string Through(StandInStoreFront site, string script, string before = "")
    {
        Needs("curl", "Xvfb");
        var workspace = Scratch.Write(
            "workspace.sh",
            $$"""
            {{before}}
            [ "$(stat -c %a "$1")" = 600 ] || exit 8
            value() { tr -d '\r' <"$2" | sed -n "s/^$1=//p"; }
            ticket=$(value LogonTicket "$1") address=$(value Address "$1")
            rm "$1"
            user=$(echo "ticket=$ticket" | curl -fsk -d @- {{site.Address}}redeem) ||
              { echo "The ticket $ticket has expired"; exit 1; }
            {{script}}
            """
        );
        return $"target={{ connector: citrix, address: '{site.Url}', certificate: '{site.Pin}', resource: Desktop, "
            + $"resolution: 800x600, client: [sh, '{workspace}', '{{ica}}'] }}";
    }
}
