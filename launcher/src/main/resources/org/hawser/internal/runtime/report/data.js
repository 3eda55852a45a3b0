// Reads the trace that the page holds. Times are nanoseconds since the job's start.

const NEVER = -1;
const UNFINISHED = 0;

async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** Returns a function that gives the next number. They are too large for the bitwise operators. */
function unpacker(bytes) {
  let position = 0;
  return () => {
    let value = 0;
    for (let weight = 1, byte = 128; byte >= 128; weight *= 128) {
      byte = bytes[position++];
      value += (byte & 127) * weight;
    }
    return value % 2 ? -(value + 1) / 2 : value / 2;
  };
}

function readLane(next) {
  const size = next();
  const lane = {
    size,
    start: new Float64Array(size),
    end: new Float64Array(size),
    call: new Uint16Array(size),
    count: new Uint32Array(size),
  };
  for (let i = 0, time = 0; i < size; i++) {
    lane.start[i] = time += next();
    lane.end[i] = time += next();
    lane.call[i] = next();
    lane.count[i] = next();
  }
  return lane;
}

/** The messages that one process received. */
function readArrows(next) {
  const size = next();
  const arrows = {
    size,
    sent: new Float64Array(size),
    received: new Float64Array(size),
    sender: new Uint16Array(size),
    communicator: new Uint32Array(size),
    tag: new Int32Array(size),
    bytes: new Float64Array(size),
    longest: 0,
  };
  for (let i = 0, time = 0; i < size; i++) {
    arrows.received[i] = time += next();
    arrows.sent[i] = time - next();
    arrows.sender[i] = next();
    arrows.communicator[i] = next();
    arrows.tag[i] = next();
    arrows.bytes[i] = next();
    arrows.longest = Math.max(arrows.longest, time - arrows.sent[i]);
  }
  return arrows;
}

async function readTrace() {
  const trace = JSON.parse(document.getElementById('facts').textContent);
  const next = unpacker(await inflate(document.getElementById('events').textContent));
  trace.isReplicated = trace.processes.length > trace.ranks;
  trace.hosts = new Set(trace.processes.map(process => process.host));
  for (const [row, process] of trace.processes.entries()) {
    process.isFirstOfRank = trace.processes[row - 1]?.rank !== process.rank;
    // A copy's totals begin where its original's did.
    if (process.from < process.started) process.from = process.started;
    process.name = `rank ${process.rank}${trace.isReplicated ? ` replica ${process.replica}` : ''}`;
    process.kindOfCall = Uint8Array.from(process.calls, call => trace.kinds.indexOf(call.kind));
    process.lanes = Array.from({length: next()}, () => readLane(next));
    process.arrows = readArrows(next);
  }
  return trace;
}

/** The first place in a sorted array whose value is at least `value`. */
function firstAtLeast(values, value) {
  let low = 0;
  for (let high = values.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (values[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

function sum(items, figure) {
  return items.reduce((total, item) => total + figure(item), 0);
}
