"""One controller stores what 10,000 simulated agents send for 5 minutes, each over a TLS connection of its own."""
import json
import os

from parts.measure import report
from parts.swarm import swarm_run

SESSIONS = int(os.environ.get("SESSIONS", 10_000))

with swarm_run(f"{{ sessions: {SESSIONS}, over: 100s, hold: 5m }}") as (run, swarm):
    summary = run.finish()
    swarm.terminate()
    sent = json.loads(swarm.stdout.read())

# The swarm gives every event of a kind and name a value of its own.
[(stored, distinct)] = run.query("SELECT count(*), count(DISTINCT agent || ' ' || kind || ' ' || ifnull(name, '') || ' ' || value) FROM events JOIN agents ON id = agent WHERE role = 'session'")
report(
    simulated=True, sessions=summary["sessions"]["logged_off"], **sent, lost=sent["events"] - distinct, doubled=stored - distinct,
    peak_mb=run.peak_mb, controller_cpu_percent=summary["controller_cpu_percent"], findings=[finding["id"] for finding in summary["findings"]])
