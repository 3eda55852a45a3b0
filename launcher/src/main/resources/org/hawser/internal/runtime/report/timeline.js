// The timeline: a row for each process, under an overview of the whole run.

const AXIS_HEIGHT = 24;
const SHORTEST_VIEW = 200;

/** More than one arrow for this many pixels of a row would hide the calls. */
const PIXELS_PER_ARROW = 9;

class Timeline {
  constructor(trace) {
    this.trace = trace;
    this.canvas = byId('rows');
    this.scroller = byId('scroller');
    this.left = trace.isReplicated ? 132 : 76;
    this.arrows = [];
    const count = trace.processes.length;
    this.rowHeight = count <= 4 ? 36 : count <= 12 ? 26 : count <= 28 ? 17 : 13;
    const gap = this.rowHeight > 20 ? 3 : 1;
    let y = AXIS_HEIGHT;
    this.tops = trace.processes.map(process => {
      y += process.isFirstOfRank && process.rank > 0 ? 2 * gap : 0;
      y += this.rowHeight + gap;
      return y - this.rowHeight - gap;
    });
    byId('extent').style.height = `${y}px`;
    this.listen();
    this.showAddress();
  }

  /** From the first Init to the last record or loss, since processes take a while to start. */
  showActive() {
    const active = this.trace.processes.filter(process => process.from !== undefined);
    const from = active.reduce((least, each) => Math.min(least, each.from), Infinity);
    const to = this.trace.processes.reduce((most, each) => Math.max(most, each.to ?? 0, each.loss ? each.ended : 0), 0);
    if (from < to) this.show(from - (to - from) / 100, to + (to - from) / 100);
    else this.show(0, this.trace.duration);
  }

  /** The address holds the view in seconds, as in #1.5-1.6, so that it can be passed on. */
  showAddress() {
    const [from, to] = location.hash.slice(1).split('-').map(Number);
    if (from < to) this.show(from * 1e9, to * 1e9);
    else this.showActive();
  }

  show(from, to) {
    const span = Math.min(Math.max(to - from, SHORTEST_VIEW), this.trace.duration);
    this.from = Math.min(Math.max((from + to - span) / 2, 0), this.trace.duration - span);
    this.to = this.from + span;
    this.repaint();
  }

  /** Like `show`, at the reader's wish. */
  go(from, to) {
    this.show(from, to);
    clearTimeout(this.addressTimer);
    this.addressTimer = setTimeout(() => {
      history.replaceState(null, '', `#${(this.from / 1e9).toFixed(9)}-${(this.to / 1e9).toFixed(9)}`);
    }, 300);
  }

  zoom(factor, centre = (this.from + this.to) / 2) {
    factor = Math.max(factor, SHORTEST_VIEW / (this.to - this.from));
    this.go(centre - (centre - this.from) * factor, centre + (this.to - centre) * factor);
  }

  pan(nanos) {
    this.go(this.from + nanos, this.to + nanos);
  }

  showLoss(process) {
    const before = process.to ?? process.started;
    const margin = Math.max(process.ended - before, 2e7);
    this.scroller.scrollTop = this.tops[this.trace.processes.indexOf(process)] - 100;
    this.go(before - margin / 2, process.ended + margin);
  }

  scaleOf(from, to) {
    return new Scale(from, to, this.left, Math.max(1, this.canvas.clientWidth - this.left));
  }

  get scale() {
    return this.scaleOf(this.from, this.to);
  }

  /** `onStart` gets the press, and returns what takes the moves. */
  static onDrag(target, onStart) {
    target.addEventListener('pointerdown', down => {
      target.setPointerCapture(down.pointerId);
      target.onpointermove = onStart(down);
      target.onlostpointercapture = () => (target.onpointermove = null);
    });
  }

