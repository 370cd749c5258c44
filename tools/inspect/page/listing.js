// The operations of a trace or a region, under the guest lines and the C++ lines that made them.

const STAGE_NAMES = new Map([
  ["raw", "as recorded"],
  ["optimized", "optimized"],
  ["llvm", "LLVM IR"],
  ["asm", "assembly"],
]);

/** Returns the lines of one stage, or null if the page had no room for them. */
function linesOf(code, stage) {
  const rows = code[stage] === undefined ? [] : code[stage];
  if (rows === null || stage === "optimized" || stage === "raw") return rows;
  // An instruction takes its origin from its operation, and has no note or link of its own.
  return rows.map(([text, number, seconds, offset]) => {
    const origin = code.optimized[number];
    return [
      offset === undefined ? text : `${offset.toString(16).padStart(4)}  ${text}`,
      origin[SOURCE],
      origin[FRAME],
      seconds,
      "",
      0,
      origin[TRACE],
      origin[NUMBER],
    ];
  });
}

/** The hottest line or, if none was sampled, the first that has a source. */
function lineToOpenAt(lines, isWanted = () => true) {
  const numbers = [...lines.keys()].filter(number => isWanted(lines[number]));
  return largest(numbers, number => lines[number][SECONDS] + (lines[number][SOURCE] ? 1e-9 : 0));
}

/**
 * The links to where a line may go on: its guard's bridges, or the code of the location that it
 * names.
 */
function linksFrom(line) {
  const trace = traces.get(line[TRACE]);
  const isGuard = /^(guard|branch)/.test(line[TEXT]);
  const bridges =
    trace && isGuard ? bridgesOf(trace).filter(bridge => bridge.guard === line[NUMBER]) : [];
  const root = largest(
    rootsByAnchor.get(line[ANCHOR]) ?? [],
    each => (each.discarded ? 0 : 1e9) + each.seconds,
  );
  return [...bridges, root].filter(Boolean).map(next => link(routeTo(next), `→ ${nameOf(next)}`));
}

function operationRow(code, stage, line, number, matches) {
  const note = line[NOTE].replace(/, bridge \d.*/, ""); // The links name the bridges.
  const links = stage === "optimized" ? linksFrom(line) : [];
  const isHeading = /^(entry )?b\d+\(/.test(line[TEXT]);
  return html(
    "div",
    {
      class: `row operation${matches(line) ? " match" : ""}${isHeading ? " block" : ""}`,
      "data-line": number,
      "data-stop": "",
    },
    span("figure", line[SECONDS] > 0 && percent(line[SECONDS])),
    span("number", number),
    span(
      "text",
      line[ANCHOR] ? shortPosition(line[TEXT]) : line[TEXT],
      note && span("note", `  #\u00a0${note}`),
      links.map(each => ["  ", each]),
    ),
    isRegion(code) &&
      !isHeading &&
      html(
        "a",
        {
          class: "origin",
          href: fragmentOf({trace: line[TRACE], line: line[NUMBER]}),
          title: `Made from line ${line[NUMBER]} of trace ${line[TRACE]}`,
        },
        `${line[TRACE]}:${line[NUMBER]}`,
      ),
  );
}

function guestHeading(stack) {
  const text = guestText(stack[0].guest);
  return html(
    "div",
    {class: "guest-heading"},
    stack.length > 1 &&
      html(
        "span",
        {class: "depth", title: `Inlined ${stack.length - 1} deep`},
        stack.length > 6 ? `›${stack.length - 1} ` : "›".repeat(stack.length - 1) + " ",
      ),
    briefGuestName(stack[0].guest),
    text && ["  ", html("b", {}, text)],
  );
}

/**
 * Each guest line gets a section, so that its heading can stay in sight while its operations scroll
 * by.
 */
function listingRows(code, stage, lines, matches) {
  const sections = [html("div", {})];
  let positions, sourceId;
  lines.forEach((line, number) => {
    const stack = stackOf(line[FRAME]),
      source = sources.get(line[SOURCE]);
    const linePositions = stack.map(frame => frame.guest).join("\n");
    if (stack.length > 0 && linePositions !== positions) {
      sections.push(html("div", {}, guestHeading(stack)));
      [positions, sourceId] = [linePositions, 0];
    }
    if (source && line[SOURCE] !== sourceId) {
      sections
        .at(-1)
        .append(
          html(
            "div",
            {class: "cpp-heading"},
            span("place", sourceName(source)),
            "  ",
            span("faint", sourceText(source)),
          ),
        );
      sourceId = line[SOURCE];
    }
    sections.at(-1).append(operationRow(code, stage, line, number, matches));
  });
  return sections;
}

function listingPane(code, stage) {
  const lines = linesOf(code, stage);
  const select = event => {
    const line = event.target.closest(".operation")?.dataset.line;
    if (line !== undefined && line !== route.line) amend({line, related: ""});
  };
  const command =
    `weft-inspect show ${data.log} ${isRegion(code) ? code.traces[0] + " --tier 2" : code.id}` +
    (stage === "optimized" ? "" : ` --stage ${stage}`);
  return html(
    "div",
    {
      id: "operations",
      class: "code",
      role: "group",
      "aria-label": "Operations",
      "data-stops": "down",
      focusin: event => event.target.closest(".chosen") || select(event),
      click: select,
      keydown: event =>
        event.key === "Enter" &&
        event.target.matches(".operation") &&
        event.target.querySelector("a")?.click(),
    },
    lines
      ? listingRows(code, stage, lines, route.match ? lineMatcher(route.match) : () => false)
      : remark(
          "The page has no room for the lines of code this cold. ",
          isRegion(code) ? "This prints its first trace's hottest region: " : "This prints them: ",
          html("code", {}, command),
        ),
  );
}

/** Marks one line of the listing, or none. */
function chooseLine(number) {
  choose(
    byId("operations"),
    byId("operations").querySelector(`.operation[data-line="${Number(number)}"]`),
  );
}

/**
 * Has both source panes show where a line came from. A line without an origin borrows its
 * neighbour's.
 */
function showSourcesOfLine(code, lines, number) {
  const nearest = column =>
    lines?.slice(0, number + 1).findLast(line => line[column]) ?? lines?.find(line => line[column]);
  const [innermost, ...callers] = stackOf(nearest(FRAME)?.[FRAME]);
  showGuestSource(innermost?.guest ?? guestOf(code), callers);
  const start = isRegion(code) ? traces.get(code.traces[0]) : code;
  const source = sources.get(nearest(SOURCE)?.[SOURCE] ?? start.source);
  showInterpreterSource(
    source,
    !source
      ? "The log names no line of the interpreter for this."
      : lines?.[number]?.[SOURCE]
        ? ""
        : nearest(SOURCE)
          ? "the nearest line that is known"
          : "where the trace's tree starts",
  );
}

/** Moves to the next line that matches the search or, without a search, to the next hottest. */
function goToNextLine() {
  const pane = byId("operations");
  if (!pane) return;
  const chosen = pane.querySelector(".chosen");
  const rows = route.match
    ? [...pane.querySelectorAll(".match")]
    : largestFirst(
        stopsOf(pane).filter(row => row.firstChild.textContent),
        row => parseFloat(row.firstChild.textContent),
      );
  rows[(rows.indexOf(chosen) + 1) % rows.length]?.focus();
}
