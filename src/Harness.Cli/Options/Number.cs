using System.CommandLine;
using System.Globalization;

namespace Harness.Cli.Options;

internal static class Number
{
    /// <summary>Parses strictly: with the usual parser, 1,5 would pass for 15.</summary>
    public static Option<double?> Option(
        string name,
        string description,
        double least,
        double most,
        bool whole = false
    ) =>
        new(name)
        {
            Description = description,
            HelpName = most <= 10 ? "F" : "N",
            CustomParser = result =>
            {
                if (
                    double.TryParse(
                        result.Tokens[0].Value,
                        whole ? NumberStyles.Integer : NumberStyles.Float,
                        null,
                        out var number
                    )
                    && number >= least
                    && number <= most
                )
                {
                    return number;
                }

                var hint =
                    whole ? ""
                    : most <= 10 ? ", as a fraction: 0.2 is 20%"
                    : ", with a point as its decimal mark";
                result.AddError(
                    $"{name} must be a {(whole ? "whole " : "")}number from {least} to {most:0.###}{hint}."
                );
                return null;
            },
        };
}
