// Words, units and colours. Text from the trace reaches the page as text nodes or on a canvas only.

/** Light, so that names and arrows stand out on them. Red is for losses alone. */
const KINDS = {
  SEND: {label: 'send', color: '#6fcfc3'},
  RECEIVE: {label: 'receive', color: '#7fb2e8'},
  WAIT: {label: 'wait, test', color: '#b79ae0'},
  COLLECTIVE: {label: 'collective', color: '#f3b553'},
  ONE_SIDED: {label: 'one-sided', color: '#a3c75a'},
  FILE: {label: 'file', color: '#c09a72'},
  COMMUNICATOR: {label: 'communicator', color: '#eea3cb'},
  FINALIZE: {label: 'Finalize', color: '#a9b3be'},
};
const COLORS = {
  program: '#e6e9ed',
  rule: '#dde1e6',
  ink: '#1f2933',
  faint: '#66727f',
  loss: '#d92b2b',
  recovery: '#1b6b3a',
};

const byId = id => document.getElementById(id);

function element(tag, style, ...children) {
  const made = document.createElement(tag);
  Object.assign(made.style, style);
  made.append(...children);
  return made;
}

function swatch(color) {
  return Object.assign(element('i', {background: color}), {className: 'swatch'});
}

function scaled(amount, units) {
  let unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.length; unit++) amount /= 1000;
  return `${unit === 0 || amount >= 99.95 ? Math.round(amount) : amount.toPrecision(3)} ${units[unit]}`;
}

const duration = nanos => scaled(nanos, ['ns', 'µs', 'ms', 's']);
const size = bytes => scaled(bytes, ['B', 'kB', 'MB', 'GB', 'TB', 'PB']);
const counted = (count, one, many = `${one}s`) => `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
const percent = share => `${Math.round(100 * share)}%`;
const sentence = text => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** A time in seconds, with the digits that tell it from one that is `step` away. */
function moment(nanos, step) {
  const digits = Math.min(9, Math.max(0, Math.ceil(9 - Math.log10(step) - 1e-6)));
  return `${(nanos / 1e9).toFixed(digits).replace(/(\d{3})(?=\d)(?<=\.\d+)/g, '$1\u2009')} s`;
}

/** Shows `lines` beside the pointer, or nothing if there are none. */
function showTip(event, lines) {
  const tip = byId('tip');
  tip.hidden = !lines;
  if (lines) {
    tip.textContent = lines.filter(Boolean).join('\n');
    tip.style.left = '0';
    tip.style.left = `${Math.min(event.clientX + 14, innerWidth - tip.offsetWidth - 20)}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
  }
}

/** `describe` gets a point in the target's own pixels. */
function explain(target, describe) {
  target.addEventListener('pointermove', event => {
    showTip(event, event.buttons ? null : describe(event.offsetX, event.offsetY));
  });
  target.addEventListener('pointerleave', event => showTip(event, null));
}
