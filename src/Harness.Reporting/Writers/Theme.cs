using Harness.Analysis.Branding;
using Harness.Protocol;
using SkiaSharp;

namespace Harness.Reporting.Writers;

/// <summary>A picture for the head of a report.</summary>
internal sealed record Logo(byte[] Bytes, string MediaType, int Width, int Height);

/// <summary>A brand made ready for the writers. Colours are six hexadecimal digits.</summary>
internal sealed class Theme
{
    private const string UsualColor = "0b62a4";

    /// <summary>Text that is lighter than this, from 0 to 255, is hard to read on white.</summary>
    private const double LightestText = 120;

    /// <exception cref="BadInputException">The logo is no picture that Word and a browser both show.</exception>
    public Theme(Brand brand)
    {
        Brand = brand;
        var primary = SKColor.Parse(brand.Colors.Primary ?? UsualColor);
        TextColor = Hex(Legible(primary));
        AccentColor = Hex(brand.Colors.Accent is { } accent ? SKColor.Parse(accent) : primary);
        Logo = brand.Logo is { } path ? ReadLogo(path) : null;
    }

    public static Theme Plain { get; } = new(new Brand());

    public Brand Brand { get; }

    public string TextColor { get; }

    public string AccentColor { get; }

    public Logo? Logo { get; }

    /// <summary>The lines below the title that say who it is for and from.</summary>
    public IReadOnlyList<string> Credits
    {
        get
        {
            var writers = string.Join(", ", new[] { Brand.Author, Brand.Company }.OfType<string>());
            string?[] lines =
            [
                Brand.Customer is { } customer ? $"Prepared for {customer}" : null,
                writers.Length > 0 ? $"Prepared by {writers}" : null,
            ];
            return [.. lines.OfType<string>()];
        }
    }

    private static Logo ReadLogo(string path)
    {
        var bytes = File.ReadAllBytes(path);
        using var data = SKData.CreateCopy(bytes);
        using var picture = SKCodec.Create(data);
        var mediaType = picture?.EncodedFormat switch
        {
            SKEncodedImageFormat.Png => "image/png",
            SKEncodedImageFormat.Jpeg => "image/jpeg",
            _ => throw new BadInputException($"The logo {path} is not a PNG or JPEG picture. Save it as one of those."),
        };
        return new Logo(bytes, mediaType, picture.Info.Width, picture.Info.Height);
    }

    private static SKColor Legible(SKColor color)
    {
        // The weights of the luma in ITU-R BT.601.
        var lightness = (0.299 * color.Red) + (0.587 * color.Green) + (0.114 * color.Blue);
        var factor = Math.Min(1, LightestText / lightness);
        return new SKColor((byte)(factor * color.Red), (byte)(factor * color.Green), (byte)(factor * color.Blue));
    }

    private static string Hex(SKColor color) => $"{color.Red:x2}{color.Green:x2}{color.Blue:x2}";
}
