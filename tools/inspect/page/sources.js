// The two panes of source: the guest's, and the interpreter's.

/**
 * A guest file is drawn in overlapping parts of three times this, so that a long one stays quick.
 */
const LINES_TO_A_PART = 400;

const sourcePane = (id, label) =>
  html(
    "section",
    {id, class: "pane source"},
    html("h3", {}),
    html("div", {class: "code", tabindex: 0, role: "group", "aria-label": label}),
  );
const guestPane = () => sourcePane("guest-source", "The guest's source");
const interpreterPane = () => sourcePane("cpp-source", "The interpreter's source");
const sourcePanes = () => html("div", {id: "sources"}, guestPane(), interpreterPane());

const sourceRow = (number, text, figure) =>
  html(
    "div",
    {class: "row", "data-line": number},
    figure !== undefined && span("figure", figure),
    span("number", number),
    span("text", text),
  );

function showRemark(pane, heading, words) {
  setChildren(pane.firstChild, heading);
  draw(pane.lastChild, `remark ${words}`, () => remark(words));
}

function showRows(pane, heading, key, makeRows, line) {
  setChildren(pane.firstChild, heading);
  draw(pane.lastChild, key, makeRows);
  choose(pane.lastChild, pane.lastChild.querySelector(`[data-line="${line}"]`));
}

/**
 * `role` says what the line is, if that is not plain. Without a source, it says why there is none.
 */
function showInterpreterSource(source, role) {
  const pane = byId("cpp-source");
  if (!source) return showRemark(pane, span("label", "Interpreter"), role);
  const file = files.get(source.file);
  const heading = [
    span("label", "Interpreter"),
    span("place", sourceName(source)),
    role && span("faint", ` · ${role}`),
    html("div", {class: "one-line faint", title: source.file}, file?.name ?? source.file),
  ];
  if (!file?.lines.has(source.line)) {
    return showRemark(
      pane,
      heading,
      `This line of ${source.file} could not be read when the page was made. ` +
        "Run weft-inspect html in the interpreter's checkout.",
    );
  }
  showRows(
    pane,
    heading,
    `file ${source.file}`,
    () =>
      [...file.lines].map(([number, text]) => [
        number > 1 && !file.lines.has(number - 1) && sourceRow("⋮", ""),
        sourceRow(number, text),
      ]),
    source.line,
  );
}

function callerList([nearest, ...others]) {
  const words = frame => ["inlined in ", briefGuestName(frame.guest)];
  if (others.length === 0) return html("div", {class: "callers faint"}, words(nearest));
  return html(
    "details",
    {class: "callers faint"},
    html("summary", {}, words(nearest), ` and ${others.length} more`),
    others.map(frame => html("div", {}, words(frame))),
  );
}

/**
 * Beside each line stands its share of `profile`. `callers` are the frames that it is inlined in.
 */
function showGuestSource(position, callers = [], profile = wholeProfile) {
  const pane = byId("guest-source"),
    at = guestLines.get(position),
    label = span("label", "Guest");
  if (!position) return showRemark(pane, label, "No guest position belongs to this.");
  const inlining = callers.length > 0 && callerList(callers);
  if (!at) {
    return showRemark(
      pane,
      [label, guestName(position), inlining],
      "The log has no text for this position. It has if the driver's .location prints FILE:LINE.",
    );
  }
  const {file, line} = at;
  const heading = [
    label,
    guestName(position),
    file.assumed &&
      html(
        "span",
        {
          class: "faint",
          title: "The position names no file, and this is the only one on the command line.",
        },
        ` · presumably in ${baseName(file.name)}`,
      ),
    inlining,
  ];
  if (file.lines?.[line - 1] === undefined) {
    return showRemark(
      pane,
      heading,
      `The program could not read this line of ${file.name} when it wrote the log.`,
    );
  }
  const first = Math.max(0, Math.floor(line / LINES_TO_A_PART) - 1) * LINES_TO_A_PART;
  const end = first + 3 * LINES_TO_A_PART;
  const shareOf = number => {
    const tally = profile.lines.get(file)?.get(number);
    return tally ? percent(tally.seconds, profile.all.seconds) : "";
  };
  showRows(
    pane,
    heading,
    ["file", file.id, first, profile.from, profile.to].join(),
    () => [
      first > 0 && sourceRow("⋮", "", ""),
      file.lines
        .slice(first, end)
        .map((text, index) => sourceRow(first + index + 1, text, shareOf(first + index + 1))),
      end < file.lines.length && sourceRow("⋮", "", ""),
    ],
    line,
  );
}
