using CsCheck;

namespace Harness.Tests;

internal static class Seeded
{
    /// <summary>Checks a property on the same cases every time. CsCheck's own seed fixes only the first.</summary>
    public static void Check<T>(this Gen<T> cases, Action<T> property, int count = 200)
    {
        foreach (var each in cases.Draw(count))
            property(each);
    }

    /// <summary>The same cases every time, for a test that counts how many of them had a result.</summary>
    public static IEnumerable<T> Draw<T>(this Gen<T> cases, int count)
    {
        var random = new PCG(1, 20_261_225);
        for (var i = 0; i < count; i++)
            yield return cases.Generate(random, null, out _);
    }
}
