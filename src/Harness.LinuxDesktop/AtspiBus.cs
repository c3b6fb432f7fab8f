using System.Drawing;
using Tmds.DBus.Protocol;

namespace Harness.LinuxDesktop;

/// <summary>
/// An application, a window or a control, by its application's name on the bus and its own path there.
/// </summary>
internal sealed record Accessible(string Service, string Path);

/// <summary>The calls of AT-SPI that are used, on the session's accessibility bus.</summary>
internal sealed class AtspiBus(DBusConnection connection) : IDisposable
{
    private const string AccessibleInterface = "org.a11y.atspi.Accessible";
    private const int LongestText = 1 << 16;
    private const uint ATSPI_COORD_TYPE_SCREEN = 0;
    private const uint ATSPI_COORD_TYPE_WINDOW = 1;
    private const int ATSPI_STATE_SENSITIVE = 24;
    private const int ATSPI_STATE_SHOWING = 25;

    private static readonly Accessible MessageBus = new("org.freedesktop.DBus", "/org/freedesktop/DBus");

    private delegate void ArgumentWriter(ref MessageWriter writer);

    /// <summary>The root of the tree. Its children are the applications.</summary>
    public static Accessible Desktop { get; } = new("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root");

    public static async Task<AtspiBus> ConnectAsync()
    {
        try
        {
            var sessionAddress = DBusAddress.Session
                ?? throw new DBusConnectFailedException("this session has no D-Bus");
            using var session = await ConnectAsync(sessionAddress);

            // Accessibility has a bus of its own, whose address the session's bus tells.
            var launcher = new Accessible("org.a11y.Bus", "/org/a11y/bus");
            var address = await session.CallAsync(launcher, "org.a11y.Bus", "GetAddress", ReadString);
            return await ConnectAsync(address);
        }
        catch (DBusExceptionBase error)
        {
            throw new InvalidOperationException(
                $"controls and menus need AT-SPI, which cannot be reached ({error.Message}). "
                    + "Install at-spi2-core, and start a D-Bus session bus in the session"
            );
        }
    }

    public Task<List<Accessible>> ChildrenAsync(Accessible parent) =>
        CallAsync(parent, AccessibleInterface, "GetChildren", ReadAccessibles);

    public async Task<int> ChildCountAsync(Accessible parent) =>
        (await PropertyAsync(parent, AccessibleInterface, "ChildCount")).GetInt32();

    public async Task<string> NameAsync(Accessible node) =>
        (await PropertyAsync(node, AccessibleInterface, "Name")).GetString();

    public async Task<string> IdAsync(Accessible node) =>
        (await PropertyAsync(node, AccessibleInterface, "AccessibleId")).GetString();

    /// <summary>The name of its role, such as "push button". It is in English on every system.</summary>
    public Task<string> RoleAsync(Accessible node) => CallAsync(node, AccessibleInterface, "GetRoleName", ReadString);

    public Task<bool> IsShowingAsync(Accessible node) => HasStateAsync(node, ATSPI_STATE_SHOWING);

    public Task<bool> IsEnabledAsync(Accessible node) => HasStateAsync(node, ATSPI_STATE_SENSITIVE);

    /// <returns>Null for a control that holds no text.</returns>
    public async Task<string?> TextAsync(Accessible node)
    {
        const string TextInterface = "org.a11y.atspi.Text";
        if (!await HasInterfaceAsync(node, TextInterface))
            return null;

        var length = (await PropertyAsync(node, TextInterface, "CharacterCount")).GetInt32();
        void WriteRange(ref MessageWriter writer)
        {
            writer.WriteInt32(0);
            writer.WriteInt32(Math.Min(length, LongestText));
        }

        return await CallAsync(node, TextInterface, "GetText", ReadString, "ii", WriteRange);
    }

    public Task<Rectangle> BoundsAsync(Accessible node) => BoundsAsync(node, ATSPI_COORD_TYPE_SCREEN);

    public Task<Rectangle> BoundsInWindowAsync(Accessible node) => BoundsAsync(node, ATSPI_COORD_TYPE_WINDOW);

