"""Ten real RDP sessions work for an hour, or for MINUTES. Gives the memory of each kind of our processes. Needs root."""
import collections
import os
import pathlib
import statistics
import sys
import time

from parts.measure import HARNESS, Run, lab, report

SESSIONS = 10
MINUTES = int(os.environ.get("MINUTES", 60))
QUARTERS = 4
SECONDS_APART = 15


def kind_of(words, pid, controller):
    if pid == controller:
        return "controller"
    if words[0] == HARNESS and "rdp-worker" in words:
        return "rdp_worker"
    if not any(word.endswith(("vdi-harness-agent", "vdi-harness-agent.dll")) for word in words[:2]):
        return None
    return "monitor" if "monitor" in words else "agent"


def private_mb(controller):
    """The median of each kind. Shared libraries are left out, since they do not grow."""
    found = collections.defaultdict(list)
    for process in pathlib.Path("/proc").glob("[0-9]*"):
        try:
            words = (process / "cmdline").read_text().split("\0")
            status = (process / "status").read_text().split()
        except OSError:
            continue
        kind = kind_of(words, int(process.name), controller)
        if kind and "RssAnon:" in status:
            found[kind].append(int(status[status.index("RssAnon:") + 1]) / 1024)
    return {kind: statistics.median(sizes) for kind, sizes in found.items()}


with lab(SESSIONS, painter="60 30 1.5", cpus=f"0-{os.cpu_count() - 1}"):
    settings = [
        "test=steady", f"ramp={{ sessions: {SESSIONS}, over: 30s, hold: {MINUTES}m }}", "controller.patience=2m",
        "workload={ steps: [{ name: work, run: [sleep, 0] }, think: 2s] }", "probe.every=20s",
        "limits={ threshold: { absolute: 1m }, silent_after: 2m }"]
    run = Run("run", "scenarios/xrdp-lab.yaml", settings)
    run.reach("hold")
    readings = []
    for _ in range(MINUTES * 60 // SECONDS_APART - 1):
        if run.has_reached("drain"):
            sys.exit(f"The run ended before its {MINUTES} minutes were over.\n{run.log.read_text()}")
        readings.append(private_mb(run.process.pid))
        time.sleep(SECONDS_APART)
    summary = run.finish()

size = len(readings) // QUARTERS
quarters = [readings[start:start + size] for start in range(0, QUARTERS * size, size)]
memory = {kind: [statistics.median(each[kind] for each in quarter) for quarter in quarters] for kind in readings[0]}
[(events, expected)] = run.query("SELECT sum(n), sum(last + 1) FROM (SELECT count(*) n, max(sequence) last FROM events GROUP BY agent)")
report(
    minutes=MINUTES, sessions=summary["sessions"]["logged_off"], mb_by_quarter=memory, events=events, lost=expected - events,
    disk_mb=(run.folder / "run.db").stat().st_size / 2**20)
