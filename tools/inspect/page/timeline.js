// What the guest's thread did over time, and marks for what the JIT made or gave up.
//
// A column's height is the part of its time in which the thread ran. So on the wall clock it is
// lower where the thread waited, and on the CPU clock it is always full.

const CHART_HEIGHT = 42;
const AXIS_HEIGHT = 16;
const MARK_WIDTH = 5;
const LEAST_TICK_SPACING = 70;
const NARROWEST_COLUMN = 3;
const WIDEST_COLUMN = 12;
const SAMPLES_TO_A_COLUMN = 4;
const SHORTEST_DRAG = 4;

// ---- Drawing ----

/** A column with a few samples shows a mix, which is easier to read than a stripe for each. */
function columnCount(start, end, width) {
  const wanted =
    (sampleAt(shownClock(), end) - sampleAt(shownClock(), start)) / SAMPLES_TO_A_COLUMN;
  return Math.ceil(Math.max(width / WIDEST_COLUMN, Math.min(wanted, width / NARROWEST_COLUMN)));
}

/** Spreads the samples over equal columns, and returns a tally for each. */
function columnsOf(count, start, end) {
  const clock = shownClock(),
    step = (end - start) / count;
  const columns = Array.from({length: count}, () => new Tally());
  for (const sample of samples.slice(sampleAt(clock, start), sampleAt(clock, end) + 1)) {
    const timed = {start: clock.start(sample), end: clock.end(sample), seconds: sample.seconds};
    const first = Math.max(0, Math.floor((timed.start - start) / step));
    for (let index = first; index < count && start + index * step < timed.end; ++index) {
      columns[index].add(
        sample.spot.activity,
        secondsWithin(timed, start + index * step, start + (index + 1) * step),
      );
    }
  }
  return columns;
}

function activityAreas(columns, secondsPerColumn, width) {
  const tops = columns.map(() => CHART_HEIGHT),
    step = width / columns.length;
  return data.activities.map(({key}) => {
    let outline = "";
    columns.forEach((column, index) => {
      const height =
        (CHART_HEIGHT * (column.split.get(key) ?? 0)) / Math.max(secondsPerColumn, column.seconds);
      if (height > 0) outline += `M${index * step} ${tops[index]}h${step}v${-height}h${-step}z`;
      tops[index] -= height;
    });
    return outline && svg("path", {d: outline, fill: `var(--${key})`, "data-activity": key});
  });
}

/** Ticks stand at multiples of 1, 2 or 5 times a power of ten. */
function ticks(start, end, width) {
  const least = ((end - start) * LEAST_TICK_SPACING) / width,
    power = 10 ** Math.floor(Math.log10(least));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= least);
  const [scale, unit] = end >= 1 ? [1, "s"] : [1000, "ms"];
  const decimals = Math.max(0, -Math.floor(Math.log10(step * scale) + 1e-9));
  const all = [];
  for (let index = Math.ceil(start / step - 1e-9); index * step <= end; ++index) {
    const x = Math.max(0.5, (width * (index * step - start)) / (end - start));
    all.push(
      svg("line", {x1: x, x2: x, y1: CHART_HEIGHT, y2: CHART_HEIGHT + AXIS_HEIGHT - 3}),
      x < width - 50 &&
        svg(
          "text",
          {x: x + 3, y: CHART_HEIGHT + 12},
          `${(index * step * scale).toFixed(decimals)} ${unit}`,
        ),
    );
  }
  return all;
}

const markOfCode = code => ({
  time: code.time,
  weight: code.seconds,
  route: routeTo(code),
  words: `${nameOf(code)}, ${shortPosition(guestOf(code))}`,
});
const marksByLane = new Map([
  ["trace-marks", data.traces.map(markOfCode)],
  ["region-marks", data.regions.map(markOfCode)],
  [
    "setback-marks",
    setbacks.map(each => ({
      time: each.time,
      weight: 0,
      route: each.route,
      words: `${each.kind}, ${each.cause}, ${shortPosition(each.guest)}`,
    })),
  ],
]);

const isOpen = mark =>
  Object.entries(mark.route).every(([key, id]) => id === undefined || route[key] === String(id));

/**
 * Of the marks that would lie on top of each other, the open one or else the hottest stands for
 * all.
 */
function markElements(marks, start, end, width) {
  const xOf = mark => ((width - MARK_WIDTH) * (onShownClock(mark.time) - start)) / (end - start);
  const shown = marks.filter(mark => xOf(mark) >= 0 && xOf(mark) <= width);
  return [...groupBy(shown, mark => Math.round(xOf(mark) / MARK_WIDTH))].map(([slot, crowd]) => {
    const mark = crowd.find(isOpen) ?? largest(crowd, each => each.weight);
    const words =
      `${duration(onShownClock(mark.time))}: ${mark.words}` +
      (crowd.length > 1 ? `; zoom in for ${grouped(crowd.length - 1)} more` : "");
    return html("a", {
      href: fragmentOf(mark.route),
      class: isOpen(mark) && "chosen",
      "data-stop": "",
      "aria-label": words,
      "data-tip": words,
      style: `left: ${slot * MARK_WIDTH}px`,
    });
  });
}

