using Harness.Agent;
using Harness.Agent.Editing;
using Harness.Workloads;

// The probe starts this program as its application and its editor, so those paths load nothing else.
return args switch
{
    [AgentProgram.OpenMode, var document] => File.ReadAllText(document).Length > 0 ? 0 : 1,
    [AgentProgram.OpenMode] => 0,
    [AgentProgram.EditorMode, var folder] => Editor.Run(folder),
    _ => AgentCommand.Run(args),
};
