"""One launcher holds 1,000 RDP sessions, or SESSIONS, for 5 minutes.

The lab would need 56 GB for them, so the server is parts/tile-server.c, and the agents are simulated.
"""
import contextlib
import os
import resource
import subprocess
import time

from parts.measure import IDLE, SCRATCH, Run, cost, process, report
from parts.swarm import build_swarm, free_port

SESSIONS = int(os.environ.get("SESSIONS", 1000))
HOLD_SECONDS = int(os.environ.get("HOLD_SECONDS", 300))
LOGONS_A_SECOND = 6
AGENT_SETTINGS = SCRATCH / "agent-settings.json"


@contextlib.contextmanager
def tile_server():
    """Gives its address."""
    program, certificate, key = SCRATCH / "tile-server", SCRATCH / "cert.pem", SCRATCH / "key.pem"
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "freerdp3", "winpr3"], text=True).split()
    subprocess.run(["gcc", "-O2", "-o", program, "tests/benchmarks/parts/tile-server.c", *flags], check=True)
    request = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=localhost"]
    subprocess.run([*request, "-keyout", key, "-out", certificate], check=True, stderr=subprocess.DEVNULL)
    # Each connection takes several file descriptors.
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    port = free_port()
    with process(program, str(port), certificate, key, stdout=2, env=os.environ | {"WLOG_LEVEL": "FATAL"}):
        time.sleep(1)
        yield f"127.0.0.1:{port}"


def write_scenario(address):
    scenario = SCRATCH / "sessions.yaml"
    (SCRATCH / "password").write_text("not-checked")
    scenario.write_text(f"""
target: {{ connector: rdp, address: '{address}', certificate: ignore, resolution: 1024x768, options: [/rfx] }}
controller: {{ listen: '127.0.0.1:0', agent_settings: '{AGENT_SETTINGS}' }}
accounts: {{ pattern: 'user{{n}}', password: {{ file: '{SCRATCH}/password' }} }}
ramp: {{ sessions: {SESSIONS}, over: {SESSIONS // LOGONS_A_SECOND}s, hold: {HOLD_SECONDS}s }}
timeouts: {{ logoff: 20s }}
""")
    return scenario


def start_agents(run, swarm):
    """Each when its session has connected, as a logon script would."""
    started = set()
    while not run.has_reached("hold"):
        connected = {user for (user,) in run.query("SELECT user FROM sessions WHERE connected_ms IS NOT NULL")}
        for user in connected - started:
            print(user, file=swarm.stdin, flush=True)
        started |= connected
        time.sleep(0.5)


program = build_swarm()
with tile_server() as address:
    run = Run("run", write_scenario(address), IDLE)
    run.reach("baseline")
    with process(program, "--settings", AGENT_SETTINGS, stdin=subprocess.PIPE, stdout=2, text=True) as swarm:
        start_agents(run, swarm)
        cpu, memory = cost(run.children("rdp-worker"), 0.8 * HOLD_SECONDS)
        summary = run.finish()

# Each session gives its count of frames every 30 s.
[(slowest, mean, counted, held)] = run.query("""
    WITH phases AS (SELECT json ->> 'hold_ms' AS hold, json ->> 'drain_ms' AS drain FROM run WHERE key = 'timeline'),
    rates AS (
        SELECT agent, at_ms, 1000 * (value - lag(value) OVER agents) / (at_ms - lag(at_ms) OVER agents) AS rate
        FROM events WHERE name = 'client.frames' WINDOW agents AS (PARTITION BY agent ORDER BY at_ms))
    SELECT min(rate), avg(rate), count(DISTINCT agent), (drain - hold) / 1000
    FROM rates, phases WHERE at_ms BETWEEN hold AND drain""")
report(
    simulated_agents=True, sessions=counted, held_s=held, dropped=SESSIONS - summary["sessions"]["logged_off"],
    least_frames_per_second=slowest, frames_per_second=mean, workers_cpu_percent=cpu, workers_memory_mb=memory,
    findings=[finding["id"] for finding in summary["findings"]])
