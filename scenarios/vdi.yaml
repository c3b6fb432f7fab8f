# yaml-language-server: $schema=scenario.schema.json
#
# A pool of single-user desktops, such as Windows 11, on one physical host.
# `vdi-harness check --no-logon` writes the agent's settings file and says where. Install the agent with it in
# the pool's golden image; `vdi-harness check` then tries a real session.
# To rehearse it on a simulated host first: vdi-harness run vdi.yaml --set "target={ connector: model }"
name: vdi

# A Citrix delivery group. For Horizon or a Remote Desktop broker, take the target that `init horizon` or `init rdsh` writes.
target:
  connector: citrix
  address: https://storefront.lab.example/Citrix/StoreWeb/
  resource: Windows 11

# How many desktops the pool has, all powered on and registered. Make it about 20% more than you expect the host to carry:
# when the pool runs out first, the capacity is only a lower bound.
desktops: 160

# Agents dial out to the controller, so the desktops must be able to reach this address.
controller:
  listen: 0.0.0.0:7443
  url: https://perf01.lab.example:7443

# How many physical servers carry the load.
physical_hosts: 1

# A desktop sees only its own share of the host. To record the host's CPU, memory, ballooning and swap, add:
# vsphere:
#   address: vcenter.lab.example
#   user: perf@vsphere.local
#   password: { env: VSPHERE_PASSWORD }
#   host: esx01.lab.example
#   vms: ['win11-*']

accounts:
  pattern: 'LAB\vdi{n:000}'
  password: { env: VDI_PASSWORD }

workload: workloads/windows-basic.yaml

# The ramp stops by itself about 20% past saturation.
ramp: { sessions: 160, over: 48m, hold: 5m }

# Only for the rehearsal. These are assumptions: put in your own host and desktop.
model:
  cores: 12
  vcpus: 2
  memory: { host: 512GB, vm: 2GB, user: 1.5GB }
