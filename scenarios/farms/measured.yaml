# A farm whose personas come from runs. From the folder above scenarios:
#   vdi-harness run scenarios/personas.yaml --out runs/personas
#   vdi-harness report --farm scenarios/farms/measured.yaml --brand scenarios/farms/brand.yaml --out farm.pdf
# The runs are simulated, and the prices are examples.
personas:
  task: { from: ../../runs/personas, configuration: task, vm: { memory: 64GB } }
  knowledge: { from: ../../runs/personas, configuration: knowledge, vm: { memory: 64GB } }
  power: { from: ../../runs/personas, configuration: power, vm: { memory: 64GB }, growth: 20% }

sites:
  east: { users: { task: 900, knowledge: 600, power: 100 } }
  west: { users: { task: 600, knowledge: 700, power: 100 } }

concurrency: 90%
headroom: 20%
spares: 1
failover: site
during_failover: { headroom: 10%, spares: 0 }
reconnect_window: 15m

host: { model: 1U one-socket, cores: 24, memory: 512GB }
host_price: 12000
currency: EUR
years: 3
items:
  - { name: Hypervisor, per: core, price: 150, yearly: true }
  - { name: Host support, per: host, price: 900, yearly: true }
  - { name: RDS CAL, per: user, price: 130 }
  - { name: Rack and switches, per: site, price: 25000 }
