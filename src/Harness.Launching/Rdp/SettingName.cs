namespace Harness.Launching.Rdp;

/// <summary>The settings that are read or written through FreeRDP's accessors, without their prefix.</summary>
internal enum SettingName
{
    DeactivateClientDecoding,
    DesktopHeight,
    DesktopWidth,
    GatewayPort,
    OrderSupport,
    SupportErrorInfoPdu,
    ThreadingFlags,
}
