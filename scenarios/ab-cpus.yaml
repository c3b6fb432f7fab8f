# yaml-language-server: $schema=scenario.schema.json
#
# A real experiment with a known answer, in 10 to 14 minutes and with no server: local sessions on two
# CPUs against one. Where the two are whole cores, one CPU carries about half as many.
name: ab-cpus

# Six runs, in the order AB BA AB. The first configuration is the reference.
repeats: 3
configurations:
  two-cpus: { target: { cpus: 2 } }
  one-cpu: { target: { cpus: 1 } }

target: { connector: local }
workload: workloads/small-office.yaml

probe: { scale: 0.04, every: 2s, timeout: 10s }
baseline: { probes: 15, warm_up: 2, pause: 200ms }

# Starting an agent is load too, and weighs more on one CPU than on two. A launch every 5 s keeps that small.
# There are enough sessions for fast CPUs, and each ramp stops by itself past saturation.
ramp: { sessions: 72, over: 6m, hold: 5s }

limits:
  threshold: { factor: 5 }
  silent_after: 20s

# With two CPUs in all, the controller shares them with the sessions. Fewer heartbeats leave them more.
controller: { heartbeat: 2s }
timeouts: { logoff: 20s }

# For the first page of the report. These are example figures.
sizing: { users: 100, spares: 1, host_price: 500, max_cpu: 1 }

# To change real hosts between configurations:
# hooks:
#   apply: [./switch.sh, '{configuration}']
#   reset: { command: [./reboot.sh], timeout: 20m }
#   verify: [./check.sh, '{configuration}']
#   restore: [./switch.sh, original]
