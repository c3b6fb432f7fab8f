using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.Json.Serialization.Metadata;
using Harness.Protocol.Messages;
using Harness.Protocol.Workloads;

namespace Harness.Agent;

/// <summary>
/// .NET prepares a reader for every type that a message could hold, and a session would keep that memory for each
/// kind of step there is. With this, a type's reader is prepared only when the message does hold it.
/// </summary>
internal sealed class DeferredJson : JsonConverterFactory
{
    private static readonly Type[] AlwaysThere =
    [
        typeof(Assignment),
        typeof(SessionWork),
        typeof(Workload),
        typeof(Step),
    ];

    public static JsonTypeInfo<Assignment> Assignment { get; } = DescribeAssignment();

    public override bool CanConvert(Type typeToConvert) =>
        typeToConvert.IsClass
        && typeToConvert.Assembly == typeof(Step).Assembly
        && Array.IndexOf(AlwaysThere, typeToConvert) < 0;

    public override JsonConverter CreateConverter(Type typeToConvert, JsonSerializerOptions options) =>
        (JsonConverter)Activator.CreateInstance(typeof(Reader<>).MakeGenericType(typeToConvert))!;

    private static JsonTypeInfo<Assignment> DescribeAssignment()
    {
        var options = new JsonSerializerOptions(Wire.Default.Options) { Converters = { new DeferredJson() } };
        return (JsonTypeInfo<Assignment>)options.GetTypeInfo(typeof(Assignment));
    }

    private sealed class Reader<T> : JsonConverter<T>
    {
        public override T? Read(ref Utf8JsonReader reader, Type typeToConvert, JsonSerializerOptions options) =>
            JsonSerializer.Deserialize(ref reader, (JsonTypeInfo<T>)Wire.Default.GetTypeInfo(typeof(T))!);

        public override void Write(Utf8JsonWriter writer, T value, JsonSerializerOptions options) =>
            throw new NotSupportedException();
    }
}
