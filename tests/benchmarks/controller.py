"""One controller stores what 10,000 simulated agents send for 5 minutes, each over a TLS connection of its own."""
import json
import os
import statistics
import time

from parts.measure import report, resident_mb
from parts.swarm import swarm_run

SESSIONS = int(os.environ.get("SESSIONS", 10_000))
RAMP_SECONDS = max(100, SESSIONS // 100)
HOLD_SECONDS = int(os.environ.get("HOLD_SECONDS", 3 * RAMP_SECONDS))
LOOK_SECONDS = 10


def look(run):
    """The controller's median memory over some seconds, and then the events that it has stored."""
    readings = []
    for _ in range(LOOK_SECONDS):
        readings.append(resident_mb(run.process.pid))
        time.sleep(1)
    [(events,)] = run.query("SELECT total((SELECT max(sequence) + 1 FROM events WHERE agent = id)) FROM agents")
    return statistics.median(readings), events


with swarm_run(f"{{ sessions: {SESSIONS}, over: {RAMP_SECONDS}s, hold: {HOLD_SECONDS}s }}") as (run, swarm):
    run.reach("hold")
    hold_began = time.monotonic()
    early_mb, early_events = look(run)
    time.sleep(hold_began + HOLD_SECONDS - 2 * LOOK_SECONDS - time.monotonic())
    late_mb, late_events = look(run)
    summary = run.finish()
    swarm.terminate()
    sent = json.loads(swarm.stdout.read())

# The swarm gives every event of a kind and name a value of its own.
[(stored, distinct)] = run.query("SELECT count(*), count(DISTINCT agent || ' ' || kind || ' ' || ifnull(name, '') || ' ' || value) FROM events JOIN agents ON id = agent WHERE role = 'session'")
report(
    simulated=True, sessions=summary["sessions"]["logged_off"], **sent, lost=sent["events"] - distinct, doubled=stored - distinct,
    early_mb=early_mb, late_mb=late_mb, growth_ratio=late_mb / early_mb, events_ratio=late_events / early_events,
    bytes_per_event=(run.folder / "run.db").stat().st_size / stored,
    peak_mb=run.peak_mb, controller_cpu_percent=summary["controller_cpu_percent"], findings=[finding["id"] for finding in summary["findings"]])
