// The stretch of the run that the timeline shows and the profile covers, and its clock. The URL
// holds the stretch in seconds of the wall clock, whichever clock is shown.

const SHORTEST_STRETCH = 0.001;

// ---- The two clocks ----

const wallClock = {start: sample => sample.start, end: sample => sample.end};
const cpuClock = {start: sample => sample.before, end: sample => sample.before + sample.seconds};
const shownClock = () => (route.clock === "cpu" && samples.length > 0 ? cpuClock : wallClock);

/** Returns the index of the first sample that ends after this time, or else of the last. */
function sampleAt(clock, time) {
  let low = 0,
    high = samples.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (clock.end(samples[middle]) > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

function convertTime(time, from, to) {
  if (from === to) return time;
  const sample = samples[sampleAt(from, time)];
  const part = Math.min(
    1,
    (time - from.start(sample)) / (from.end(sample) - from.start(sample)) || 0,
  );
  return to.start(sample) + part * (to.end(sample) - to.start(sample));
}

// ---- Zooming ----

const isZoomed = () =>
  +route.from >= 0 && +route.from < +route.to && +route.from < summary.wall_seconds;
const onShownClock = time => convertTime(time, wallClock, shownClock());

/** Returns the start and the end of the timeline, on the clock that it shows. */
function shownStretch() {
  const [from, to] = isZoomed()
    ? [+route.from, Math.min(+route.to, summary.wall_seconds)]
    : [0, summary.wall_seconds];
  return [onShownClock(from), Math.max(onShownClock(to), onShownClock(from) + 1e-6)];
}

let latestProfile = wholeProfile;

/** The profile of the zoomed stretch. */
function shownProfile() {
  if (!isZoomed()) return wholeProfile;
  if (latestProfile.from !== +route.from || latestProfile.to !== +route.to) {
    latestProfile = profileOf(+route.from, +route.to);
  }
  return latestProfile;
}

/**
 * Returns the route's keys for a stretch of the shown clock, moved so that it lies within the run.
 */
function stretchKeys(start, length) {
  const whole = onShownClock(summary.wall_seconds);
  length = Math.max(length, SHORTEST_STRETCH);
  if (length >= 0.999 * whole) return {from: "", to: ""};
  start = Math.max(0, Math.min(start, whole - length));
  const inUrl = time => +convertTime(time, shownClock(), wallClock).toFixed(6);
  return {from: inUrl(start), to: inUrl(start + length)};
}

/** Keeps the point at `pivot`, from 0 at the left to 1 at the right, where it is. */
function zoomBy(factor, pivot = 0.5) {
  const [start, end] = shownStretch(),
    length = (end - start) / factor;
  amend(stretchKeys(start + pivot * (end - start - length), length));
}

function panBy(part) {
  const [start, end] = shownStretch();
  amend(stretchKeys(start + part * (end - start), end - start));
}

const zoomToWholeRun = () => go({...route, from: "", to: ""});
