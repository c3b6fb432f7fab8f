# yaml-language-server: $schema=scenario.schema.json
#
# A rehearsal of one night on a simulated host: does a change cost capacity? It needs no server, and takes seconds.
# Its figures come from a model, so do not size from them. `vdi-harness plan` says how small a loss it can find.
name: one-night

target: { connector: model }

# Each boot is a little faster or slower than the last, and a reset between two runs takes 27 minutes.
model: { cores: 10, vms: 2, vcpus: 10, boot_spread: 0.015, reset: 27m }

# A dwell stays at the capacity. A quick ramp finds where to start. No run logs on more than ramp.sessions.
test: dwell
ramp: { sessions: 200 }

# Rounds go on until there is a verdict, or until another does not fit into the night.
repeats: auto
experiment: { within: 12h, margin: 0.03 }

configurations:
  before:
  after: { model: { speed: 0.95 } }

# For the first page of the report. These are example figures.
sizing: { users: 3000, spares: 1, host_price: 20000 }
