# yaml-language-server: $schema=workload.schema.json
#
# A light user of Word and Edge.
# Word and Edge stay open, as a user's do, since that is what fills a host's memory.
# It goes by windows, keys and the mouse alone, so either driver runs it.
# Try it on a session host first: vdi-harness try FILE
name: task-worker
# Office's sign-in and what's-new windows, which can come up despite Disable-FirstRunDialogs.ps1.
dismiss: [class: NUIDialog]
setup:
  - document: { file: report.docx, pages: 3 }
steps:
  - name: word-start
    start: { command: [winword, /q, '{folder}\report.docx'], class: OpusApp, window: report, keep: true }
  - think: { min: 4s, max: 10s }
  - mouse: { do: wheel, notches: 10 }
  - keys: pagedown
  - think: { min: 8s, max: 16s }
  - type: "Thank you for the figures, which I have now checked against the plan.\n"
  - think: { min: 5s, max: 12s }
  - mouse: { do: double-click, at: { x: 0.5, y: 0.5 } }
  - think: { min: 1s, max: 3s }
  - mouse: { do: right-click, at: { x: 0.5, y: 0.5 } }
  - think: { min: 1s, max: 3s }
  - keys: esc end
  - name: word-save-dialog
    dialog: f12
  - think: { min: 2s, max: 4s }
  - keys: esc
    until: { class: '#32770', gone: true }
  - keys: shift+f12
  - think: { min: 5s, max: 15s }
  - name: edge-start
    entry: true
    start:
      command:
        - msedge
        - '--user-data-dir={folder}\edge'
        - --no-first-run
        - --hide-crash-restore-bubble
        - '--ignore-certificate-errors-spki-list={intranet_key}'
        - '{intranet}/news'
      window: 'Intranet: News'
      keep: true
  - think: { min: 8s, max: 16s }
  - mouse: { do: wheel, notches: 8 }
  - think: { min: 8s, max: 16s }
  - keys: ctrl+l
  - type: { text: '{intranet}/orders', per_minute: 900 }
  - name: edge-orders
    keys: enter
    until: 'Intranet: Orders'
  - think: { min: 2s, max: 5s }
  - type: north
  - think: { min: 8s, max: 16s }
  - keys: ctrl+l
  - type: { text: '{intranet}/news', per_minute: 900 }
  - name: edge-news
    keys: enter
    until: 'Intranet: News'
  - think: { min: 2s, max: 5s }
  - keys: win+d
  - think: { min: 5s, max: 15s }