  listen() {
    this.canvas.addEventListener(
      'wheel',
      event => {
        if (event.offsetX < this.left) return; // Over the names it scrolls.
        event.preventDefault();
        const pixels = event.deltaMode ? 30 : 1;
        const sideways = event.shiftKey ? event.deltaX + event.deltaY : event.deltaX;
        if (Math.abs(sideways) >= Math.abs(event.deltaY)) {
          this.pan(sideways * pixels * this.scale.nanosPerPixel);
        } else {
          this.zoom(Math.exp((event.deltaY * pixels) / 300), this.scale.time(event.offsetX));
        }
      },
      {passive: false},
    );
    Timeline.onDrag(this.canvas, last => move => {
      this.pan((last.clientX - move.clientX) * this.scale.nanosPerPixel);
      this.scroller.scrollTop += last.clientY - move.clientY;
      last = move;
    });
    Timeline.onDrag(byId('overview'), down => {
      const whole = this.scaleOf(0, this.trace.duration);
      const first = whole.time(down.offsetX);
      this.pan(first - (this.from + this.to) / 2);
      return move => {
        const second = whole.time(down.offsetX + move.clientX - down.clientX);
        if (Math.abs(move.clientX - down.clientX) > 2) {
          this.go(Math.max(0, Math.min(first, second)), Math.min(whole.to, Math.max(first, second)));
        }
      };
    });
    const keys = {
      '+': () => this.zoom(1 / 2),
      '=': () => this.zoom(1 / 2),
      '-': () => this.zoom(2),
      ArrowLeft: () => this.pan((this.from - this.to) / 5),
      ArrowRight: () => this.pan((this.to - this.from) / 5),
    };
    addEventListener('keydown', event => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey) keys[event.key]?.();
    });
    byId('in').onclick = keys['+'];
    byId('out').onclick = keys['-'];
    byId('all').onclick = () => this.go(0, this.trace.duration);
    byId('arrows').onchange = this.scroller.onscroll = () => this.repaint();
    addEventListener('resize', () => this.repaint());
    addEventListener('hashchange', () => this.showAddress());
    explain(this.canvas, (x, y) => this.describe(x, y));
  }

  repaint() {
    this.frame ??= requestAnimationFrame(() => {
      this.frame = null;
      this.canvas.style.height = `${this.scroller.clientHeight}px`;
      this.paintOverview();
      this.paintRows();
    });
  }

  paintOverview() {
    const {trace} = this;
    const whole = this.scaleOf(0, trace.duration);
    if (this.overview?.scale.width !== whole.width) {
      this.overview = new Density(trace, whole);
      for (const process of trace.processes.filter(each => each.speaksForRank)) {
        if (process.lanes.length > 0) this.overview.addCalls(process, process.lanes[0], 1 / trace.ranks);
        this.overview.addOutline(process, 1 / trace.ranks);
      }
    }
    const pen = penFor(byId('overview'));
    const height = byId('overview').clientHeight;
    label(pen, COLORS.faint, 'whole run', 0, height / 2);
    whole.fill(pen, '#f1f3f5', 0, trace.duration, 0, height);
    this.overview.paint(pen, 0, height);
    whole.fill(pen, '#ffffff99', 0, this.from, 0, height);
    whole.fill(pen, '#ffffff99', this.to, trace.duration, 0, height);
    for (const process of trace.processes.filter(each => each.loss)) {
      box(pen, COLORS.loss, whole.x(process.ended) - 1, 0, 2, height);
    }
    for (const time of trace.checkpoints) box(pen, COLORS.recovery, whole.x(time) - 1, 0, 2, height / 4);
    pen.strokeStyle = COLORS.ink;
    const left = Math.round(whole.x(this.from));
    pen.strokeRect(left + 0.5, 0.5, Math.max(1, Math.round(whole.x(this.to)) - left - 1), height - 1);
  }

  top(row) {
    return this.tops[row] - this.scroller.scrollTop;
  }

  paintRows() {
    const {trace, scale, rowHeight} = this;
    const pen = penFor(this.canvas);
    const height = this.canvas.clientHeight;
    const right = scale.left + scale.width;
    const first = firstAtLeast(this.tops, this.scroller.scrollTop + AXIS_HEIGHT - rowHeight);
    const end = firstAtLeast(this.tops, this.scroller.scrollTop + height);
    paintAxis(pen, scale, 11, height);
    pen.beginPath();
    pen.rect(0, AXIS_HEIGHT - 2, right, height);
    pen.clip();
    let calls = 0;
    let isDense = false;
    for (let row = first; row < end; row++) {
      const seen = paintProcess(pen, trace, scale, trace.processes[row], this.top(row), rowHeight);
      calls += seen.calls;
      isDense ||= seen.isDense;
    }
    const messages = this.findArrows(first, end);
    paintArrows(pen, this.arrows, height);
    trace.processes.forEach((process, row) => {
      if (process.loss && process.ended >= scale.from && process.ended <= scale.to) {
        const x = scale.x(process.ended);
        box(pen, '#d92b2b90', x - 0.5, 0, 1, height);
        paintLoss(pen, x, this.top(row), rowHeight, process.loss, right);
      }
    });
    pen.clearRect(0, 0, scale.left, height);
    for (let row = first; row < end; row++) this.paintName(pen, row);
    const hidesArrows = byId('arrows').checked && messages > 0 && this.arrows.length === 0;
    byId('status').textContent =
      `${duration(scale.to - scale.from)} in view: ${counted(calls, 'call')}, ${counted(messages, 'message')}.` +
      (isDense ? ' Height is the share of time in MPI.' : '') +
      (hidesArrows ? ' Zoom in for arrows.' : '');
  }

  paintName(pen, row) {
    const process = this.trace.processes[row];
    const y = this.top(row) + this.rowHeight / 2 + 0.5;
    if (this.trace.isReplicated) {
      const color = process.loss ? COLORS.loss : COLORS.faint;
      label(
        pen,
        color,
        `${process.replaced === NEVER ? '' : '↻ '}replica ${process.replica}`,
        this.left - 10,
        y,
        'right',
      );
    }
    if (process.isFirstOfRank) {
      pen.font = `600 ${FONT}`;
      label(pen, COLORS.ink, `rank ${process.rank}`, 0, y);
      pen.font = FONT;
    }
  }

  /** Counts the messages in view, to or from those rows, and keeps them if they are few. */
  findArrows(first, end) {
    const {scale} = this;
    const most = byId('arrows').checked ? ((end - first) * scale.width) / PIXELS_PER_ARROW : 0;
    const middle = this.rowHeight / 2 - this.scroller.scrollTop;
    let count = 0;
    this.arrows = [];
    this.trace.processes.forEach(({arrows}, row) => {
      const {sent, received, sender} = arrows;
      const last = firstAtLeast(received, scale.to + arrows.longest);
      const isInView = row >= first && row < end;
      for (let i = firstAtLeast(received, scale.from); i < last; i++) {
        if (sent[i] <= scale.to && (isInView || (sender[i] >= first && sender[i] < end)) && ++count <= most) {
          const [y1, y2] = [this.tops[sender[i]] + middle, this.tops[row] + middle];
          const inset = (Math.sign(y2 - y1) * this.rowHeight) / 4;
          this.arrows.push({row, i, x1: scale.x(sent[i]), y1: y1 + inset, x2: scale.x(received[i]), y2: y2 - inset});
        }
      }
    });
    if (count > most) this.arrows = [];
    return count;
  }

  /** The lines that explain what is at that point. */
  describe(x, y) {
    const arrow = x >= this.left && this.arrows.find(each => distance(x, y, each) < 2.5);
    if (arrow) return this.describeMessage(arrow);
    const row = firstAtLeast(this.tops, y + this.scroller.scrollTop - this.rowHeight);
    const process = this.trace.processes[row];
    if (!process || y < Math.max(AXIS_HEIGHT, this.top(row))) return null;
    const where = `${process.name} on ${process.host}`;
    if (x < this.left) return [where, process.loss];
    const time = this.scale.time(x);
    const slack = this.scale.nanosPerPixel;
    if (process.loss && time > process.ended - 6 * slack) {
      return [`${process.name} ${process.loss}`, `at ${moment(process.ended, 1e6)} on ${process.host}`];
    }
    const lane = process.lanes[Math.floor(((y - this.top(row)) / this.rowHeight) * process.lanes.length)];
    const i = lane ? firstAtLeast(lane.end, time - slack / 2) : 0;
    if (lane && i < lane.size && lane.start[i] <= time + slack / 2) {
      const took = duration(lane.end[i] - lane.start[i]);
      return [
        process.calls[lane.call[i]].name + (lane.count[i] > 1 ? `, ${counted(lane.count[i], 'time')}` : ''),
        `${lane.count[i] === UNFINISHED ? `unfinished after ${took}` : took}, from ${moment(lane.start[i], slack)}`,
        where,
      ];
    }
    return [stateAt(process, time), where];
  }

  describeMessage({row, i}) {
    const receiver = this.trace.processes[row];
    const {arrows} = receiver;
    const communicator = this.trace.communicators[arrows.communicator[i]];
    const purpose = arrows.tag[i] < 0 ? 'part of a collective' : `tag ${arrows.tag[i]}`;
    return [
      `${size(arrows.bytes[i])} from ${this.trace.processes[arrows.sender[i]].name} to ${receiver.name}`,
      communicator ? `${purpose} on ${communicator}` : 'for a window, a file or a new communicator',
      `received ${duration(arrows.received[i] - arrows.sent[i])} after it was sent`,
    ];
  }
}

function stateAt(process, time) {
  if (process.started === NEVER || time < process.started) return 'not started';
  if (process.from === undefined || time < process.from) return 'before the end of Init';
  if (time > process.to) return process.loss ? 'not recorded: the last moments before the loss' : 'after MPI';
  return process.full !== NEVER && time > process.full ? 'an outline: no room for more events' : 'in the program';
}

/** From a point to a line. */
function distance(x, y, {x1, y1, x2, y2}) {
  const [width, height] = [x2 - x1, y2 - y1];
  const along = ((x - x1) * width + (y - y1) * height) / (width ** 2 + height ** 2 || 1);
  const nearest = Math.min(Math.max(along, 0), 1);
  return Math.hypot(x1 + nearest * width - x, y1 + nearest * height - y);
}
