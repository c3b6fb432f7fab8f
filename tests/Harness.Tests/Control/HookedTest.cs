using Harness.Control.Experiments;
using Harness.Control.Running;
using Harness.Control.Scenarios;

namespace Harness.Tests.Control;

/// <summary>A plan with real hooks, which write what they do into a file.</summary>
public abstract class HookedTest : IDisposable
{
    internal Scratch Scratch { get; } = new();

    protected string ScenarioPath => Scratch["ab.yaml"];

    protected string Folder => Scratch["run"];

    protected string Records => Scratch["applied"];

    protected string[] Hooked => File.Exists(Scratch["hooks.log"]) ? File.ReadAllLines(Scratch["hooks.log"]) : [];

    protected Restoration Restoration => new(_ => { }, TimeProvider.System) { RecordFolder = Records };

    /// <summary>A run cannot get further than its hooks with it.</summary>
    protected static RunContext Context =>
        new(
            TimeProvider.System,
            default,
            _ => { },
            _ => throw new InvalidOperationException("A fault."),
            (_, _) => { }
        );

    public virtual void Dispose()
    {
        Scratch.Dispose();
        GC.SuppressFinalize(this);
    }

    protected Plan Plan(params string[] overrides)
    {
        Scratch.Write("hook.sh", "echo \"$1 $2\" | tee -a hooks.log; [ ! -e \"fail-$1\" ]");
        Scratch.Write(
            "ab.yaml",
            """
            target: { connector: local }
            controller: { listen: '127.0.0.1:0', identity: identity }
            workload: { steps: [think: 1s] }
            ramp: { sessions: 1, over: 1s }
            configurations: { a: , b: }
            experiment: { session_hosts: 0, settle: 0s, idle_cpu: 1, retries: 0 }
            hooks:
              apply: [sh, hook.sh, apply, '{configuration}']
              restore: [sh, hook.sh, restore, '{configuration}']
            """
        );
        return ScenarioFile.Load(ScenarioPath, overrides) with { RecordFolder = Records };
    }
}
