# yaml-language-server: $schema=../../scenarios/workloads/workload.schema.json
#
# Each bad habit in turn, for Linux and for Wine. Steps named ...-fails must fail, and all others must pass.
name: bad-habits
dismiss: [What's new]
steps:
  - { name: splash, start: ['%BAD_APP%', splash, '1500'] }
  - close: '%BAD_APP%'
  - { name: hand-over, start: { command: ['%BAD_APP%', hand-over, '1500'], process: bad-app } }
  - close: '%BAD_APP%'

  - start: ['%BAD_APP%']
  - run: ['%BAD_APP%', tell, What's new]
  - think: 500ms
  - type: { text: one, per_minute: 2000 }
  - { name: after-listed-dialog, assert: { control: Edit, text: one } }

  - run: { command: ['%BAD_APP%', steal-focus], ready: in front, keep: true }
  - type: { text: ' two', per_minute: 2000 }
  - { name: after-stolen-focus, assert: { control: Edit, text: one two } }

  - run: ['%BAD_APP%', tell, Sign in]
  - think: 500ms
  - { name: first-run-dialog-fails, type: three }

  - start: ['%BAD_APP%']
  - run: ['%BAD_APP%', tell, hang]
  - { name: hang-fails, timeout: 3s, type: four }

  - start: ['%BAD_APP%']
  - run: ['%BAD_APP%', tell, crash]
  - { name: crash-fails, type: five }

  - { name: crash-at-start-fails, start: ['%BAD_APP%', crash] }

  - start: ['%BAD_APP%']
  - type: { text: six seven, per_minute: 2000 }
  - mouse: { do: drag, over: { control: Edit }, at: { x: 0.9, y: 0.02 }, to: { x: 0, y: 0.02 } }
  - type: { text: eight, per_minute: 2000 }
    until: { control: Edit, text: seven, gone: true }
  - { name: recovered, assert: { control: Edit, text: eight } }
