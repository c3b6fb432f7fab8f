# yaml-language-server: $schema=scenario.schema.json
#
# A real comparison with a known loss, and with no server: local sessions on one CPU, without and with a
# "virus scanner" that adds 60% to their work. It stops by itself as soon as it has a verdict.
name: ab-dwell

test: dwell
# A dwell stays at the capacity; on a real host, allow minutes for each part. A quick ramp finds where to start.
dwell: { logons: 25s, settle: 12s, count: 45s }

repeats: auto
experiment: { within: 25m, margin: 0.05 }

target: { connector: local, cpus: 1 }
workload:
  steps:
    - think: { min: 600ms, max: 1800ms }
    - { name: recalculate, compute: 80 }

configurations:
  plain:
  scanner:
    workload:
      steps:
        - think: { min: 600ms, max: 1800ms }
        - { name: recalculate, compute: 80 }
        - { name: scan, compute: 48 }

probe: { scale: 0.04, every: 2s, timeout: 10s }
baseline: { probes: 15, warm_up: 2, pause: 200ms }

# No run logs on more sessions than this. The time applies only to that first quick ramp.
ramp: { sessions: 40, over: 2m }

limits:
  threshold: { factor: 5 }
  silent_after: 20s

# An agent learns at its next heartbeat that it must pause, so a short test needs frequent ones.
controller: { heartbeat: 1s }
timeouts: { logoff: 20s }
