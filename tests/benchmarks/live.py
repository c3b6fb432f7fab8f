"""What an open live page costs the controller of 1,000 simulated sessions. Chromium opens and closes it in turn."""
import statistics
import subprocess
import time

from parts.measure import SCRATCH, cost, process, report
from parts.swarm import free_port, swarm_run

SESSIONS = 1000
TURNS = 3
SECONDS = 20
SETTLE_SECONDS = 4

port = free_port()
browser = [
    "chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
    "--remote-debugging-port=0", f"--user-data-dir={SCRATCH}/browser", f"http://127.0.0.1:{port}/"]


def bytes_to_page():
    sockets = subprocess.run(["ss", "-Htni", f"sport = :{port}"], capture_output=True, text=True, check=True).stdout
    return sum(int(word.split(":")[1]) for word in sockets.split() if word.startswith("bytes_sent:"))


closed, opened, sent = [], [], []
hold = TURNS * 2 * (SECONDS + SETTLE_SECONDS) + 5
ramp = f"{{ sessions: {SESSIONS}, over: 20s, hold: {hold}s }}"
with swarm_run(ramp, [f"controller.live=127.0.0.1:{port}"]) as (run, _):
    run.reach("hold")
    for _ in range(TURNS):
        time.sleep(SETTLE_SECONDS)
        closed.append(cost([run.process.pid], SECONDS)[0])
        with process(*browser, stderr=subprocess.DEVNULL):
            time.sleep(SETTLE_SECONDS)
            before = bytes_to_page()
            opened.append(cost([run.process.pid], SECONDS)[0])
            sent.append((bytes_to_page() - before) / SECONDS / 1000)
    summary = run.finish()

report(
    simulated=True, sessions=summary["sessions"]["logged_off"], closed_cpu_percent=closed, open_cpu_percent=opened,
    page_cpu_percent=statistics.mean(opened) - statistics.mean(closed), page_kb_per_second=statistics.mean(sent))
