using Harness.Scripting;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

namespace Harness.Control.Scripts;

/// <summary>What a script must have, and what it may not do because a fault there would end the whole agent.</summary>
internal static class ScriptRules
{
    private const string Shape =
        "a script is one class like this: class MyScript : Script { public override void Run() { ... } }";
    private const string UseTasks =
        "an exception on such a thread would end the session. Use Task.Run, and wait for the task.";

    public static IEnumerable<(Location, string)> OfFile(SemanticModel model)
    {
        var root = model.SyntaxTree.GetRoot();
        var classes = root.DescendantNodes()
            .OfType<ClassDeclarationSyntax>()
            .Select(each => model.GetDeclaredSymbol(each)!);
        var scripts = classes
            .Where(each => !each.IsAbstract && IsScript(each.BaseType))
            .Distinct<INamedTypeSymbol>(SymbolEqualityComparer.Default)
            .ToList();
        if (scripts is not [var script])
        {
            var where = scripts.Count > 1 ? scripts[1].Locations[0] : root.GetLocation();
            return [(where, Shape)];
        }

        var hasPlainConstructor = script.InstanceConstructors.Any(constructor => constructor.Parameters.IsEmpty);
        if (script.IsGenericType || !hasPlainConstructor)
            return [(script.Locations[0], "a script's class takes no parameters.")];
        return [];
    }

    public static IEnumerable<(Location, string)> OfCode(SemanticModel model)
    {
        foreach (var node in model.SyntaxTree.GetRoot().DescendantNodes())
        {
            var isCall = node is InvocationExpressionSyntax or BaseObjectCreationExpressionSyntax;
            if (WhyForbidden(MethodAt(node, model), isCall) is { } why)
                yield return (node.GetLocation(), why);
        }
    }

    private static bool IsScript(INamedTypeSymbol? type) =>
        type is not null && (type.ToString() == typeof(Script).FullName || IsScript(type.BaseType));

    private static IMethodSymbol? MethodAt(SyntaxNode node, SemanticModel model) =>
        node switch
        {
            MethodDeclarationSyntax or LocalFunctionStatementSyntax => model.GetDeclaredSymbol(node) as IMethodSymbol,
            InvocationExpressionSyntax or BaseObjectCreationExpressionSyntax or AnonymousFunctionExpressionSyntax =>
                model.GetSymbolInfo(node).Symbol as IMethodSymbol,
            _ => null,
        };

    private static string? WhyForbidden(IMethodSymbol? method, bool isCall)
    {
        if (!isCall)
            return method is { IsAsync: true, ReturnsVoid: true }
                ? "nothing can wait for async code that returns void. Return a Task, and wait for it."
                : null;
        return $"{method?.ContainingType}.{method?.Name}" switch
        {
            "System.Environment.Exit" or "System.Environment.FailFast" =>
                "this would end the session. Use return, or Fail(message).",
            "System.Threading.Thread..ctor" or "System.Threading.Timer..ctor" => UseTasks,
            "System.Threading.ThreadPool.QueueUserWorkItem" => UseTasks,
            _ => null,
        };
    }
}
