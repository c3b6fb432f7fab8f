namespace Harness.Analysis.Logons;

/// <summary>Events name a Group Policy extension in the host's language, so it goes by its GUID.</summary>
public static class PolicyExtensions
{
    public const string Registry = "Registry";
    public const string RegistryPreferences = "Group Policy Registry";

    /// <summary>The part of a pass that no extension accounts for.</summary>
    public const string Infrastructure = "Group Policy Infrastructure";

    private static readonly Dictionary<Guid, string> English = new (string Id, string Name)[]
    {
        ("35378EAC-683F-11D2-A89A-00C04FBBCFA2", Registry),
        ("B087BE9D-ED37-454F-AF9C-04291E351182", RegistryPreferences),
        ("827D319E-6EAC-11D2-A4EA-00C04F79F83A", "Security"),
        ("42B5FAAE-6536-11D2-AE5A-0000F87571E3", "Scripts"),
        ("25537BA6-77A8-11D2-9B6C-0000F8080861", "Folder Redirection"),
        ("5794DAFD-BE60-433F-88A2-1A31939AC01F", "Group Policy Drive Maps"),
        ("BC75B1ED-5833-4858-9BB8-CBF0B166DF9D", "Group Policy Printers"),
        ("8A28E2C5-8D06-49A4-A08C-632DAA493E17", "Deployed Printer Connections"),
        ("7150F9BF-48AD-4DA4-A49C-29EF4A8369BA", "Group Policy Files"),
        ("6232C319-91AC-4931-9385-E70C2B099F0E", "Group Policy Folders"),
        ("C418DD9D-0D14-4EFB-8FBF-CFE535C8FAC7", "Group Policy Shortcuts"),
        ("0E28E245-9368-4853-AD84-6DA3BA35BB75", "Group Policy Environment"),
        ("74EE6C03-5363-4554-B161-627540339CAB", "Group Policy Ini Files"),
        ("AADCED64-746C-4633-A97C-D61349046527", "Group Policy Scheduled Tasks"),
        ("A3F3E39B-5D83-4940-B954-28315B82F0A8", "Group Policy Folder Options"),
        ("E47248BA-94CC-49C4-BBB5-9EB7F05183D0", "Group Policy Internet Settings"),
        ("E4F48E54-F38D-4884-BFB9-D4D2E5729C18", "Group Policy Start Menu Settings"),
        ("E5094040-C46C-4115-B030-04FB2E545B00", "Group Policy Regional Options"),
        ("E62688F0-25FD-4C90-BFF5-F508B9D2E31F", "Group Policy Power Options"),
        ("17D89FEC-5C44-4972-B12D-241CAEF74509", "Group Policy Local Users and Groups"),
        ("1A6364EB-776B-4120-ADE1-B63A406A76B5", "Group Policy Device Settings"),
        ("3A0DBA37-F8B2-4356-83DE-3E90BD5C261F", "Group Policy Network Options"),
        ("6A4C88C6-C502-4F74-8F60-2CB23EDC24E2", "Group Policy Network Shares"),
        ("728EE579-943C-4519-9EF7-AB56765798ED", "Group Policy Data Sources"),
        ("91FBB303-0CD5-4055-BF42-E512A681B325", "Group Policy Services"),
        ("F9C77450-3A41-477E-9310-9ACD617BD9E3", "Group Policy Applications"),
        ("C6DC5466-785A-11D2-84D0-00C04FB169F7", "Software Installation"),
        ("4CFB60C1-FAA6-47F1-89AA-0B18730C9FD3", "Internet Explorer Zonemapping"),
        ("A2E30F80-D7DE-11D2-BBDE-00C04F86AE3B", "Internet Explorer Branding"),
        ("C631DF4C-088F-4156-B058-4375F0853CD8", "Offline Files"),
        ("4D968B55-CAC2-4FF5-983F-0A54603781A3", "Work Folders"),
        ("4BCD6CDE-777B-48B6-9804-43568E23545D", "Remote Desktop USB Redirection"),
        ("7933F41E-56F8-41D6-A31C-4148A711EE93", "Windows Search"),
        ("F3CCC681-B74C-4060-9F26-CD84525DCA2A", "Audit Policy Configuration"),
        ("B1BE8D72-6EAC-11D2-A4EA-00C04F79F83A", "EFS Recovery"),
    }.ToDictionary(extension => Guid.Parse(extension.Id), extension => extension.Name);

    internal static string NameOf(LogEvent happened) =>
        English.GetValueOrDefault(happened.Extension ?? default) ?? happened.Name ?? $"{happened.Extension:B}";
}
