'use strict';

// Everything that comes from the controller is set as text, and only where it has changed, so that a selection stays.

const STALE_AFTER_MS = 5000;
const GIVE_UP_REQUEST_MS = 6000;
const MOST_ROWS = 2000;
const MISSING = 'n/a';
const STATES = { waiting: 'Waiting.', running: 'Running.', finished: 'Finished.', stopped: 'Stopped.', invalid: 'Invalid.' };

const part = id => document.getElementById(id);
const count = number => Math.round(number).toLocaleString('en-US');
const response = ms => (ms === null ? MISSING : `${count(ms)} ms`);
const percent = value => (value === null ? MISSING : `${Math.round(value)}%`);
const words = choice => choice.replaceAll('-', ' ');

let latest = null;
let heardAt = Date.now();

function clock(ms) {
  if (ms === null) return MISSING;
  const seconds = Math.floor(ms / 1000);
  const padded = number => String(number).padStart(2, '0');
  return `${Math.floor(seconds / 3600)}:${padded(Math.floor(seconds / 60) % 60)}:${padded(seconds % 60)}`;
}

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

// Makes the children of a parent follow a list. An item keeps its element, which moves only if it has to.
function follow(parent, items, keyOf, create, update) {
  const known = new Map([...parent.children].map(child => [child.dataset.key, child]));
  const wanted = new Set(items.map(keyOf));
  for (const [key, child] of known) {
    if (!wanted.has(key)) child.remove();
  }

  let next = parent.firstElementChild;
  for (const item of items) {
    const child = known.get(keyOf(item)) ?? create(item);
    child.dataset.key = keyOf(item);
    update(child, item);
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

// Each row has a key, its cells' texts, and whether it is in trouble.
function showRows(id, classes, rows) {
  const create = () => {
    const row = document.createElement('tr');
    for (const name of classes) row.insertCell().className = name;
    return row;
  };
  follow(part(id), rows, row => row.key, create, (element, row) => {
    element.classList.toggle('troubled', row.troubled);
    row.cells.forEach((text, column) => setText(element.cells[column], text));
  });
}

function showTiles(tiles) {
  const create = tile => {
    const element = document.createElement('div');
    const value = document.createElement('dd');
    value.append(document.createElement('span'), document.createElement('small'));
    element.append(Object.assign(document.createElement('dt'), { textContent: tile.label }), value);
    return element;
  };
  follow(part('tiles'), tiles, tile => tile.label, create, (element, tile) => {
    element.classList.toggle('bad', Boolean(tile.bad));
    setText(element.querySelector('span'), tile.value);
    setText(element.querySelector('small'), tile.note);
  });
}

function capacityTile(run) {
  const { sessions, reached } = run.capacity;
  const value = reached ? count(Math.floor(sessions)) : 'Not reached';
  return { label: 'Capacity so far', value, note: `as of ${clock(run.capacity_at_ms)}` };
}

function runTiles(run) {
  const launched = run.planned === null ? count(run.launched) : `${count(run.launched)} of ${count(run.planned)}`;
  const paused = run.paused > 0 ? `, ${count(run.paused)} paused` : '';
  const troubled = run.silent + run.stuck + run.failed + run.dropped;
  return [
    { label: 'Launched', value: launched, note: `${count(run.logging_on)} logging on` },
    { label: 'Active', value: count(run.active), note: `sessions${paused}` },
    {
      label: 'In trouble',
      value: count(troubled),
      note: `${run.silent} silent, ${run.stuck} stuck, ${run.failed} failed, ${run.dropped} dropped`,
      bad: troubled > 0,
    },
    { label: 'Failed steps', value: count(run.failed_steps), note: '', bad: run.failed_steps > 0 },
    {
      label: 'Recent response',
      value: response(run.recent_ms),
      note: `threshold ${response(run.threshold_ms)}, baseline ${response(run.baseline_ms)}`,
      bad: run.threshold_ms !== null && run.recent_ms > run.threshold_ms,
    },
    capacityTile(run),
    { label: 'Run time', value: clock(run.elapsed_ms), note: run.stage },
    { label: 'Time left', value: clock(run.left_ms), note: 'in this run, as planned' },
  ];
}

function commandTiles(status) {
  const tiles = [];
  if (status.experiment && !status.end) {
    const sinceStart = status.experiment.left_ms;
    const left = sinceStart === null ? null : Math.max(0, sinceStart - (status.run?.elapsed_ms ?? 0));
    tiles.push({ label: 'Experiment left', value: clock(left), note: left === null ? 'known after a run' : 'about' });
  }
  if (!status.run) tiles.push({ label: 'Total time', value: clock(status.elapsed_ms), note: 'since the command began' });
  return tiles;
}

function shape(name, attributes, text = '') {
  const element = document.createElementNS('http://www.w3.org/2000/svg', name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

// The least of 1, 2 and 5 times a power of ten that is not below a number.
function roundStep(least) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, least)));
  return [1, 2, 5, 10].map(factor => factor * power).find(step => step >= least);
}

