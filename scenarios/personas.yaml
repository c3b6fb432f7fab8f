# yaml-language-server: $schema=scenario.schema.json
#
# Three kinds of user on a simulated host, for farms/measured.yaml. It needs no server, and takes under a minute.
# Its figures come from a model, so do not size from them. On a real host, give each configuration its own workload.
name: personas

target: { connector: model }
model: { cores: 24, vms: 6, vcpus: 8, boot_spread: 0.01 }
vsphere: { scheduler: scav2 }

repeats: 3
configurations:
  task: { model: { work: 3.5s } }
  knowledge: { model: { work: 6s }, ramp: { sessions: 220 } }
  power: { model: { work: 14s }, ramp: { sessions: 130 } }

ramp: { sessions: 320, over: 48m, hold: 0s }
