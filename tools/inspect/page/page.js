// Draws the data that json.cpp writes. Text from the log only ever becomes text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const summary = data.summary;
const traces = Object.values(data.traces);
const MOST_ENTRIES = 200;

// json.cpp writes each line of a trace as an array, with these columns.
const TEXT = 0, SOURCE = 1, FRAME = 2, SECONDS = 3, NOTE = 4, BRIDGE = 5, ANCHOR = 6;

const bridgesOf = new Map(traces.map(trace => [trace.id, []]));
const rootAt = new Map();
for (const trace of traces) {
  if (trace.parent) bridgesOf.get(trace.parent).push(trace);
  else rootAt.set(trace.anchor, trace);
}

// ---- Elements and words ----

const byId = id => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}
const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("timeline").namespaceURI, tag), attributes, children);
const span = (style, text) => html("span", {class: style}, text);

function link(text, action) {
  return html("button", {class: "link", click: event => { event.stopPropagation(); action(); }}, text);
}

function entry(figure, words, action) {
  return html("button", {class: "entry", click: action}, span("hot", figure), html("span", {}, ...words));
}

function choose(container, node) {
  container.querySelector(".chosen")?.classList.remove("chosen");
  node?.classList.add("chosen");
}

/** Scrolls only the pane, where scrollIntoView would move its ancestors too. */
function reveal(pane, node) {
  const outer = pane.getBoundingClientRect(), inner = node.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) {
    pane.scrollTop += inner.top - outer.top - outer.height / 2 + inner.height / 2;
  }
  if (inner.left > outer.right || inner.right < outer.left) pane.scrollLeft += inner.left - outer.left;
}

const share = seconds => summary.seconds ? seconds / summary.seconds : 0;
const percent = seconds => (100 * share(seconds)).toFixed(1) + "%";
const duration = seconds => seconds < 1 ? Math.round(1000 * seconds) + " ms" : seconds.toFixed(2) + " s";
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const placeOf = source => source ? `${source.file.split("/").pop()}:${source.line}` : "";
const sourceText = source => source && data.files[source.file]?.lines?.[source.line]?.trim() || "";

function stackOf(frame) {
  const stack = [];
  for (let each = data.frames[frame]; each; each = data.frames[each.caller]) stack.push(each.guest);
  return stack;
}

// ---- The timeline ----

function drawTimeline() {
  const chart = byId("timeline");
  const width = chart.clientWidth, height = 62, step = width / data.timeline.length;
  const x = time => summary.wall_seconds ? width * time / summary.wall_seconds : 0;
  chart.replaceChildren();
  data.timeline.forEach((column, index) => {
    const total = Object.values(column).reduce((sum, each) => sum + each);
    let top = height;
    for (const {key, label} of data.activities.filter(each => column[each.key] > 0)) {
      const tall = height * column[key] / total;
      top -= tall;
      chart.append(svg("rect", {x: index * step, y: top, width: step + 0.5, height: tall, fill: `var(--${key})`},
        svg("title", {}, `${label}: ${duration(column[key])}`)));
    }
  });
  const taken = new Set();  // The pixels that have a mark. A second one there could not be seen.
  for (const {kind, time, trace, note} of data.events) {
    const at = Math.round(x(time)), y = height + (kind === "trace" ? 3 : 14);
    if (taken.has(kind + at)) continue;
    taken.add(kind + at);
    chart.append(svg("line", {class: `event ${kind}`, x1: at, x2: at, y1: y, y2: y + 9, click: () => showTrace(trace)},
      svg("title", {}, `${duration(time)}: ${kind === "trace" ? "trace " + trace + ", " : kind === "region" ? "tier 2, " : ""}${note}`)));
  }
  for (let part = 0; part <= 4; ++part) {
    chart.append(svg("text", {class: "faint", x: width * part / 4, y: 100,
      "text-anchor": part === 0 ? "start" : part === 4 ? "end" : "middle"}, duration(summary.wall_seconds * part / 4)));
  }
}

function drawLegend() {
  for (const {key, label} of data.activities.filter(each => summary.split[each.key] > 0)) {
    byId("legend").append(html("li", {}, html("span", {class: "swatch", style: `background: var(--${key})`}),
      `${label} `, span("faint", percent(summary.split[key]))));
  }
  byId("legend").append(html("li", {class: "faint"}, "Marks: traces; below, tier 2 (green) and setbacks (red)"));
}

// ---- The graph of one tree ----

let drawnRoot = 0;

