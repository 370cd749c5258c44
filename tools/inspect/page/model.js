// The data that page_data.cpp writes, indexed for the views.

const data = JSON.parse(byId("data").textContent);
const summary = data.summary;
const findings = data.why.findings;

const indexById = items => new Map(items.map(item => [item.id, item]));
const traces = indexById(data.traces);
const regions = indexById(data.regions);
const frames = new Map(
  data.frames.map(([id, guest, entered, caller]) => [id, {guest, entered, caller}]),
);
const sources = new Map(data.sources.map(([id, file, line]) => [id, {file, line}]));
const files = new Map(
  data.files.map(({path, name, lines}) => [path, {name, lines: new Map(lines)}]),
);
const activityLabels = new Map(
  data.activities.map(({key, label}) => [key, label.replace("compiled code, ", "")]),
);

// ---- Code ----

// The columns of a line. In a region, the last two name the line of a trace that it was made from.
const TEXT = 0;
const SOURCE = 1;
const FRAME = 2;
const SECONDS = 3;
const NOTE = 4;
const ANCHOR = 5;
const TRACE = 6;
const NUMBER = 7;

const bridgesByParent = groupBy(data.traces, trace => trace.parent);
const rootsByAnchor = groupBy(bridgesByParent.get(0) ?? [], trace => trace.anchor);
const bridgesOf = trace => bridgesByParent.get(trace.id) ?? [];

for (const trace of data.traces) trace.regions = [];
for (const region of largestFirst(data.regions, each => each.seconds)) {
  for (const id of new Set(region.traces)) traces.get(id).regions.push(region);
}

const isRegion = code => regions.get(code.id) === code;
const kindOf = code =>
  isRegion(code) ? "region" : code.tracelet ? "tracelet" : code.parent ? "bridge" : "trace";
/** Names a trace or a region, as in "bridge 37". */
const nameOf = code => `${kindOf(code)} ${code.id}`;
const guestOf = code => (isRegion(code) ? traces.get(code.traces[0]).guest : code.guest);

// ---- Aborts and invalidations ----

const setbacks = [
  ...data.aborts.map(abort => ({
    ...abort,
    kind: "abort",
    cause: abort.reason,
    route: {abort: abort.id},
  })),
  ...data.invalidations.map((invalidation, index) => ({
    ...invalidation,
    kind: "invalidation",
    route: {invalidation: index + 1},
    source: invalidation.written || invalidation.read,
    guest: traces.get(invalidation.traces[0])?.guest ?? "",
  })),
].sort((a, b) => a.time - b.time);

// ---- The interpreter's source ----

const baseName = path => path.slice(path.lastIndexOf("/") + 1);
const sourceName = source => (source ? `${baseName(source.file)}:${source.line}` : "");
const sourceText = source => files.get(source?.file)?.lines.get(source.line)?.trim() ?? "";

// ---- The guest's source ----

const guestFiles = indexById(
  data.guest_files.map(({id, name, text, assumed}) => ({
    id,
    name,
    assumed,
    lines: text
      ?.replace(/^\uFEFF/, "")
      .replace(/\r?\n$/, "")
      .split(/\r\n|\n|\r/),
  })),
);

/** The file and the line that each guest position names. */
const guestLines = new Map(
  data.guest_lines.map(([position, file, line]) => [position, {file: guestFiles.get(file), line}]),
);

// The script was a wrong guess if other positions do name files, or if a number lies past its end.
// Such numbers may be bytecode offsets.
const namesFiles = [...guestFiles.values()].some(file => file.lines && !file.assumed);
const refutedFiles = new Set(
  [...guestLines.values()]
    .filter(({file, line}) => file.assumed && (namesFiles || !(line <= file.lines?.length)))
    .map(({file}) => file),
);
for (const [position, {file}] of guestLines) {
  if (refutedFiles.has(file)) guestLines.delete(position);
}

/** A generated program may be one huge line, and this text is repeated in many headings. */
const LONGEST_QUOTE = 300;

function guestText(position) {
  const at = guestLines.get(position);
  return at?.file.lines?.[at.line - 1]?.trim().slice(0, LONGEST_QUOTE) ?? "";
}

/** Drops the folders from a position's path, which would crowd out the function's name. */
const shortPosition = position =>
  position.replace(/(?<=^|[\s([<@])[^\s([<@]*\/(?=[^\s/]+\.\w+:\d)/g, "");
const guestName = position =>
  html("span", {class: "guest", title: position}, breakable(shortPosition(position)));

/**
 * Returns what a position says besides its file and its line, if that is a name. "Bag>>add:
 * (Bag.st:12)", "bag.reed:12 add@7" and "add:12" have one. "while at 9:3" and "loop [line 9]" have
 * none.
 */
function nameIn(position) {
  const at = guestLines.get(position);
  const place = at && `${at.file.assumed ? "" : at.file.name}:${at.line}`;
  if (!at || !position.includes(place) || /\b\d+:\d/.test(position)) return undefined;
  const index = position.lastIndexOf(place);
  const name = (position.slice(0, index) + position.slice(index + place.length))
    .replace(/@\d+$|\(\)$/, "")
    .trim();
  return /\p{L}/u.test(name) ? name : undefined;
}

/** A position for where room is scarce: without its file, if it has a name. */
const briefGuestName = position =>
  !nameIn(position)
    ? guestName(position)
    : html(
        "span",
        {class: "guest", title: position},
        breakable(nameIn(position)),
        span("line", ` L${guestLines.get(position).line}`),
      );

/** Returns the frame and those that it is inlined in, innermost first. */
function stackOf(frame) {
  const stack = [];
  for (let each = frames.get(frame); each; each = frames.get(each.caller)) stack.push(each);
  return stack;
}
