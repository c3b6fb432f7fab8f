// Runs Playwright's recorder, which its .NET client does not offer. The first line of input is the order, and each
// line of output is an event. It ends with the browser, or when its input does.
const { chromium } = require(process.argv[1]);
const input = require('readline').createInterface({ input: process.stdin });

const say = event => console.log(JSON.stringify({ atMs: performance.now(), ...event }));

// In each page: tells what is typed into a field that is, or once was, a password field, and how any other field
// is named.
function watchFields() {
  // A "show password" button turns a password field into a text field.
  const unmasked = new WeakSet();
  const noteUnmasked = changes => {
    for (const change of changes) {
      if (change.oldValue === 'password')
        unmasked.add(change.target);
    }
  };
  const typeChanges = { subtree: true, attributeFilter: ['type'], attributeOldValue: true };
  new MutationObserver(noteUnmasked).observe(document, typeChanges);

  addEventListener('input', event => {
    const field = event.composedPath()[0];
    if (field.type === 'password' || unmasked.has(field) || /password/.test(field.autocomplete))
      window.vdiHarnessPassword(field.value);
    else if (field.id || field.name)
      window.vdiHarnessField(field.id ? `#${CSS.escape(field.id)}` : `[name=${JSON.stringify(field.name)}]`);
  }, true);
}

// In each page: tells of the person's input at once. The recorder tells of a click only later, when its page may
// be gone.
function watchInput() {
  const fieldOrLabel = 'label, input:not([type=submit], [type=button], [type=image])';
  const submits = event => {
    if (event.key === 'Enter')
      return true;
    return event.type === 'click' && !event.composedPath()[0].closest?.(fieldOrLabel);
  };

  for (const type of ['pointerdown', 'keydown', 'change', 'click']) {
    addEventListener(type, event => {
      const isClickByKey = type === 'click' && event.detail === 0;
      if (!isClickByKey)
        window.vdiHarnessInput(type, submits(event));
    }, true);
  }
}

async function record(order) {
  const context = await chromium.launchPersistentContext('', {
    executablePath: order.program,
    chromiumSandbox: order.sandbox,
    headless: false,
    handleSIGINT: false,
    viewport: { width: 1280, height: 720 },
  });
  const tabs = [];
  let latestInput;
  let loginAddress;
  // It goes from 'not begun' through 'typed' and 'submitted' to 'over'.
  let login = 'not begun';

  const watch = async page => {
    tabs.push(page);
    page.on('close', () => {
      if (context.pages().length === 0)
        finish();
    });
    const protocol = await context.newCDPSession(page);
    protocol.on('Page.javascriptDialogClosed', dialog => {
      say({ kind: 'answer', text: dialog.result ? 'accept' : 'dismiss' });
    });
    await protocol.send('Page.enable');
  };

  // The loop begins on the page where the person goes on after the login.
  const sayLanding = () => {
    if (login !== 'submitted')
      return;
    login = 'over';
    say({ kind: 'landing', text: tabs[0].url() });
  };

  const notePassword = (_, text) => {
    if (login === 'not begun')
      login = 'typed';
    loginAddress = tabs[0].url();
    say({ kind: 'password', text });
  };

  const noteInput = (_, type, submits) => {
    latestInput = { text: type, atMs: performance.now() };
    if (login === 'typed' && submits)
      login = 'submitted';
    else if (type !== 'change' || tabs[0].url() !== loginAddress)
      sayLanding();
  };

  const finish = async () => {
    sayLanding();
    await context._stopRecording().catch(() => {});
    await context.close().catch(() => {});
    process.stdout.write('', () => process.exit(0));
  };

  const sayAction = (page, action, replaces) => say({
    kind: action.name,
    replaces,
    tab: tabs.indexOf(page),
    selector: action.selector,
    text: action.text ?? action.url ?? action.key ?? action.options?.[0] ?? action.files?.[0],
    count: action.clickCount ?? action.options?.length ?? action.files?.length,
    modifiers: action.modifiers,
    button: action.button,
  });

  // With a listener, a confirm box stays open for the person to answer.
  context.on('dialog', dialog => {
    const cause = dialog.type() === 'beforeunload' ? { text: 'leaving' } : latestInput;
    say({ kind: 'question', ...cause });
  });
  context.on('page', page => watch(page).catch(() => {}));
  context.on('close', finish);
  input.on('close', finish);
  await context.exposeBinding('vdiHarnessPassword', notePassword);
  await context.exposeBinding('vdiHarnessField', (_, selector) => say({ kind: 'field', selector }));
  await context.exposeBinding('vdiHarnessInput', noteInput);
  await context.addInitScript(watchFields);
  await context.addInitScript(watchInput);

  const [page] = context.pages();
  await watch(page);
  await page.goto(order.address).catch(async error => {
    context.off('close', finish);
    page.removeAllListeners('close');
    await context.close();
    throw error;
  });
  await context._startRecording({ language: 'jsonl' }, {
    actionAdded: (tab, action) => sayAction(tab, action, false),
    actionUpdated: (tab, action) => sayAction(tab, action, true),
    signalAdded: (_, signal) => {
      if (signal.name === 'popup' || signal.name === 'download')
        say({ kind: signal.name });
    },
  });
  say({ kind: 'ready' });
}

// Ctrl+C reaches the parent too, which then closes the input.
process.on('SIGINT', () => {});
input.once('line', line => record(JSON.parse(line)).catch(error => {
  console.error(error.message.split('\n')[0]);
  process.exit(1);
}));
