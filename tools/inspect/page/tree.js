// The sidebar of trees. The open one is drawn with its bridges, each under the trace that it
// leaves.

/** Indenting takes at most this many pixels, so that names keep their room in a deep tree. */
const MOST_INDENT = 72;
const INDENT_STEP = 12;

/**
 * Returns the traces in the order of their rows, hottest first, each with the lanes of its
 * ancestors' edges.
 */
function outlineOf(root) {
  const rows = [],
    unvisited = [{trace: root, depth: 0, lanes: []}];
  while (unvisited.length > 0) {
    const row = unvisited.pop();
    rows.push(row);
    const bridges = [...bridgesOf(row.trace)].sort(
      (a, b) => treeSeconds(a) - treeSeconds(b) || a.runs - b.runs,
    );
    bridges.forEach((trace, index) =>
      unvisited.push({
        trace,
        depth: row.depth + 1,
        lanes: index === 0 ? row.lanes : [...row.lanes, row.depth],
      }),
    );
  }
  return rows;
}

/** The time of each trace with all its bridges. A bridge comes after its parent. */
const secondsByTree = new Map(data.traces.map(trace => [trace.id, trace.seconds]));
for (const trace of [...data.traces].reverse()) {
  if (trace.parent)
    secondsByTree.set(trace.parent, secondsByTree.get(trace.parent) + secondsByTree.get(trace.id));
}
const treeSeconds = trace => secondsByTree.get(trace.id);

const traceFacts = (trace, ...more) =>
  facts(nameOf(trace), ...more, trace.discarded && (trace.discarded.reason || "discarded"));

function nodeRow({trace, depth, lanes}, step) {
  const at = lane => `left: ${lane * step + 4}px`;
  const node = entry(
    routeTo(trace),
    percent(trace.seconds),
    lanes.map(lane => html("i", {class: "lane-edge", style: at(lane)})),
    depth > 0 && html("i", {class: "edge", style: `${at(depth - 1)}; width: ${step}px`}),
    bridgesOf(trace).length > 0 && html("i", {class: "stem", style: at(depth)}),
    html("i", {
      class: "dot",
      style: `${at(depth)}; background: var(--${trace.tier ? "tier" + trace.tier : "idle"})`,
    }),
    briefGuestName(trace.guest),
    traceFacts(trace, !trace.discarded && (trace.tier ? `tier ${trace.tier}` : "not compiled")),
  );
  node.classList.add("node");
  node.lastChild.style.paddingLeft = `${depth * step + 14}px`;
  return node;
}

function openTree(tree) {
  const rows = outlineOf(traces.get(tree.trace));
  const step = Math.min(INDENT_STEP, MOST_INDENT / largest(rows, row => row.depth).depth);
  return html(
    "div",
    {id: "tree"},
    tree.bridges > 0 &&
      remark(`${percent(tree.seconds)} with its ${counted(tree.bridges, "bridge")}`),
    rows.map(row => nodeRow(row, step)),
  );
}

function closedTree(tree) {
  const root = traces.get(tree.trace);
  return entry(
    routeTo(root),
    percent(tree.seconds),
    briefGuestName(root.guest),
    traceFacts(root, tree.bridges > 0 && counted(tree.bridges, "bridge")),
  );
}

function drawTrees(trace) {
  const open = summary.trees.find(tree => tree.trace === trace?.root);
  draw(byId("sidebar"), `trees ${open?.trace}`, () => [
    html("h2", {}, "Trees, hottest first"),
    firstRows(summary.trees, tree => (tree === open ? openTree(tree) : closedTree(tree)), open),
  ]);
  chooseEntry(trace ? routeTo(trace) : {});
}
