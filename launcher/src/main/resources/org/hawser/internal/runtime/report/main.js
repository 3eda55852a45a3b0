// Fills the page in.

function showHeading(trace) {
  document.title = `${trace.command} · Hawser trace`;
  byId('command').textContent = trace.command;
  byId('summary').textContent = [
    counted(trace.ranks, 'rank') + (trace.isReplicated ? ` in ${trace.processes.length} processes` : ''),
    trace.hosts.size > 1 ? counted(trace.hosts.size, 'host') : `on ${[...trace.hosts]}`,
    trace.exitCode === 0
      ? `finished in ${duration(trace.duration)}`
      : `ended with code ${trace.exitCode} after ${duration(trace.duration)}`,
    `${counted(
      sum(trace.matrix, cell => cell[2]),
      'message',
    )}, ${size(sum(trace.matrix, cell => cell[3]))}`,
    trace.clockError > 0 && `clocks aligned to ±${duration(trace.clockError)}`,
    `${trace.started.slice(0, 16).replace('T', ' ')} UTC`,
  ]
    .filter(Boolean)
    .join(' · ');
  Object.assign(byId('ending'), {textContent: trace.ending, hidden: !trace.ending});
  byId('caveats').append(...trace.caveats.map(text => element('p', {}, sentence(text))));
}

function showLegend(trace) {
  const used = new Set(trace.processes.flatMap(process => process.calls.map(call => call.kind)));
  const entries = Object.keys(KINDS)
    .filter(kind => used.has(kind))
    .map(kind => KINDS[kind]);
  for (const {label, color} of [{label: 'program', color: COLORS.program}, ...entries]) {
    byId('legend').append(element('span', {}, swatch(color), label));
  }
  if (trace.processes.some(process => process.loss)) {
    const stripes = 'repeating-linear-gradient(135deg, #9aa5b1 0 1px, #fff 1px 3px)';
    byId('legend').append(element('span', {}, swatch(stripes), 'not recorded'));
  }
}

function showLosses(trace, timeline) {
  for (const lost of trace.processes.filter(each => each.loss).sort((a, b) => a.ended - b.ended)) {
    const heir = trace.processes.find(
      each => each.rank === lost.rank && each.started < lost.ended && (!each.loss || each.ended > lost.ended),
    );
    const sequel = heir && !speakersOf(trace)[lost.rank].loss ? `; replica ${heir.replica} went on` : '';
    const button = element('button', {}, `✕ ${moment(lost.ended, 1e6)}: ${lost.name} ${lost.loss}${sequel}`);
    byId('losses').append(Object.assign(button, {title: 'Show it', onclick: () => timeline.showLoss(lost)}));
  }
}

function showRecoveries(trace) {
  const notes = trace.processes
    .filter(each => each.replaced >= 0)
    .sort((a, b) => a.replaced - b.replaced)
    .map(copy => `↻ ${moment(copy.replaced, 1e6)}: ${copy.name} was replaced on ${copy.host}`);
  if (trace.resumed > 0) notes.unshift(`resumed from checkpoint ${trace.resumed}`);
  if (trace.checkpoints.length > 0) {
    notes.push(
      `◆ ${counted(trace.checkpoints.length, 'checkpoint')}, the last at ${moment(trace.checkpoints.at(-1), 1e6)}`,
    );
  }
  byId('recoveries').append(...notes.map(text => element('span', {}, text)));
}

readTrace()
  .then(trace => {
    showHeading(trace);
    showLegend(trace);
    showShares(trace);
    showRecoveries(trace);
    showCalls(trace);
    new Matrix(trace);
    showLosses(trace, new Timeline(trace));
  })
  .catch(error => {
    byId('command').textContent = `This trace cannot be read: ${error}`;
  });
