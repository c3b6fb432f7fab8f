"""A run whose sessions are simulated agents, each with a TLS connection of its own."""
import contextlib
import socket
import subprocess
import time

from parts.measure import SCRATCH, Run, process


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def build_swarm():
    """Gives its program."""
    build = ["dotnet", "build", "tests/Harness.Swarm", "--configuration", "Release", "--verbosity", "quiet"]
    subprocess.run([*build, "--disable-build-servers"], check=True, stdout=2)
    return "tests/Harness.Swarm/bin/Release/net8.0/Harness.Swarm"


@contextlib.contextmanager
def swarm_run(ramp, settings=()):
    """Gives the run, and the swarm's process, which prints what it sent when it is ended."""
    program = build_swarm()
    port = free_port()
    server = f"nats://127.0.0.1:{port}"
    scenario = SCRATCH / "swarm.yaml"
    scenario.write_text(f"""
target: {{ connector: command, client: [swarm] }}
launchers: {{ server: '{server}' }}
controller: {{ listen: '127.0.0.1:0' }}
baseline: {{ probes: 0 }}
ramp: {ramp}
workload: {{ steps: [think: 5s] }}
""")

    with process("nats-server", "--addr", "127.0.0.1", "--port", str(port), stderr=subprocess.DEVNULL):
        time.sleep(1)
        with process(program, server, stdout=subprocess.PIPE) as swarm:
            yield Run("run", scenario, settings), swarm
