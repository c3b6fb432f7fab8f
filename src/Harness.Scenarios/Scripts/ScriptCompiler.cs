using System.Collections.Concurrent;
using System.Text;
using Basic.Reference.Assemblies;
using Harness.Protocol;
using Harness.Scripting;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.Emit;
using Microsoft.CodeAnalysis.Text;

namespace Harness.Control.Scripts;

/// <summary>Compiles a script for .NET 8, whatever the controller itself runs on.</summary>
internal static class ScriptCompiler
{
    private const int MostErrors = 20;

    private const string Usings = """
        global using System;
        global using System.Collections.Generic;
        global using System.IO;
        global using System.Linq;
        global using System.Threading;
        global using System.Threading.Tasks;
        global using Harness.Scripting;
        """;

    private static readonly ConcurrentDictionary<(string Path, string Text), string[]> Compiled = new();

    /// <returns>The assembly and its line numbers, in Base64.</returns>
    /// <exception cref="BadInputException">With each error's file and line.</exception>
    public static string[] Compile(string path, string text) =>
        Compiled.GetOrAdd((path, text), _ => CompileAnew(path, text));

    private static string[] CompileAnew(string path, string text)
    {
        var written = CSharpSyntaxTree.ParseText(SourceText.From(text, Encoding.UTF8), path: path);
        var compilation = CSharpCompilation.Create(
            $"script-{Guid.NewGuid():N}",
            [written, CSharpSyntaxTree.ParseText(Usings, encoding: Encoding.UTF8)],
            [.. Net80.References.All, MetadataReference.CreateFromFile(typeof(Script).Assembly.Location)],
            new CSharpCompilationOptions(
                OutputKind.DynamicallyLinkedLibrary,
                nullableContextOptions: NullableContextOptions.Annotations
            )
        );
        var model = compilation.GetSemanticModel(written);
        ThrowIfAny(ScriptRules.OfFile(model), written);
        ThrowIfAny(ErrorsOf(compilation.GetDiagnostics()), written);
        ThrowIfAny(ScriptRules.OfCode(model), written);

        using var assembly = new MemoryStream();
        using var lines = new MemoryStream();
        var result = compilation
            .ReplaceSyntaxTree(written, written.WithChangedText(CancellationChecks.AddTo(model)))
            .Emit(
                assembly,
                lines,
                options: new EmitOptions(debugInformationFormat: DebugInformationFormat.PortablePdb)
            );
        ThrowIfAny(ErrorsOf(result.Diagnostics), written);
        return [Convert.ToBase64String(assembly.ToArray()), Convert.ToBase64String(lines.ToArray())];
    }

    private static IEnumerable<(Location, string)> ErrorsOf(IEnumerable<Diagnostic> diagnostics) =>
        diagnostics
            .Where(each => each.Severity == DiagnosticSeverity.Error)
            .Select(error => (error.Location, $"{error.GetMessage()} ({error.Id})"));

    private static void ThrowIfAny(IEnumerable<(Location Where, string Message)> errors, SyntaxTree script)
    {
        string Render((Location Where, string Message) error)
        {
            var start = error.Where.GetLineSpan().StartLinePosition;
            return $"{script.FilePath}:{start.Line + 1}:{start.Character + 1}: {error.Message}";
        }

        var shown = errors.OrderBy(error => error.Where.SourceSpan.Start).Take(MostErrors).Select(Render).ToList();
        if (shown.Count > 0)
            throw new BadInputException(shown);
    }
}
