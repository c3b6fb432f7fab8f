using System.Diagnostics;
using Harness.Analysis.Branding;

namespace Harness.Reporting.Pages;

internal static class Topics
{
    public static string TitleOf(Topic topic) =>
        topic switch
        {
            Topic.Summary => "Summary",
            Topic.Requirements => "Requirements and assumptions",
            Topic.Tested => "What was tested",
            Topic.Method => "Method",
            Topic.Results => "Results",
            Topic.Design => "The design for each site",
            Topic.Failures => "Failure cases",
            Topic.Cost => "Cost",
            Topic.Sensitivity => "Sensitivity",
            Topic.Risks => "Risks, and what was not tested",
            Topic.Evidence => "Evidence",
            _ => throw new UnreachableException($"The topic {topic} has no title."),
        };
}
