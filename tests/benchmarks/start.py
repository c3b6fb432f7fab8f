"""The CPU that a packaged agent uses until its workload is ready, beside the agent of release 0.1.0. Linux only.

BEFORE and AFTER may name the folders of two agents that are already unpacked. Otherwise both are published.
"""
import contextlib
import os
import pathlib
import statistics
import subprocess
import sys
import time

from parts.measure import SCRATCH, Run, cpu_seconds, process, report

RELEASE = "504ffd0"
STARTS, OPENS = 15, 100
AGENT = "vdi-harness-agent"
USERS, AGENT_SETTINGS = SCRATCH / "users", SCRATCH / "agent-settings.json"
SETTINGS = [
    f"target={{ connector: command, detaches: true, client: [sh, -c, 'echo $0 >>{USERS}', '{{user}}'] }}",
    f"controller.agent_settings={AGENT_SETTINGS}",
    "controller.listen=127.0.0.1:0",
    "controller.heartbeat=1m",
    f"ramp={{ sessions: {2 * STARTS}, over: 1s, hold: 5m, stop_early: false }}",
    "limits.silent_after=5m",
    "timeouts.session_start=5m",
    "timeouts.shell=0s",
    "timeouts.logoff=1s",
    "probe.every=1h",
    # The agent reads and prepares every step, but does none while it is measured.
    """workload={ steps: [think: 1h, write: { file: a.txt, size: 4MB }, copy: { from: a.txt, to: b.txt }, read: b.txt,
        compress: { size: 1MB }, compute: 10, run: { command: [echo, ready], ready: ready }] }""",
]


def publish_release():
    """As that commit's tools/publish.sh does, but without the controller."""
    source, folder = SCRATCH / "release-source", SCRATCH / "release"
    source.mkdir()
    archive = subprocess.run(["git", "archive", RELEASE], check=True, capture_output=True).stdout
    subprocess.run(["tar", "-x", "-C", source], input=archive, check=True)
    options = ["--configuration", "Release", "--runtime", "linux-x64", "--self-contained", "--output", folder]
    quickly = ["--disable-build-servers", "-p:RunAnalyzers=false", "-p:DebugType=none"]
    command = ["dotnet", "publish", source / "src/Harness.Agent", *options, *quickly]
    subprocess.run(command, check=True, stdout=sys.stderr)
    return folder


def publish_checkout():
    packages = SCRATCH / "packages"
    subprocess.run(["tools/publish.sh", packages], check=True, stdout=sys.stderr)
    [package] = packages.glob("vdi-harness-agent-[0-9]*-linux-x64.zip")
    subprocess.run(["unzip", "-q", package, "-d", SCRATCH], check=True)
    return SCRATCH / "vdi-harness-agent/agent"


def wait_until(condition, what):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            sys.exit(f"Waited 60 s for {what}.")
        time.sleep(0.1)


def expected_users():
    return USERS.read_text().split() if USERS.exists() else []


def ready_sessions(run):
    [(count,)] = run.query("SELECT count(*) FROM events WHERE kind = 'ready'")
    return count


def cpu_to_start(run, agents, program):
    """Until the controller has stored that the workload is ready. The agent stays, or the run would lose a session."""
    wait_until(expected_users, "the controller to launch a session")
    earlier = ready_sessions(run)
    wait_until(lambda: len(expected_users()) > earlier, "the controller to launch another session")
    command = [program, "--user", expected_users()[earlier], "--settings", AGENT_SETTINGS]
    agent = agents.enter_context(process(*command, env={**os.environ, "TMPDIR": str(SCRATCH)}))
    wait_until(lambda: ready_sessions(run) > earlier, f"{program} to be ready")
    # Reading the controller's receipt belongs to the start.
    time.sleep(0.5)
    return cpu_seconds([agent.pid])


def cpu_to_open(program):
    """The probe starts the agent as its application, and that work must stay the same."""
    opener = subprocess.Popen([program, "open", __file__])
    _, status, usage = os.wait4(opener.pid, 0)
    if status != 0:
        sys.exit(f"{program} did not open a file.")
    return usage.ru_utime + usage.ru_stime


def in_turns(programs, times, measure):
    """Gives the median for each program. Taking turns spreads the machine's changes of speed over both."""
    rounds = [[measure(program) for program in programs] for _ in range(times)]
    return [statistics.median(figures) for figures in zip(*rounds)]


folders = [os.environ.get("BEFORE") or publish_release(), os.environ.get("AFTER") or publish_checkout()]
programs = [pathlib.Path(folder, AGENT) for folder in folders]
run = Run("start", "tests/benchmarks/parts/agent.yaml", SETTINGS)
with contextlib.ExitStack() as agents:
    agents.callback(run.process.wait)
    agents.callback(run.process.terminate)
    before, after = in_turns(programs, STARTS, lambda program: cpu_to_start(run, agents, program))
open_before, open_after = in_turns(programs, OPENS, cpu_to_open)

report(
    starts=STARTS,
    release_cpu_s=before,
    cpu_s=after,
    ratio=after / before,
    release_open_cpu_ms=1000 * open_before,
    open_cpu_ms=1000 * open_after,
)
