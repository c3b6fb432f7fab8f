# yaml-language-server: $schema=scenario.schema.json
#
# A whole capacity test in under two minutes, with no server: each session is a real process on this
# machine, and all of them share one CPU. It shows the method. Its figures say nothing about a farm.
name: quickstart

target:
  connector: local
  cpus: 1

workload: workloads/small-office.yaml

# The standard probe takes about 700 ms and runs every 2 minutes. A short test needs a small, frequent one.
probe: { scale: 0.04, every: 2s, timeout: 10s }
baseline: { probes: 12, warm_up: 2, pause: 200ms }

# There are enough sessions for a fast CPU. The ramp stops by itself about 20% past saturation.
ramp: { sessions: 32, over: 96s, hold: 3s }

limits:
  # A response is too slow at 5 times the baseline. Unlike a time in ms, that suits fast and slow machines alike.
  threshold: { factor: 5 }
  silent_after: 15s

controller: { heartbeat: 1s }
timeouts: { logoff: 15s }

# A gate that fails makes the exit code 1:
# gates: { min_capacity: 5 }
