using System.Drawing;
using Harness.Workloads.Desktops;
using Tmds.DBus.Protocol;

namespace Harness.LinuxDesktop;

/// <summary>Searches the controls that a window shows. The calls for one level go out together.</summary>
internal sealed class AtspiTree(AtspiBus bus)
{
    /// <summary>A spreadsheet offers millions of cells, and listing them would hang it.</summary>
    private const int MostChildren = 1000;

    /// <returns>Null while its application has not told AT-SPI of it.</returns>
    public async Task<Accessible?> FindWindowAsync(Window window, Rectangle bounds)
    {
        var applications = await bus.ChildrenAsync(AtspiBus.Desktop);
        var own = await WhereAsync(applications, async application =>
            await bus.ProcessOfAsync(application) == window.ProcessId
        );
        var frames = await ShowingChildrenAsync(own);
        var named = await WhereAsync(frames, async frame => await bus.NameAsync(frame) == window.Title);
        if (named.Count == 1)
            return named[0];

        // A message box has another name than its title, so the place decides.
        var candidates = named.Count > 0 ? named : frames;
        var places = await Task.WhenAll(
            candidates.Select(frame => UnlessGoneAsync(bus.BoundsAsync(frame), Rectangle.Empty))
        );
        var there = candidates.Where((_, i) => IsSamePlace(places[i], bounds));
        return there.FirstOrDefault();
    }

    /// <summary>The match nearest to the top.</summary>
    public async Task<Accessible?> FindAsync(Accessible root, Func<Accessible, Task<bool>> matches)
    {
        var level = await ShowingChildrenAsync([root]);
        while (level.Count > 0)
        {
            if (await WhereAsync(level, matches) is [var first, ..])
                return first;

            level = await ShowingChildrenAsync(level);
        }

        return null;
    }

    /// <summary>
    /// Describes the controls in the order in which <see cref="FindAsync"/> comes to them.
    /// A control that goes away meanwhile is left out.
    /// </summary>
    public async Task<List<T>> DescribeAllAsync<T>(Accessible root, Func<Accessible, Task<T?>> describe)
        where T : class
    {
        var all = new List<T>();
        var level = await ShowingChildrenAsync([root]);
        while (level.Count > 0)
        {
            var described = await Task.WhenAll(level.Select(node => UnlessGoneAsync(describe(node), null)));
            all.AddRange(described.OfType<T>());
            level = await ShowingChildrenAsync(level);
        }

        return all;
    }

    /// <summary>Older applications have no such property.</summary>
    public Task<string> IdOrNothingAsync(Accessible node) => UnlessGoneAsync(bus.IdAsync(node), "");

    public async Task<List<Accessible>> ShowingChildrenAsync(IReadOnlyList<Accessible> parents)
    {
        var children = await Task.WhenAll(parents.Select(ChildrenAsync));
        return await WhereAsync([.. children.SelectMany(own => own)], bus.IsShowingAsync);
    }

    /// <summary>One of the two may include the window's frame or shadow.</summary>
    private static bool IsSamePlace(Rectangle one, Rectangle other)
    {
        const int FramePixels = 64;
        int[] gaps = [one.Left - other.Left, one.Top - other.Top, one.Right - other.Right, one.Bottom - other.Bottom];
        return gaps.All(gap => Math.Abs(gap) <= FramePixels);
    }

    /// <summary>A control that goes away while it is asked, or lacks what is asked for, is left out.</summary>
    private static async Task<T> UnlessGoneAsync<T>(Task<T> call, T otherwise)
    {
        try
        {
            return await call;
        }
        catch (DBusErrorReplyException)
        {
            return otherwise;
        }
    }

    private static async Task<List<Accessible>> WhereAsync(
        IReadOnlyList<Accessible> nodes,
        Func<Accessible, Task<bool>> test
    )
    {
        var passes = await Task.WhenAll(nodes.Select(node => UnlessGoneAsync(test(node), false)));
        return [.. nodes.Where((_, i) => passes[i])];
    }

    private async Task<List<Accessible>> ChildrenAsync(Accessible parent)
    {
        var count = await UnlessGoneAsync(bus.ChildCountAsync(parent), 0);
        return count is > 0 and <= MostChildren ? await UnlessGoneAsync(bus.ChildrenAsync(parent), []) : [];
    }
}
