using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;
using Microsoft.CodeAnalysis.Text;

namespace Harness.Control.Scripts;

/// <summary>
/// Puts a check into each loop, jump and method of a script. A script that ran on past its timeout would take a CPU for
/// the rest of the run, and spoil the figures. No line is added, so that line numbers stay true.
/// </summary>
internal static class CancellationChecks
{
    private const string Check = " global::Harness.Scripting.ScriptRuntime.Check(); ";

    public static SourceText AddTo(SemanticModel model)
    {
        var changes = model.SyntaxTree.GetRoot().DescendantNodes().SelectMany(node => ChangesFor(node, model));
        return model
            .SyntaxTree.GetText()
            .WithChanges(changes.OrderBy(change => change.Span.Start).ThenBy(change => change.Span.End));
    }

    private static TextChange[] ChangesFor(SyntaxNode node, SemanticModel model) =>
        node switch
        {
            WhileStatementSyntax loop => Before(loop.Statement),
            DoStatementSyntax loop => Before(loop.Statement),
            ForStatementSyntax loop => Before(loop.Statement),
            CommonForEachStatementSyntax loop => Before(loop.Statement),
            GotoStatementSyntax jump => Before(jump),
            BlockSyntax { Parent: BaseMethodDeclarationSyntax or AccessorDeclarationSyntax } body => Before(body),
            BlockSyntax { Parent: LocalFunctionStatementSyntax or AnonymousFunctionExpressionSyntax } body => Before(
                body
            ),
            ArrowExpressionClauseSyntax arrow => AsBlock(arrow, model),
            LambdaExpressionSyntax { ExpressionBody: { } body } lambda when !IsExpressionTree(lambda, model) => AsBlock(
                lambda,
                body,
                model
            ),
            _ => [],
        };

    private static TextChange[] Before(StatementSyntax statement) =>
        statement is BlockSyntax block
            ? [Insert(block.OpenBraceToken.Span.End, Check)]
            : [Insert(statement.SpanStart, "{" + Check), Insert(statement.Span.End, " }")];

    /// <summary>Turns <c>=> value;</c> into a block.</summary>
    private static TextChange[] AsBlock(ArrowExpressionClauseSyntax arrow, SemanticModel model)
    {
        var member = arrow.Parent!;
        var keyword = ReturnKeywordFor(arrow.Expression, model.GetDeclaredSymbol(member) as IMethodSymbol);
        var isProperty = member is BasePropertyDeclarationSyntax;
        return
        [
            new(arrow.ArrowToken.Span, (isProperty ? "{ get {" : "{") + Check + keyword),
            new(member.GetLastToken().Span, isProperty ? "; } }" : "; }"),
        ];
    }

    private static TextChange[] AsBlock(LambdaExpressionSyntax lambda, ExpressionSyntax body, SemanticModel model)
    {
        var keyword = ReturnKeywordFor(body, model.GetSymbolInfo(lambda).Symbol as IMethodSymbol);
        return [Insert(body.SpanStart, "{" + Check + keyword), Insert(body.Span.End, "; }")];
    }

    /// <param name="method">Null for a property.</param>
    private static string ReturnKeywordFor(ExpressionSyntax body, IMethodSymbol? method)
    {
        var givesNothing =
            method is { ReturnsVoid: true } or { IsAsync: true, ReturnType: INamedTypeSymbol { IsGenericType: false } };
        return givesNothing || body is ThrowExpressionSyntax ? "" : "return ";
    }

    /// <summary>An expression tree is not run, and can hold no block.</summary>
    private static bool IsExpressionTree(LambdaExpressionSyntax lambda, SemanticModel model) =>
        lambda
            .AncestorsAndSelf()
            .OfType<LambdaExpressionSyntax>()
            .Any(each => model.GetTypeInfo(each).ConvertedType?.Name == "Expression");

    private static TextChange Insert(int at, string text) => new(new TextSpan(at, 0), text);
}