let shownColumns = [];

function drawTimeline() {
  const chart = byId("timeline"),
    width = Math.max(chart.clientWidth, 1);
  const [start, end] = shownStretch();
  const key = [start, end, width, route.clock].join();
  draw(chart, key, () => {
    shownColumns = columnsOf(columnCount(start, end, width), start, end);
    return [
      svg("rect", {class: "ground", width, height: CHART_HEIGHT}),
      activityAreas(shownColumns, (end - start) / shownColumns.length, width),
      ticks(start, end, width),
      svg("rect", {id: "brush", width: 0, height: CHART_HEIGHT}),
    ];
  });
  for (const [id, marks] of marksByLane) {
    const lane = byId(id),
      hadFocus = lane.contains(document.activeElement);
    draw(lane, key + marks.findIndex(isOpen), () => markElements(marks, start, end, width));
    if (hadFocus && !lane.contains(document.activeElement))
      (lane.querySelector(".chosen") ?? chart).focus();
  }
  const {all} = shownProfile();
  draw(byId("legend"), key, () => [
    all
      .parts()
      .map(([activity, seconds]) =>
        html(
          "li",
          {},
          swatch(activity),
          `${activityLabels.get(activity)} `,
          span("faint", percent(seconds, all.seconds)),
        ),
      ),
    all.seconds === 0
      ? html("li", {class: "faint"}, "No sample was taken in so short a time.")
      : shownClock() === wallClock && html("li", {class: "faint"}, swatch("idle"), "not running"),
  ]);
  byId("clock").value = route.clock === "cpu" ? "cpu" : "";
  byId("zoom-all").setAttribute("aria-disabled", !isZoomed());
}

// ---- The mouse and the keys ----

function describeColumn(part) {
  const [start, end] = shownStretch();
  const column =
    shownColumns[Math.min(Math.floor(part * shownColumns.length), shownColumns.length - 1)];
  return [
    html("b", {}, duration(start + part * (end - start))),
    column
      .parts()
      .map(([activity, seconds]) =>
        html(
          "div",
          {},
          swatch(activity),
          `${activityLabels.get(activity)} ${percent(seconds, column.seconds)}`,
        ),
      ),
    html("div", {class: "faint"}, "Drag to zoom"),
  ];
}

function startTimeline() {
  const chart = byId("timeline");
  const partAt = event =>
    Math.max(
      0,
      Math.min(1, (event.clientX - chart.getBoundingClientRect().left) / chart.clientWidth),
    );
  let grabbedAt;
  const brush = (from, to) =>
    fill(
      byId("brush"),
      {x: `${100 * Math.min(from, to)}%`, width: `${100 * Math.abs(to - from)}%`},
      [],
    );
  fill(
    chart,
    {
      pointerdown: event => {
        if (event.button !== 0) return;
        grabbedAt = partAt(event);
        chart.setPointerCapture(event.pointerId);
      },
      pointermove: event => {
        if (grabbedAt !== undefined) brush(grabbedAt, partAt(event));
        showTooltip(
          event.clientX,
          chart.getBoundingClientRect().bottom,
          describeColumn(partAt(event)),
        );
      },
      pointerup: event => {
        const part = Math.abs(partAt(event) - grabbedAt),
          [start, end] = shownStretch();
        if (part * chart.clientWidth >= SHORTEST_DRAG) {
          go({
            ...route,
            ...stretchKeys(
              start + Math.min(grabbedAt, partAt(event)) * (end - start),
              part * (end - start),
            ),
          });
        }
      },
      lostpointercapture: () => {
        grabbedAt = undefined;
        brush(0, 0);
      },
      keydown: event => {
        const direction = {ArrowLeft: -1, ArrowRight: 1}[event.key];
        if (direction && !event.altKey) panBy(direction / 4);
      },
    },
    [],
  );
  chart.addEventListener(
    "wheel",
    event => {
      event.preventDefault();
      if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) panBy(event.deltaX / chart.clientWidth);
      else zoomBy(2 ** (-event.deltaY / 200), partAt(event));
    },
    {passive: false},
  );
  byId("zoom-in").addEventListener("click", () => zoomBy(2));
  byId("zoom-out").addEventListener("click", () => zoomBy(1 / 2));
  byId("zoom-all").addEventListener("click", zoomToWholeRun);
  byId("clock").addEventListener("change", event => amend({clock: event.target.value}));
}
