# yaml-language-server: $schema=scenario.schema.json
#
# Office workers on real desktops over RDP, in the lab that `tools/lab.sh up --desktop` starts on one CPU.
# Run it as root, who alone can read the lab's password.
name: xrdp-office

target:
  connector: rdp
  address: 127.0.0.1:33891
  # The lab makes a new certificate each time, and loopback has nobody in the middle.
  certificate: ignore
  resolution: 1280x800
  # xrdp encodes with RemoteFX only for a client on a LAN.
  options: [/network:lan, /rfx]

controller:
  listen: 127.0.0.1:0
  agent_settings: /var/lib/vdi-harness-lab/settings/agent-settings.json
  heartbeat: 2s
  patience: 30s

physical_hosts: 1

accounts:
  pattern: 'vdilab{n:000}'
  password: { file: /var/lib/vdi-harness-lab/password }

workload: workloads/linux-office.yaml

# The probe is small and frequent, so that a few sessions and a few minutes give enough responses.
probe: { scale: 0.1, every: 12s }
baseline: { probes: 15, warm_up: 3, pause: 300ms }
ramp: { sessions: 18, over: 13m, hold: 20s }

limits:
  threshold: { factor: 5 }
