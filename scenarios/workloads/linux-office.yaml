# yaml-language-server: $schema=workload.schema.json
#
# An office worker on a Linux desktop, with LibreOffice in English, Evince and Chromium.
# A second document in Writer and the browser stay open, as a user's do. The rest is opened and closed in each loop.
# So plan-start is LibreOffice's cold start, and writer-start and calc-start open a document in the running program.
name: linux-office
dismiss: [Tip of the Day]
setup:
  - document: { file: report.docx, pages: 8 }
  - document: { file: plan.docx, pages: 4 }
  - document: { file: figures.xlsx, pages: 4 }
  - document: { file: manual.pdf, pages: 12 }
steps:
  - name: plan-start
    start: { command: [libreoffice, --norestore, '{folder}/plan.docx'], window: plan, process: soffice.bin, keep: true }
  - think: { min: 5s, max: 12s }
  - name: writer-start
    start: { command: [lowriter, --norestore, '{folder}/report.docx'], window: report, process: soffice.bin }
  - think: { min: 5s, max: 12s }
  - mouse: { do: wheel, notches: 8 }
  - think: { min: 3s, max: 9s }
  - mouse: { do: click, at: { x: 0.5, y: 0.5 } }
  - keys: end
  - type: "\nThank you for the figures, which I have now checked.\n"
  - think: { min: 3s, max: 9s }
  - mouse: { do: double-click, at: { x: 0.4, y: 0.4 } }
  - keys: ctrl+b
  - think: { min: 3s, max: 9s }
  # LibreOffice asks whether to keep Word's format.
  - name: writer-save-dialog
    dialog: ctrl+s
  - think: { min: 1s, max: 2s }
  - name: writer-save
    keys: enter
    until: { class: '#32770', gone: true }
  - think: { min: 5s, max: 12s }
  - switch: libreoffice
  - keys: pagedown
  - think: { min: 5s, max: 12s }
  - name: writer-switch
    switch: lowriter
  - think: { min: 3s, max: 9s }
  - name: writer-close
    close: lowriter
  - think: { min: 3s, max: 9s }

  - name: pdf-start
    start: { command: [evince, '{folder}/manual.pdf'], window: manual }
  - think: { min: 5s, max: 12s }
  - keys: pagedown
  - think: { min: 5s, max: 12s }
  - mouse: { do: wheel, notches: 10 }
  - think: { min: 3s, max: 9s }
  - name: pdf-close
    close: evince
  - think: { min: 5s, max: 12s }

  - name: plan-start
    entry: true
    start: { command: [libreoffice, --norestore, '{folder}/plan.docx'], window: plan, process: soffice.bin, keep: true }
  - think: { min: 5s, max: 12s }
  - name: calc-start
    start: { command: [localc, --norestore, '{folder}/figures.xlsx'], window: figures, process: soffice.bin }
  - think: { min: 5s, max: 12s }
  - keys: ctrl+home
  - type: "12\t340\t56\n"
  - think: { min: 3s, max: 9s }
  - mouse: { do: drag, at: { x: 0.1, y: 0.4 }, to: { x: 0.4, y: 0.7 } }
  - mouse: { do: wheel, notches: 10 }
  - think: { min: 3s, max: 9s }
  - name: calc-format-dialog
    menu: [Format, Cells]
    until: Format Cells
  - think: { min: 2s, max: 4s }
  - click: { window: Format Cells, name: Cancel }
    until: { window: Format Cells, gone: true }
  - name: calc-save-dialog
    dialog: ctrl+s
  - think: { min: 1s, max: 2s }
  - name: calc-save
    keys: enter
    until: { class: '#32770', gone: true }
  - think: { min: 3s, max: 9s }
  - name: calc-close
    close: localc
  - think: { min: 5s, max: 12s }

  - name: browser-start
    entry: true
    start:
      command:
        - chromium
        - --user-data-dir={folder}/browser
        - --no-first-run
        - --hide-crash-restore-bubble
        - --password-store=basic
        # Without a graphics card, it would imitate one on the CPU.
        - --disable-gpu
        # The browser would otherwise call its maker, and the results would depend on the internet.
        - --disable-background-networking
        - --disable-component-update
        - --ignore-certificate-errors-spki-list={intranet_key}
        - '{intranet}/home'
      window: 'Intranet:'
      keep: true
  - think: { min: 3s, max: 9s }
  - keys: ctrl+l
  - type: { text: '{intranet}/news', per_minute: 900 }
  - name: news-page
    keys: enter
    until: 'Intranet: News'
  - think: { min: 5s, max: 12s }
  - mouse: { do: wheel, notches: 6 }
  - think: { min: 5s, max: 12s }
  - keys: ctrl+l
  - type: { text: '{intranet}/orders', per_minute: 900 }
  - name: orders-page
    keys: enter
    until: 'Intranet: Orders'
  - think: { min: 2s, max: 4s }
  - type: north
  - think: { min: 5s, max: 12s }
  - keys: win+d
  - think: { min: 2s, max: 4s }
