using System.Reflection;

namespace Harness.Workloads;

/// <summary>Loads a part of the agent by name, so that only a session that needs it pays for it.</summary>
internal static class OptionalLibrary
{
    /// <param name="ifAbsent">The message for when the library is missing, if copying it is not the remedy.</param>
    public static T Create<T>(string library, string type, object?[]? arguments = null, string? ifAbsent = null)
    {
        const BindingFlags Constructors =
            BindingFlags.DoNotWrapExceptions | BindingFlags.Instance | BindingFlags.Public;
        var found = Type.GetType($"{library}.{type}, {library}");
        if (found is null)
            throw new InvalidOperationException(
                ifAbsent ?? $"The agent's folder lacks {library}.dll. Copy the whole folder."
            );
        return (T)Activator.CreateInstance(found, Constructors, null, arguments, null)!;
    }
}