/** A trace's hottest bridge continues its row, so the top row is the hottest path. */
function drawGraph(root) {
  const width = 204, height = 34, across = width + 30, down = height + 7, margin = 10;
  const graph = svg("svg", {});
  let rows = 0, columns = 0;
  const place = (trace, column) => {
    const x = margin + column * across, y = margin + rows * down;
    const bridges = bridgesOf.get(trace.id).sort((a, b) => b.seconds - a.seconds || b.runs - a.runs);
    columns = Math.max(columns, column + 1);
    for (const bridge of bridges) {
      const end = margin + rows * down + height / 2;
      graph.append(svg("path", {class: "edge", d: `M${x + width} ${y + height / 2}h12V${end}h18m-5 -4l5 4l-5 4`}));
      place(bridge, column + 1);
    }
    if (bridges.length === 0) ++rows;
    const name = trace.guest.length > 30 ? `${trace.guest.slice(0, 22)}…${trace.guest.slice(-7)}` : trace.guest;
    graph.append(svg("g", {class: `node tier${trace.tier}${trace.discarded ? " discarded" : ""}`,
      "data-trace": trace.id, transform: `translate(${x} ${y})`, click: () => showTrace(trace.id)},
      svg("title", {}, trace.guest),
      svg("rect", {class: "box", width, height, rx: 4}),
      svg("rect", {class: "heat", y: height - 3, width: width * share(trace.seconds), height: 3}),
      svg("text", {x: 6, y: 13}, `${trace.tracelet ? "tracelet" : trace.parent ? "bridge" : "trace"} ${trace.id} · ${percent(trace.seconds)} · tier ${trace.tier}`),
      svg("text", {class: "faint", x: 6, y: 27}, name)));
  };
  place(root, 0);
  fill(graph, {width: columns * across, height: 2 * margin + rows * down - 7}, []);
  byId("graph").replaceChildren(graph);
  drawnRoot = root.id;
}

// ---- Operations and source ----

function showSource(source) {
  const file = source && data.files[source.file];
  const pane = byId("source-lines");
  byId("source-title").replaceChildren(file ? span("place", `${file.name}:${source.line}`) : span("faint", "No C++ line"));
  pane.replaceChildren();
  if (!file?.lines) {
    if (file) pane.append(html("div", {class: "faint"}, "The file could not be read when this page was made."));
    return;
  }
  let last = 0;
  for (const [number, text] of Object.entries(file.lines)) {
    if (+number !== last + 1) pane.append(html("div", {class: "faint"}, "    ⋮"));
    last = +number;
    pane.append(html("div", {class: last === source.line ? "chosen" : ""}, span("faint", number.padStart(5) + "  "), text));
  }
  if (pane.querySelector(".chosen")) reveal(pane, pane.querySelector(".chosen"));
}

function operationRow(line, number) {
  const row = html("div", {class: "operation", "data-line": number, click: () => {
    choose(byId("operations"), row);
    showSource(data.sources[line[SOURCE]]);
  }}, span("hot", (line[SECONDS] ? percent(line[SECONDS]) : "").padStart(6)),
  span("faint", String(number).padStart(5) + "  "), line[TEXT]);
  const next = line[BRIDGE] || rootAt.get(line[ANCHOR])?.id;
  if (line[NOTE]) row.append(span("hot", "  # " + line[NOTE]));
  if (next) row.append("  ", link(`→ ${next}`, () => showTrace(next)));
  if (query() && matches(line)) row.classList.add("match");
  return row;
}

function drawOperations(lines) {
  const pane = byId("operations");
  pane.replaceChildren();
  if (lines.length === 0) pane.append(html("div", {class: "faint"}, "Left out, as the log is large. Use weft-inspect show."));
  let frame = 0, source = 0;
  lines.forEach((line, number) => {
    if (line[FRAME] && line[FRAME] !== frame) {
      const stack = stackOf(frame = line[FRAME]);
      pane.append(html("div", {class: "guest", title: stack.join("\n")}, stack[0],
        span("faint", stack.length > 1 ? "  inlined in " + stack.slice(1).join(" in ") : "")));
      source = 0;
    }
    if (line[SOURCE] && line[SOURCE] !== source) {
      const place = data.sources[source = line[SOURCE]];
      pane.append(html("div", {}, span("place", `  ${placeOf(place)}  `), span("faint", sourceText(place))));
    }
    pane.append(operationRow(line, number));
  });
}

/** Shows a trace at the given line or, without one, at its hottest line. */
function showTrace(id, number, inRegion = false) {
  const trace = data.traces[id];
  if (!trace) return;
  if (drawnRoot !== trace.root) drawGraph(data.traces[trace.root]);
  const node = byId("graph").querySelector(`[data-trace="${id}"]`);
  choose(byId("graph"), node);
  reveal(byId("graph"), node);
  choose(byId("trees"), byId("trees").querySelector(`[data-trace="${trace.root}"]`));

  byId("trace-title").replaceChildren(
    html("b", {}, `${inRegion ? `Region ${trace.region}, with trace` : trace.tracelet ? "Tracelet" : "Trace"} ${id} `),
    span("guest", trace.guest),
    span("faint", ` · ${counted(trace.operations, "operation")} · ${counted(trace.runs, "run")} at tier 1${trace.discarded ? " · discarded" : ""} `),
    trace.region ? link(inRegion ? "as traced" : "at tier 2", () => showTrace(id, undefined, !inRegion)) : "");
  const lines = inRegion ? data.regions[trace.region] : trace.lines;
  drawOperations(lines);
  number ||= lines.reduce((best, line, index) => line[SECONDS] > lines[best][SECONDS] ? index : best, Math.min(1, lines.length - 1));
  const row = byId("operations").querySelector(`[data-line="${number}"]`);
  if (!row) return showSource(null);
  row.click();
  reveal(byId("operations"), row);
}