// It is drawn in the page's own pixels, so its text keeps its size on a phone.
function drawChart(svg, course, read, spell, threshold) {
  const { width, height } = svg.getBoundingClientRect();
  const area = { left: 72, right: width - 26, top: 10, bottom: height - 22 };
  const highest = Math.max(1, threshold ?? 0, ...course.map(moment => read(moment) ?? 0));
  const step = roundStep(highest / 3);
  const top = step * Math.floor(highest / step + 1);
  const endMs = Math.max(1000, course.at(-1)?.at_ms ?? 0);
  const x = ms => area.left + ((area.right - area.left) * ms) / endMs;
  const y = value => area.bottom - ((area.bottom - area.top) * value) / top;
  const level = (value, name) => shape('line', { x1: area.left, x2: area.right, y1: y(value), y2: y(value), class: name });

  const shapes = [];
  for (let value = 0; value <= top; value += step) {
    shapes.push(level(value, 'grid'));
    shapes.push(shape('text', { x: area.left - 6, y: y(value) + 4, 'text-anchor': 'end' }, spell(value)));
  }
  const ticks = Math.max(1, Math.floor(width / 150));
  for (let tick = 0; tick <= ticks; tick++) {
    const ms = (endMs * tick) / ticks;
    shapes.push(shape('text', { x: x(ms), y: height - 4, 'text-anchor': 'middle' }, clock(ms)));
  }
  if (threshold) {
    shapes.push(level(threshold, 'threshold'));
    shapes.push(shape('text', { x: area.left + 4, y: y(threshold) - 5, class: 'level' }, `Threshold ${spell(threshold)}`));
  }

  // Where nothing was measured, the line has a gap.
  let path = '';
  let isDrawing = false;
  for (const moment of course) {
    const value = read(moment);
    if (value !== null) path += `${isDrawing ? 'L' : 'M'}${x(moment.at_ms).toFixed(1)} ${y(value).toFixed(1)}h0`;
    isDrawing = value !== null;
  }
  svg.replaceChildren(...shapes, shape('path', { d: path, class: 'curve' }));
}

function showSessions(sessions) {
  const wanted = part('filter').value.trim().toLowerCase();
  const rows = sessions.map(session => {
    const error = session.last_error === null ? '' : `${clock(session.last_error_at_ms)} ${session.last_error}`;
    const cells = [session.user, words(session.state), session.host ?? '', session.step ?? '', error];
    return { key: String(session.number), troubled: session.troubled, cells };
  });
  const matching = rows.filter(row => row.cells.some(cell => cell.toLowerCase().includes(wanted)));
  const shown = matching.slice(0, MOST_ROWS);
  showRows('sessions', ['whole', 'whole', 'whole', 'whole', 'words'], shown);
  setText(part('shown'), `${count(shown.length)} of ${count(sessions.length)} sessions, those in trouble first`);
}

function machineRow(machine) {
  const monitor = machine.stale ? `silent for ${clock(machine.silent_ms)}` : 'reporting';
  const cells = [machine.name, percent(machine.cpu_percent), percent(machine.memory_percent), words(machine.role), monitor];
  return { key: `${machine.role} ${machine.name}`, troubled: machine.stale, cells };
}

function showRun(run) {
  part('run').hidden = !run;
  if (!run) return;
  part('notes').hidden = run.findings.length === 0;
  const findings = run.findings.map(each => ({ key: each.id, troubled: false, cells: [each.severity, `${each.message} ${each.remedy}`] }));
  showRows('findings', ['whole', 'words'], findings);
  drawChart(part('response-chart'), run.course, moment => moment.response_ms, response, run.threshold_ms);
  drawChart(part('load-chart'), run.course, moment => moment.active, count, null);
  part('hosts').hidden = run.machines.length === 0;
  showRows('machines', ['whole', 'figure', 'figure', 'whole', 'whole'], run.machines.map(machineRow));
  showSessions(run.sessions);
}

function showAttempts(attempts) {
  part('experiment').hidden = attempts.length === 0;
  const rows = attempts.map(each => ({ key: each.name, troubled: !each.valid, cells: [each.name, each.configuration, each.result] }));
  showRows('attempts', ['whole', 'whole', 'words'], rows);
}

function show(status) {
  const state = STATES[status.state];
  document.title = `${state} ${status.name}`;
  setText(part('name'), status.name);
  setText(part('position'), status.end ? '' : (status.experiment?.position ?? ''));
  setText(part('state'), state);
  setText(part('doing'), status.end?.result ?? status.run?.doing ?? status.waits_for ?? '');
  part('answer').classList.toggle('doubtful', Boolean(status.end) && status.end.outcome !== 'finished');
  showTiles([...(status.run ? runTiles(status.run) : []), ...commandTiles(status)]);
  showAttempts(status.experiment?.attempts ?? []);
  showRun(status.run);
}

function showAlarm() {
  const silentMs = Date.now() - heardAt;
  let alarm = '';
  if (!latest?.end && silentMs > STALE_AFTER_MS) {
    alarm = `Cut off: the controller has not answered for ${clock(silentMs)}. This is how it last stood.`;
  } else if (latest?.run && latest.age_ms > STALE_AFTER_MS) {
    alarm = `Stale: the controller answers, but its figures are ${clock(latest.age_ms)} old.`;
  }
  setText(part('alarm'), alarm);
  part('alarm').hidden = alarm === '';
  document.body.classList.toggle('stale', alarm !== '');
}

// The controller is about to exit, so the page keeps the report itself.
async function offerReport(path) {
  part('report').hidden = false;
  setText(part('report-path'), path);
  const reply = await fetch('report.html').catch(() => null);
  if (!reply?.ok) return;
  part('report-link').href = URL.createObjectURL(await reply.blob());
  part('report-link').hidden = false;
}

async function fetchStatus() {
  try {
    const signal = AbortSignal.timeout(GIVE_UP_REQUEST_MS);
    const reply = await fetch(`status.json?after=${latest?.sequence ?? ''}`, { signal });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}

async function watch() {
  while (!latest?.end) {
    const status = await fetchStatus();
    if (status) {
      latest = status;
      heardAt = Date.now();
      show(status);
    } else {
      await new Promise(resolve => setTimeout(resolve, 1000));
    }
    showAlarm();
  }
  if (latest.end.report) await offerReport(latest.end.report);
}

part('filter').addEventListener('input', () => showSessions(latest?.run?.sessions ?? []));
setInterval(showAlarm, 1000);
watch();
