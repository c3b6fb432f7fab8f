namespace Harness.Launching;

/// <summary>Not a record, so that printing or serialising an account never shows its password.</summary>
public sealed class Account(string name, string? password)
{
    /// <summary>As it was written: user, DOMAIN\user or user@domain.</summary>
    public string Name => name;

    public string User { get; } = UserOf(name);

    /// <summary>The part before a backslash. It is empty when the name has none.</summary>
    internal string Domain
    {
        get
        {
            var backslash = name.IndexOf('\\');
            return backslash >= 0 ? name[..backslash] : "";
        }
    }

    /// <summary>The name without a leading DOMAIN\. Unlike <see cref="User"/>, it keeps a trailing @domain.</summary>
    internal string NameWithoutDomainPrefix => name.Split('\\')[^1];

    internal string? Password => password;

    /// <summary>The bare name, which is all that an agent can be sure to know of its user.</summary>
    public static string UserOf(string name) => name.Split('\\')[^1].Split('@')[0];

    public override string ToString() => name;

    /// <summary>A site's error message may repeat what was typed.</summary>
    internal string HidePassword(string text) => text.Replace(password ?? "\0", "***", StringComparison.Ordinal);
}