// ---- Findings, trees and search ----

function showFinding(finding, button) {
  const place = (role, source) => source ? html("p", {}, `${role} `, link(placeOf(source), () => showSource(source))) : "";
  byId("findings").querySelector(".details")?.remove();
  choose(byId("findings"), button);
  button.after(html("div", {class: "details"},
    html("p", {}, finding.cause), html("p", {}, html("b", {}, "Cure: "), finding.cure),
    place("at", finding.source), ...finding.related.map(each => place(each.role, each.source)),
    html("p", {class: "guest"}, finding.guest)));
  showTrace(finding.trace, finding.line);
  if (finding.source) showSource(finding.source);
}

function list(pane, entries, total, whenEmpty) {
  pane.append(...entries);
  if (total === 0) pane.append(html("div", {class: "empty"}, whenEmpty));
  if (total > entries.length) pane.append(html("div", {class: "empty"}, `and ${total - entries.length} more`));
}

function drawOverview() {
  list(byId("findings"), data.findings.map(finding => entry(percent(finding.seconds),
    [finding.title + " ", span("place", placeOf(finding.source))], event => showFinding(finding, event.currentTarget))),
  data.findings.length, "Nothing that costs 1% of the time.");
  list(byId("trees"), summary.trees.slice(0, MOST_ENTRIES).map(tree => fill(entry(percent(tree.seconds),
    [span("guest", tree.guest), span("faint", `${tree.tracelet ? " · tracelet" : ""} · ${counted(tree.bridges, "bridge")}`)],
    () => showTrace(tree.trace)),
  {"data-trace": tree.trace}, [])), summary.trees.length, "Nothing was traced.");
}

const query = () => byId("search").value.trim().toLowerCase();

function matcher(wanted) {
  const has = text => text.toLowerCase().includes(wanted);
  const idsWhere = (table, test) => new Set(Object.keys(table).filter(id => test(table[id])).map(Number));
  const sources = idsWhere(data.sources, source => has(placeOf(source)) || has(sourceText(source)));
  const frames = idsWhere(data.frames, frame => has(frame.guest));
  return line => sources.has(line[SOURCE]) || frames.has(line[FRAME]) || has(line[TEXT]) || has(line[NOTE]);
}
let matches = () => false;

function search() {
  const wanted = query();
  byId("overview").hidden = wanted !== "";
  byId("results").hidden = wanted === "";
  if (wanted === "") return;
  matches = matcher(wanted);
  const found = traces.map(trace => ({trace, hits: trace.lines.filter(matches)}))
    .filter(({trace, hits}) => hits.length > 0 || trace.guest.toLowerCase().includes(wanted) || String(trace.id) === wanted)
    .sort((a, b) => (String(b.trace.id) === wanted) - (String(a.trace.id) === wanted) || b.trace.seconds - a.trace.seconds);
  byId("results").replaceChildren(html("h2", {}, counted(found.length, "trace")));
  list(byId("results"), found.slice(0, MOST_ENTRIES).map(({trace, hits}) => entry(percent(trace.seconds),
    [`${trace.id} `, span("guest", trace.guest), span("faint", ` · ${counted(hits.length, "line")}`)],
    () => showTrace(trace.id, Math.max(0, trace.lines.indexOf(hits[0]))))), found.length, "Nothing matches.");
}

// ---- Start ----

document.title = `${summary.program} · weft-inspect`;
byId("program").textContent = summary.program;
byId("totals").textContent = [
  duration(summary.seconds), counted(summary.trees.length, "tree"), counted(summary.bridges, "bridge"),
  counted(summary.tracelets, "tracelet"), counted(summary.tier2.units, "region"), counted(summary.exits, "exit"),
  ...summary.complete ? [] : ["the log is cut off"]].join(" · ");
byId("search").addEventListener("input", search);
addEventListener("resize", drawTimeline);
addEventListener("keydown", event => {
  if (event.key === "/" && event.target !== byId("search")) {
    event.preventDefault();
    byId("search").focus();
  }
});
drawTimeline();
drawLegend();
drawOverview();
showTrace(summary.trees[0]?.trace);
byId("findings").querySelector(".entry")?.click();
