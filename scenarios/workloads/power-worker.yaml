# yaml-language-server: $schema=workload.schema.json
#
# A heavy user of Word, Excel, PowerPoint and Edge, with large documents and an HD video.
# Word and Edge stay open, as a user's do, since that is what fills a host's memory.
# It goes by windows, keys and the mouse alone, so either driver runs it.
# Try it on a session host first: vdi-harness try FILE
name: power-worker
# Office's sign-in and what's-new windows, which can come up despite Disable-FirstRunDialogs.ps1.
dismiss: [class: NUIDialog]
setup:
  - document: { file: report.docx, pages: 150 }
  - document: { file: figures.xlsx, pages: 80 }
steps:
  - name: word-start
    start: { command: [winword, /q, '{folder}\report.docx'], class: OpusApp, window: report, keep: true }
  - think: { min: 4s, max: 10s }
  - mouse: { do: wheel, notches: 10 }
  - keys: pagedown
  - think: { min: 8s, max: 16s }
  - type: "Thank you for the figures, which I have now checked against the plan.\n"
  - think: { min: 5s, max: 12s }
  - type: "The second quarter ended a little above the budget in every region.\n"
  - think: { min: 5s, max: 12s }
  - type: "Please send any corrections before the meeting at the end of the week.\n"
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
  - name: excel-start
    entry: true
    start: { command: [excel, /e, '{folder}\figures.xlsx'], class: XLMAIN, window: figures }
  - think: { min: 4s, max: 10s }
  - keys: ctrl+home
  - type: "12\t340\t56\n"
  - think: { min: 5s, max: 12s }
  - keys: ctrl+alt+f9 pagedown
  - think: { min: 8s, max: 16s }
  - keys: ctrl+home
  - type: "19\t340\t56\n"
  - think: { min: 5s, max: 12s }
  - keys: ctrl+alt+f9 pagedown
  - think: { min: 8s, max: 16s }
  - keys: ctrl+home
  - type: "26\t340\t56\n"
  - think: { min: 5s, max: 12s }
  - keys: ctrl+alt+f9 pagedown
  - think: { min: 8s, max: 16s }
  - mouse: { do: drag, at: { x: 0.1, y: 0.4 }, to: { x: 0.4, y: 0.7 } }
  - mouse: { do: wheel, notches: 10 }
  - think: { min: 2s, max: 5s }
  - name: excel-open-dialog
    dialog: ctrl+f12
  - think: { min: 2s, max: 4s }
  - keys: esc
    until: { class: '#32770', gone: true }
  - keys: shift+f12
  - think: { min: 5s, max: 10s }
  - start: { command: [winword, /q, '{folder}\report.docx'], class: OpusApp, window: report, keep: true }
  - think: { min: 4s, max: 10s }
  - name: excel-switch
    switch: excel
  - think: { min: 2s, max: 5s }
  - name: excel-close
    close: excel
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
  - type: { text: '{intranet}/video?play&size=720', per_minute: 900 }
  - name: edge-video
    keys: enter
    until: 'Intranet: Video'
  - think: { min: 30s, max: 50s }
  - keys: ctrl+l
  - type: { text: '{intranet}/news', per_minute: 900 }
  - name: edge-news
    keys: enter
    until: 'Intranet: News'
  - think: { min: 2s, max: 5s }
  - keys: win+d
  - think: { min: 5s, max: 15s }
  - name: powerpoint-start
    entry: true
    start: { command: [powerpnt, /b], class: PPTFrameClass }
  - think: { min: 4s, max: 10s }
  - keys: ctrl+enter
  - type: Results of the quarter
  - think: { min: 5s, max: 12s }
  - keys: ctrl+m ctrl+enter
  - type: What comes next
  - think: { min: 8s, max: 16s }
  # "Don't Save" in English. Without Alt, Microsoft 365 takes the letter for the file's name.
  - name: powerpoint-close
    close: { program: powerpnt, keys: alt+n }
  - think: { min: 5s, max: 15s }
  - name: zip-attachment
    compress: { size: 30MB, level: high }
  - think: { min: 5s, max: 15s }
