"""scenarios/xrdp-office.yaml to saturation, three times in a row on one lab. Needs root. Fails when a run misses a mark."""
import sys
import time

from parts.measure import Run, lab, report

MARKS = {
    "is valid": lambda run: run["valid"],
    "saturates within 15 minutes": lambda run: run["reached"] and run["minutes"] <= 15,
    "has a capacity of 4 or more": lambda run: run["capacity"] >= 4,
    "has under 2% failed steps up to the capacity": lambda run: run["failed_steps"] < 0.02 * run["steps"],
    "gets over 0.2 frames a second": lambda run: run["frames_per_second"] > 0.2,
    "logs every session off": lambda run: run["logged_off"] == run["launched"],
}


def ramp(name):
    began = time.monotonic()
    run = Run(name, "scenarios/xrdp-office.yaml", [])
    summary = run.finish()
    capacity = summary["capacity"]["sessions"] or 0
    # The load has passed the capacity once the next session is ready.
    past_capacity = f"coalesce((SELECT ready_ms FROM sessions WHERE ready_ms ORDER BY ready_ms LIMIT 1 OFFSET {int(capacity)}), 1e18)"
    [(steps, failed)] = run.query(f"SELECT count(*), total(outcome != 'ok') FROM events WHERE kind IN ('step', 'timer') AND at_ms < {past_capacity}")
    return {
        "minutes": (time.monotonic() - began) / 60,
        "valid": summary["valid"],
        "reached": summary["capacity"]["reached"],
        "capacity": capacity,
        "baseline_ms": summary["baseline_ms"],
        "steps": steps,
        "failed_steps": failed,
        "frames_per_second": summary["launchers"][0]["frames_per_second"],
        "launched": summary["sessions"]["launched"],
        "logged_off": summary["sessions"]["logged_off"],
        "user_memory_mb": summary["per_user"]["memory_mb"]["mean"],
        "user_cpu_percent": summary["per_user"]["cpu_percent"],
        "agent_memory_mb": summary["agent"]["memory_mb"],
        "findings": [finding["id"] for finding in summary["findings"]],
    }


with lab(20, desktop=True):
    runs = [ramp(f"run-{number}") for number in (1, 2, 3)]
missed = [mark for mark, is_met in MARKS.items() if not all(map(is_met, runs))]
report(runs=runs, missed=missed)
sys.exit(1 if missed else 0)
