// The samples: when each was taken, and the stack of guest functions that it counts for.
//
// A sample in compiled code knows its operation, and so the functions that were inlined there. It
// does not know who called the trace. So a stack begins at the function in which its trace began.
// A sample of the interpreter counts for the function in which that last came from the run time.

/**
 * Each has `start` and `end` on the wall clock, `seconds` of CPU time, and the sum of those
 * `before` it.
 */
const samples = [];
for (const [end, microseconds, spot] of data.samples) {
  const last = samples.at(-1);
  samples.push({
    start: last?.end ?? 0,
    end: end / 1e6,
    seconds: microseconds / 1e6,
    before: last ? last.before + last.seconds : 0,
    spot: data.spots[spot],
  });
}

// ---- Functions ----

/**
 * Those of the guest, those of the interpreter and its libraries, and the activities that belong to
 * neither.
 */
const functions = [];
const functionsByKey = new Map();

function internFunction(key, fields) {
  return intern(functionsByKey, key, () => {
    functions.push({id: functions.length + 1, ...fields});
    return functions.at(-1);
  });
}

/**
 * A trace may begin at any loop of a function, and only a name shows that two such positions belong
 * together. Without a name, the text of the first line helps to tell what the function is.
 */
function guestFunctionAt(position) {
  const name = nameIn(position);
  return internFunction(
    name ? `guest ${guestLines.get(position).file.id} ${name}` : `position ${position}`,
    {
      name: name ?? shortPosition(position),
      position,
      isGuest: true,
      firstLine: name ? "" : guestText(position),
    },
  );
}

const nativeFunction = ([name, file, line]) =>
  internFunction(`native ${name}`, {name, isNative: true, source: line ? {file, line} : undefined});
const activityFunction = key => internFunction(`activity ${key}`, {name: activityLabels.get(key)});

/** Outermost first. */
function functionsAt(spot) {
  const stack = stackOf(spot.frame)
    .reverse()
    .map(frame => guestFunctionAt(frame.entered));
  if (stack.length === 0 && spot.trace) stack.push(guestFunctionAt(traces.get(spot.trace).guest));
  // The interpreter may only be finishing the function that the trace was in.
  const interpreted = spot.interpreted && guestFunctionAt(spot.interpreted);
  if (interpreted && interpreted !== stack.at(-1)) stack.push(interpreted);
  if (stack.length === 0) stack.push(activityFunction(spot.activity));
  return [...stack, ...spot.natives.map(nativeFunction)];
}

/**
 * Returns the lines of each file that the stack runs through. So a call's line has its inlined
 * callee's time.
 */
function guestLinesAt(spot) {
  const lines = new Map();
  for (const at of stackOf(spot.frame)
    .map(frame => guestLines.get(frame.guest))
    .filter(Boolean)) {
    intern(lines, at.file, () => new Set()).add(at.line);
  }
  return lines;
}

// ---- The tree of stacks ----

/** The boxes of the flame graph. The first stands for the whole run. */
const boxes = [{id: 0, depth: 0, function: {name: "all"}, children: new Map()}];

for (const spot of data.spots) {
  spot.functions = functionsAt(spot);
  spot.lines = guestLinesAt(spot);
  spot.box = spot.functions.reduce(
    (parent, callee) =>
      intern(parent.children, callee, () => {
        boxes.push({
          id: boxes.length,
          depth: parent.depth + 1,
          parent,
          function: callee,
          children: new Map(),
        });
        return boxes.at(-1);
      }),
    boxes[0],
  );
}

// ---- Adding up ----

/** Seconds, in all and by activity. */
class Tally {
  seconds = 0;
  split = new Map();

  add(activity, seconds) {
    this.seconds += seconds;
    this.split.set(activity, (this.split.get(activity) ?? 0) + seconds);
  }

  /** Returns each activity with its seconds, in the legend's order. */
  parts() {
    return data.activities
      .map(({key}) => [key, this.split.get(key)])
      .filter(([, seconds]) => seconds > 0);
  }
}

/** The part of a sample that lies between two times on the wall clock. */
function secondsWithin({start, end, seconds}, from, to) {
  if (start >= from && end <= to) return seconds;
  return end > start
    ? (seconds * Math.max(0, Math.min(end, to) - Math.max(start, from))) / (end - start)
    : 0;
}

/**
 * Adds up a stretch of the run: by spot, by box, by function, and by line of the guest's source.
 */
function profileOf(from, to) {
  const profile = {
    from,
    to,
    all: new Tally(),
    spots: new Map(),
    boxes: new Map(),
    total: new Map(),
    own: new Map(),
    lines: new Map(),
  };
  for (const sample of samples) {
    const seconds = secondsWithin(sample, from, to);
    if (seconds > 0)
      profile.spots.set(sample.spot, (profile.spots.get(sample.spot) ?? 0) + seconds);
  }
  for (const [spot, seconds] of profile.spots) {
    const add = (tallies, key) =>
      intern(tallies, key, () => new Tally()).add(spot.activity, seconds);
    profile.all.add(spot.activity, seconds);
    for (let box = spot.box; box; box = box.parent) add(profile.boxes, box);
    for (const each of new Set(spot.functions)) add(profile.total, each);
    add(profile.own, spot.functions.at(-1));
    for (const [file, lines] of spot.lines) {
      for (const line of lines)
        add(
          intern(profile.lines, file, () => new Map()),
          line,
        );
    }
  }
  return profile;
}

const wholeProfile = profileOf(0, Infinity);
