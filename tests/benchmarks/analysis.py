"""Times `report` on simulated runs of 100,000 and a million responses. Each response has its probe's five parts and a step.

OTHER may name the vdi-harness of another build, which is then timed in turn with this one.
"""
import contextlib
import json
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import time

from parts.measure import HARNESS, SCRATCH, Run, report

PARTS, EACH, EVERY_MS = ["start", "open", "compress-fast", "compress-high", "compute"], 100, 120_000


def events(ready_ms, end_ms):
    at_ms = ready_ms + random.uniform(0, EVERY_MS)
    while at_ms < end_ms:
        ms = 700 * (1 + 4 * min(1, at_ms / end_ms) ** 4) * random.lognormvariate(0, 0.2)
        yield from ((at_ms, "probe-part", part, ms / len(PARTS)) for part in PARTS)
        yield from ((at_ms, "response", None, ms), (at_ms + 5000, "timer", "open-report", ms / 2))
        at_ms += EVERY_MS


def grow(folder, sessions):
    end_ms = 2 * EACH * EVERY_MS
    with contextlib.closing(sqlite3.connect(folder / "run.db")) as db, db:
        db.executescript("DELETE FROM sessions; DELETE FROM agents; DELETE FROM events; DELETE FROM imports")
        db.execute("UPDATE run SET json = json_set(json, '$.ramp_ms', 0, '$.hold_ms', ?1, '$.drain_ms', ?1, '$.end_ms', ?1) WHERE key = 'timeline'", [end_ms])
        for number in range(1, sessions + 1):
            due, host = end_ms * (number - 1) / sessions, f"host{number % 40}"
            db.execute("INSERT INTO sessions VALUES (?, ?, '', ?, ?, ?, ?, ?, ?, ?, 'logged-off', NULL)", [number, f"user{number}", due, due, host, due + 500, due + 8000, due + 9000, end_ms])
            db.execute("INSERT INTO agents VALUES (?, 'session', ?, ?, 0)", [number, number, host])
            db.executemany("INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, 'ok', NULL)", ((number, i, *event) for i, event in enumerate(events(due + 9000, end_ms))))


def time_report(harness, folder):
    start = time.monotonic()
    command = [harness, "report", folder, "--out", folder / "report.html"]
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=2).pid, 0)
    assert status == 0
    return time.monotonic() - start, usage.ru_maxrss / 1024


def measure(sessions):
    folder = shutil.copytree(seed.folder, SCRATCH / str(sessions))
    grow(folder, sessions)
    builds = {"other_": os.environ["OTHER"]} if "OTHER" in os.environ else {}
    builds[""] = HARNESS
    rounds = [{name: time_report(harness, folder) for name, harness in builds.items()} for _ in range(3)]
    figures = {f"{name}seconds": statistics.median(each[name][0] for each in rounds) for name in builds}
    figures |= {f"{name}peak_mb": max(each[name][1] for each in rounds) for name in builds}
    result = json.loads(subprocess.run([HARNESS, "analyze", folder, "--json"], capture_output=True, check=True).stdout)
    return {"responses": result["responses"], "capacity": result["capacity"]["sessions"], "page_mb": (folder / "report.html").stat().st_size / 1e6, **figures}


random.seed(1)
(SCRATCH / "seed.yaml").write_text("{ target: { connector: model }, model: { cores: 8 }, ramp: { sessions: 2, over: 5m }, limits: { silent_after: 5m } }")
seed = Run("seed", SCRATCH / "seed.yaml", [])
seed.finish()
report(simulated=True, tenth=measure(1010), **measure(10_100))
