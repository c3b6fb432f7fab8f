using System.ComponentModel;
using System.ComponentModel.DataAnnotations;
using System.Reflection;
using System.Text.Json;
using Harness.Protocol.Settings;

namespace Harness.Control.Yaml;

/// <summary>
/// A property of a settings record, seen as a key. The binder and the JSON schema both read these, so they agree.
/// </summary>
internal sealed class Key(PropertyInfo property)
{
    public string Name { get; } = JsonNamingPolicy.SnakeCaseLower.ConvertName(property.Name);

    public PropertyInfo Property => property;

    public Type Type => Nullable.GetUnderlyingType(property.PropertyType) ?? property.PropertyType;

    public string Description => property.GetCustomAttribute<DescriptionAttribute>()!.Description;

    public bool IsRequired => property.IsDefined(typeof(RequiredAttribute));

    public bool IsShorthand => property.IsDefined(typeof(ShorthandAttribute));

    public bool IsBytes => property.IsDefined(typeof(BytesAttribute));

    public bool IsShare => property.IsDefined(typeof(ShareAttribute));

    public bool IsLocalPath => property.IsDefined(typeof(LocalPathAttribute));

    public string? OrWord => property.GetCustomAttribute<OrWordAttribute>()?.Word;

    /// <summary>In seconds for a time, and in bytes for a size.</summary>
    public (double Least, double Most)? Range =>
        property.GetCustomAttribute<RangeAttribute>() is { } range
            ? (Convert.ToDouble(range.Minimum), Convert.ToDouble(range.Maximum))
            : null;

    public static IReadOnlyList<Key> Of(Type settings) =>
        [
            .. settings
                .GetProperties()
                .Where(property => property.IsDefined(typeof(DescriptionAttribute)))
                .Select(property => new Key(property)),
        ];

    public static Type? ItemOf(Type type) =>
        type.IsGenericType && type.GetGenericTypeDefinition() == typeof(IReadOnlyList<>)
            ? type.GenericTypeArguments[0]
            : null;

    /// <summary>What each name holds, where the user chooses the names.</summary>
    public static Type? ValueOf(Type type) =>
        type.IsGenericType && type.GetGenericTypeDefinition() == typeof(IReadOnlyDictionary<,>)
            ? type.GenericTypeArguments[1]
            : null;

    public static bool IsScalar(Type type) => type.IsValueType || type == typeof(string);
}
