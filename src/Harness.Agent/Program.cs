using Harness.Agent;

// The probe starts this program as its application, so that path loads nothing else.
return args is [SessionMode.ProbeApplication, var document]
    ? File.ReadAllText(document).Length > 0
        ? 0
        : 1
    : args is [SessionMode.ProbeApplication]
        ? 0
        : AgentCommand.Run(args);