    /// <returns>False for a control that has no action.</returns>
    public async Task<bool> TryActAsync(Accessible node)
    {
        const string ActionInterface = "org.a11y.atspi.Action";
        if (!await HasInterfaceAsync(node, ActionInterface))
            return false;

        // The first action is the control's default one.
        static void WriteIndex(ref MessageWriter writer) => writer.WriteInt32(0);
        return await CallAsync(node, ActionInterface, "DoAction", ReadBool, "i", WriteIndex);
    }

    /// <summary>The bus answers this, so it holds for an application that hangs too.</summary>
    public Task<int> ProcessOfAsync(Accessible application) =>
        CallAsync(
            MessageBus,
            MessageBus.Service,
            "GetConnectionUnixProcessID",
            (reply, _) => (int)reply.GetBodyReader().ReadUInt32(),
            "s",
            (ref MessageWriter writer) => writer.WriteString(application.Service)
        );

    public void Dispose() => connection.Dispose();

    private static async Task<AtspiBus> ConnectAsync(string address)
    {
        var connection = new DBusConnection(address);
        await connection.ConnectAsync();
        return new AtspiBus(connection);
    }

    private static string ReadString(Message reply, object? state) => reply.GetBodyReader().ReadString();

    private static bool ReadBool(Message reply, object? state) => reply.GetBodyReader().ReadBool();

    private static Rectangle ReadRectangle(Message reply, object? state)
    {
        var reader = reply.GetBodyReader();
        reader.AlignStruct();
        var x = reader.ReadInt32();
        var y = reader.ReadInt32();
        var width = reader.ReadInt32();
        var height = reader.ReadInt32();
        return new Rectangle(x, y, width, height);
    }

    private static List<Accessible> ReadAccessibles(Message reply, object? state)
    {
        var reader = reply.GetBodyReader();
        var found = new List<Accessible>();
        var end = reader.ReadArrayStart(DBusType.Struct);
        while (reader.HasNext(end))
        {
            reader.AlignStruct();
            var service = reader.ReadString();
            var path = reader.ReadObjectPathAsString();
            found.Add(new Accessible(service, path));
        }

        return found;
    }

    private Task<Rectangle> BoundsAsync(Accessible node, uint coordinates) =>
        CallAsync(node, "org.a11y.atspi.Component", "GetExtents", ReadRectangle, "u", (ref MessageWriter writer) =>
            writer.WriteUInt32(coordinates)
        );

    private async Task<bool> HasInterfaceAsync(Accessible node, string name)
    {
        var interfaces = await CallAsync(node, AccessibleInterface, "GetInterfaces", (reply, _) =>
            reply.GetBodyReader().ReadArrayOfString()
        );
        return interfaces.Contains(name);
    }

    private async Task<bool> HasStateAsync(Accessible node, int state)
    {
        var bits = await CallAsync(node, AccessibleInterface, "GetState", (reply, _) =>
            reply.GetBodyReader().ReadArrayOfUInt32()
        );
        return bits.Length > 0 && (bits[0] & (1u << state)) != 0;
    }

    private Task<VariantValue> PropertyAsync(Accessible node, string interfaceName, string name)
    {
        void WriteNames(ref MessageWriter writer)
        {
            writer.WriteString(interfaceName);
            writer.WriteString(name);
        }

        return CallAsync(
            node,
            "org.freedesktop.DBus.Properties",
            "Get",
            (reply, _) => reply.GetBodyReader().ReadVariantValue(),
            "ss",
            WriteNames
        );
    }

    private Task<T> CallAsync<T>(
        Accessible target,
        string interfaceName,
        string method,
        MessageValueReader<T> read,
        string? signature = null,
        ArgumentWriter? write = null
    )
    {
        var writer = connection.GetMessageWriter();
        try
        {
            writer.WriteMethodCallHeader(target.Service, target.Path, interfaceName, method, signature);
            write?.Invoke(ref writer);
            return connection.CallMethodAsync(writer.CreateMessage(), read);
        }
        finally
        {
            writer.Dispose();
        }
    }
}
