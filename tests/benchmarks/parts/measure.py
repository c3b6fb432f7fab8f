"""What the benchmarks of scale share: the lab, a run, and the kernel's figures for processes. Linux only."""
import contextlib
import ctypes
import json
import os
import pathlib
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time

HARNESS, SCRATCH = os.environ["HARNESS"], pathlib.Path(os.environ["SCRATCH"])
IDLE = ["baseline.probes=0", "workload={ steps: [think: 1m] }", "limits={ threshold: { absolute: 1m } }", "probe.every=2m", "controller.heartbeat=5s", "controller.patience=1m"]


@contextlib.contextmanager
def lab(accounts, painter=None, cpus=None, desktop=False):
    """Needs root. The painter's arguments are its width, height and frames a second."""
    with tempfile.TemporaryDirectory() as public:
        os.chmod(public, 0o755)
        subprocess.run(["gcc", "-O2", "-o", f"{public}/painter", "tests/benchmarks/parts/painter.c", "-lX11"], check=True)
        options = (["--beside", f"{public}/painter {painter}"] if painter else []) + (["--cpus", cpus] if cpus else [])
        options += ["--desktop"] if desktop else []
        subprocess.run(["tools/lab.sh", "up", "--accounts", str(accounts), "--agent", os.path.dirname(HARNESS), *options], check=True, stdout=sys.stderr)
        try:
            yield
        finally:
            subprocess.run(["tools/lab.sh", "down"], check=True)


@contextlib.contextmanager
def process(*command, **options):
    with subprocess.Popen(command, **options) as started:
        try:
            yield started
        finally:
            started.send_signal(signal.SIGTERM)


class Run:
    def __init__(self, name, scenario, settings, before=()):
        self.folder, self.log = SCRATCH / name, SCRATCH / f"{name}.log"
        overrides = [word for setting in [f"controller.identity={SCRATCH}/identity", *settings] for word in ("--set", setting)]
        self.process = subprocess.Popen([*before, HARNESS, "run", scenario, "--out", self.folder, *overrides], stdout=sys.stderr, stderr=self.log.open("w"))

    def has_reached(self, phase):
        if f" {phase} " in self.log.read_text():
            return True
        if self.process.poll() is not None:
            sys.exit(self.log.read_text())
        return False

    def reach(self, phase):
        while not self.has_reached(phase):
            time.sleep(0.5)

    def children(self, *names):
        found = subprocess.run(["pgrep", "-P", str(self.process.pid), "-f", "|".join(names)], capture_output=True, text=True)
        return [int(pid) for pid in found.stdout.split()]

    def finish(self):
        """Gives the run's summary, and keeps the controller's peak memory."""
        _, status, usage = os.wait4(self.process.pid, 0)
        self.peak_mb, self.cpu_s = usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime
        if status != 0:
            sys.exit(self.log.read_text())
        return json.loads((self.folder / "summary.json").read_text())

    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self.folder / "run.db")) as db:
            return db.execute(sql).fetchall()


def cpu_seconds(pids):
    """From each process's CPU clock, which is exact for brief wakes, and keeps the time of threads that have ended."""
    total = 0
    for pid in pids:
        clock = ctypes.c_int()
        if ctypes.CDLL(None).clock_getcpuclockid(pid, ctypes.byref(clock)) != 0:
            raise ProcessLookupError(pid)
        total += time.clock_gettime(clock.value)
    return total


def resident_mb(pid):
    pages = int(pathlib.Path(f"/proc/{pid}/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def cost(pids, seconds):
    """Percent of one core over that time, and the proportional set size in MB at its end."""
    before = cpu_seconds(pids)
    time.sleep(seconds)
    pss = sum(int(line.split()[1]) for pid in pids for line in open(f"/proc/{pid}/smaps_rollup") if line.startswith("Pss:"))
    return 100 * (cpu_seconds(pids) - before) / seconds, pss / 1024


def report(**figures):
    print(json.dumps(json.loads(json.dumps(figures), parse_float=lambda number: round(float(number), 3))))
