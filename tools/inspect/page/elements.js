// Makes elements, and puts figures into words. Text from the log only ever becomes text nodes.

const byId = id => document.getElementById(id);

/**
 * A function among the attributes is a listener. Attributes and children that are absent are
 * skipped.
 */
function fill(node, attributes, children) {
  const isAbsent = value => value === undefined || value === null || value === false;
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (!isAbsent(value)) node.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (!isAbsent(child)) node.append(child);
  }
  return node;
}
const html = (tag, attributes, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS(byId("timeline").namespaceURI, tag), attributes, children);
const span = (style, ...children) => html("span", {class: style}, children);
const remark = (...children) => html("p", {class: "remark"}, children);
const swatch = activity => html("span", {class: "swatch", style: `background: var(--${activity})`});

function setChildren(node, ...children) {
  node.replaceChildren();
  return fill(node, {}, children);
}

const joined = (parts, separator = " · ") =>
  parts.filter(Boolean).map((part, index) => [index > 0 && separator, part]);

/** A line of small facts, which breaks only between them. */
const facts = (...parts) =>
  html("p", {class: "faint facts"}, joined(parts.filter(Boolean).map(part => span("", part))));

/** Lets a long name break after its separators, and not just anywhere. */
const breakable = name =>
  name.split(/(?<=>>|[:/](?=\p{L}))/u).map((part, index) => [index > 0 && html("wbr", {}), part]);

const drawnKeys = new WeakMap();

/**
 * Fills a pane, unless it already shows what `key` names. So it keeps its scrolling and its focus.
 */
function draw(pane, key, makeChildren) {
  if (drawnKeys.get(pane) === key) return;
  drawnKeys.set(pane, key);
  setChildren(pane, makeChildren());
}

/** Marks one node of a pane, or none, and brings it into view. */
function choose(pane, node) {
  const former = pane.querySelector(".chosen");
  former?.classList.remove("chosen");
  former?.removeAttribute("aria-current");
  if (!node) return;
  node.classList.add("chosen");
  node.setAttribute("aria-current", "true");
  // Unlike scrollIntoView, this leaves the pane's ancestors alone.
  const outer = pane.getBoundingClientRect(),
    inner = node.getBoundingClientRect();
  const covered = parseFloat(getComputedStyle(pane).scrollPaddingTop) || 0; // By a sticky heading.
  if (inner.top < outer.top + covered - 1 || inner.bottom > outer.bottom + 1) {
    pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  }
}

const ENTRIES_AT_A_TIME = 100;

/** Makes the rows of the first items and of `needed`, and a button that adds more. */
function firstRows(items, makeRow, needed) {
  const rows = items.slice(0, ENTRIES_AT_A_TIME).map(makeRow);
  const rest = items.slice(ENTRIES_AT_A_TIME).filter(item => item !== needed);
  if (items.indexOf(needed) >= ENTRIES_AT_A_TIME) rows.push(makeRow(needed));
  if (rest.length === 0) return rows;
  const more = html(
    "button",
    {
      class: "entry more",
      "data-stop": "",
      click: () => {
        const added = html("div", {}, firstRows(rest, makeRow));
        more.replaceWith(added);
        settleStops();
        added.querySelector("[data-stop]").focus();
      },
    },
    `Show more of the other ${grouped(rest.length)}`,
  );
  return [rows, more];
}

// ---- Lists ----

const sum = (items, size) => items.reduce((total, item) => total + size(item), 0);
const largestFirst = (items, size) => [...items].sort((a, b) => size(b) - size(a));
const largest = (items, size) =>
  items.reduce((best, item) => (size(item) > size(best) ? item : best), items[0]);

/** Returns the map's value for the key, which `make` supplies the first time. */
function intern(map, key, make) {
  if (!map.has(key)) map.set(key, make());
  return map.get(key);
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) intern(groups, keyOf(item), () => []).push(item);
  return groups;
}

// ---- Figures ----

const grouped = count => count.toLocaleString("en");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
const capitalized = text => text.charAt(0).toUpperCase() + text.slice(1);
const percent = (seconds, whole = summary.seconds) =>
  `${(whole ? (100 * seconds) / whole : 0).toFixed(1)}%`;

function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(2)} s`;
  return `${(1000 * seconds).toFixed(seconds > 0 && seconds < 0.01 ? 1 : 0)} ms`;
}
