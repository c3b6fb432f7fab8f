# A farm of three personas at two sites: vdi-harness size --farm scenarios/farms/two-sites.yaml
# The capacities and prices are examples. measured.yaml takes its capacities from runs.
personas:
  task: { capacity: 230 }
  knowledge: { capacity: 150 }
  power: { capacity: 80 }

sites:
  east: { users: { task: 900, knowledge: 600, power: 100 } }
  west: { users: { task: 600, knowledge: 700, power: 100 } }

headroom: 0.2
spares: 1
pools: shared # or separate
failover: none # or site

host: { model: 2U two-socket, cores: 64, memory: 1024GB }
host_price: 18000
currency: EUR
years: 3
items:
  - { name: Hypervisor, per: core, price: 150, yearly: true }
  - { name: RDS CAL, per: user, price: 130 }
