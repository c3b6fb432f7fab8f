namespace Harness.Agent.Sessions;

/// <summary>An account as a scenario writes it: user, DOMAIN\user or user@domain.</summary>
internal sealed record AccountName(string Written)
{
    public string User => Written.Split('\\')[^1].Split('@')[0];

    /// <summary>Null for a bare name.</summary>
    public string? Domain
    {
        get
        {
            if (Written.Split('\\') is [var before, _])
                return before;

            return Written.Split('@') is [_, var after] ? after : null;
        }
    }

    /// <summary>Whether the user's name is safe to use in the name of a file.</summary>
    public bool IsValid => User.Length > 0 && User.IndexOfAny(['/', ':', '*', '?', '"', '<', '>', '|', '\0']) < 0;

    public bool IsLocalTo(string machine) =>
        Domain == "." || machine.Equals(Domain, StringComparison.OrdinalIgnoreCase);
}
