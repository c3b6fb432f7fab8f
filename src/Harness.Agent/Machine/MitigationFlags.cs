namespace Harness.Agent.Machine;

/// <summary>Puts into words what Windows tells of its mitigations. The flags have Windows' own names.</summary>
internal static class MitigationFlags
{
    private const string Unsupported = "not supported by this Windows";
    private const string NotNeeded = "not needed";
    private const string On = "on";
    private const string Off = "off";

    // SYSTEM_SPECULATION_CONTROL_INFORMATION
    private const uint BpbEnabled = 0x1;
    private const uint BpbDisabledSystemPolicy = 0x2;
    private const uint BpbDisabledNoHardwareSupport = 0x4;
    private const uint SpecCtrlRetpolineEnabled = 0x4000;
    private const uint EnhancedIbrs = 0x10000;
    private const uint MdsHardwareProtected = 0x1000000;
    private const uint MbClearEnabled = 0x2000000;
    private const uint MbClearReported = 0x4000000;

    // SYSTEM_KERNEL_VA_SHADOW_INFORMATION
    private const uint KvaShadowEnabled = 0x1;
    private const uint KvaShadowPcid = 0x4;
    private const uint KvaShadowInvpcid = 0x8;
    private const uint KvaShadowRequired = 0x10;
    private const uint KvaShadowRequiredAvailable = 0x20;
    private const uint InvalidPteBits = 0xFC0;
    private const uint L1TerminalFaultMitigationPresent = 0x2000;

    // FeatureSettingsOverride and FeatureSettingsOverrideMask, in the registry
    private const int SpectreV2Override = 0x1;
    private const int MeltdownOverride = 0x2;

    /// <summary>Each word of flags is null where Windows is too old to know of it.</summary>
    public static IEnumerable<(string Name, string Text)> Decode(
        uint? control,
        uint? shadow,
        int? overrides,
        int? mask,
        bool isIntel = true
    )
    {
        yield return ("Spectre v2", SpectreV2(control));
        yield return ("KVA shadow", KvaShadow(shadow));
        yield return ("PCID", Pcid(shadow));
        yield return ("L1TF", L1TerminalFault(shadow));
        yield return ("MDS", Mds(control, isIntel));
        yield return ("registry intent", RegistryIntent(overrides, mask ?? 0));
    }

    private static bool Has(uint? word, uint flags) => (word & flags) == flags;

    private static string SpectreV2(uint? control)
    {
        if (control is null)
            return Unsupported;
        if (Has(control, BpbEnabled | EnhancedIbrs))
            return "on, enhanced IBRS";
        if (Has(control, BpbEnabled | SpecCtrlRetpolineEnabled))
            return "on, retpoline";
        if (Has(control, BpbEnabled))
            return On;
        if (Has(control, BpbDisabledNoHardwareSupport))
            return "off, for lack of microcode";

        return Has(control, BpbDisabledSystemPolicy) ? "off, by policy" : Off;
    }

    private static string KvaShadow(uint? shadow)
    {
        if (shadow is null)
            return Unsupported;

        return Has(shadow, KvaShadowEnabled) ? On : OffOrNotNeeded(shadow);
    }

    private static string Pcid(uint? shadow)
    {
        if (shadow is null)
            return Unsupported;

        return Has(shadow, KvaShadowPcid | KvaShadowInvpcid) ? On : Off;
    }

    private static string L1TerminalFault(uint? shadow)
    {
        if (!Has(shadow, L1TerminalFaultMitigationPresent))
            return Unsupported;

        var isOn = Has(shadow, KvaShadowEnabled) && (shadow & InvalidPteBits) != 0;
        return isOn ? On : OffOrNotNeeded(shadow);
    }

    private static string OffOrNotNeeded(uint? shadow)
    {
        var isProcessorSafe = Has(shadow, KvaShadowRequiredAvailable) && !Has(shadow, KvaShadowRequired);
        return isProcessorSafe ? NotNeeded : Off;
    }

    private static string Mds(uint? control, bool isIntel)
    {
        if (!Has(control, MbClearReported))
            return Unsupported;
        if (!isIntel || Has(control, MdsHardwareProtected))
            return NotNeeded;

        return Has(control, MbClearEnabled) ? On : Off;
    }

    private static string RegistryIntent(int? overrides, int mask)
    {
        if (overrides is null)
            return "Windows' default";

        // The mask says which overrides count, and an override that is set turns its mitigation off.
        string Intent(int flag)
        {
            if ((mask & flag) == 0)
                return "by default";

            return (overrides & flag) == flag ? Off : On;
        }

        var spectre = Intent(SpectreV2Override);
        var meltdown = Intent(MeltdownOverride);
        return $"Spectre v2 {spectre}, Meltdown {meltdown} (override {overrides}, mask {mask})";
    }
}
