// Searches all that the page holds, without regard to case. "trace 37" and "region 8" find just
// that.

const textMatcher = query => {
  const wanted = query.trim().toLowerCase();
  return (...texts) => texts.some(text => text?.toLowerCase().includes(wanted));
};

const sourceWords = source => (source ? [`${source.file}:${source.line}`, sourceText(source)] : []);
const guestWords = position => [
  position,
  shortPosition(position),
  guestText(position),
  guestLines.get(position)?.file.name,
];

/**
 * Returns a test of a line: of its text, its note, and the guest line and the C++ line that made
 * it.
 */
function lineMatcher(query) {
  const has = textMatcher(query);
  const idsWhere = (table, test) =>
    new Set([...table].filter(([, each]) => test(each)).map(([id]) => id));
  const sourceIds = idsWhere(sources, source => has(...sourceWords(source)));
  const frameIds = idsWhere(frames, frame => has(...guestWords(frame.guest)));
  return line =>
    sourceIds.has(line[SOURCE]) || frameIds.has(line[FRAME]) || has(line[TEXT], line[NOTE]);
}

const codeEntry = (code, target, more) =>
  entry(
    target,
    percent(code.seconds),
    `${capitalized(nameOf(code))} `,
    guestName(guestOf(code)),
    more,
  );
const setbackEntry = setback =>
  entry(
    setback.route,
    duration(setback.time),
    `${titleOfSetback(setback)} `,
    guestName(setback.guest),
    " ",
    span("place", sourceName(sources.get(setback.source))),
  );

/**
 * Traces, bridges, tracelets and aborts are numbered together, so any of those words finds them
 * all.
 */
function entriesByNumber(query) {
  const [, word, digits] =
    /^(trace|bridge|tracelet|abort|region|unit|)\s*#?(\d+)$/i.exec(query.trim()) ?? [];
  if (!digits) return [];
  const id = Number(digits),
    wantsRegion = /region|unit/i.test(word);
  const codes = [!wantsRegion && traces.get(id), (wantsRegion || !word) && regions.get(id)].filter(
    Boolean,
  );
  return [
    ...codes.map(code => codeEntry(code, routeTo(code))),
    ...setbacks.filter(each => !wantsRegion && each.id === id).map(setbackEntry),
  ];
}

function codeResults(codes, query, matches) {
  const has = textMatcher(query);
  const hits = new Map(codes.map(code => [code, (code.optimized ?? []).filter(matches)]));
  const found = codes.filter(
    code => hits.get(code).length > 0 || has(...guestWords(guestOf(code)), code.discarded?.reason),
  );
  return [
    largestFirst(found, code => code.seconds),
    code => {
      const [first] = hits.get(code);
      return codeEntry(
        code,
        {
          ...routeTo(code, code.optimized?.includes(first) ? code.optimized.indexOf(first) : ""),
          match: first && query,
        },
        first &&
          html(
            "div",
            {class: "faint"},
            `${counted(hits.get(code).length, "line")}, as `,
            html("code", {}, first[TEXT]),
          ),
      );
    },
  ];
}

/** Returns each kind of result: its heading, what was found, and how to make an entry of one. */
function resultsFor(query) {
  const has = textMatcher(query),
    matches = lineMatcher(query);
  const secondsIn = each => wholeProfile.total.get(each)?.seconds ?? 0;
  return [
    ["By number", entriesByNumber(query), each => each],
    [
      "Findings",
      findings.filter(each =>
        has(
          each.title,
          each.kind,
          each.cause,
          each.cure,
          each.guest,
          ...[each, ...each.related].flatMap(({source}) => sourceWords(source)),
        ),
      ),
      findingEntry,
    ],
    [
      "Aborts and invalidations",
      setbacks.filter(each =>
        has(
          titleOfSetback(each),
          each.cause.replaceAll("_", " "),
          meaningOf(each),
          each.guest,
          each.callee,
          ...placesOf(each).flatMap(([, source]) => sourceWords(source)),
        ),
      ),
      setbackEntry,
    ],
    [
      "Functions",
      largestFirst(
        functions.filter(each => has(each.name, each.position)),
        secondsIn,
      ),
      each => entry({function: each.id}, percent(secondsIn(each)), functionName(each)),
    ],
    ["Traces", ...codeResults(data.traces, query, matches)],
    ["Regions", ...codeResults(data.regions, query, matches)],
  ].filter(([, found]) => found.length > 0);
}

function showSearch() {
  draw(byId("sidebar"), "none", () => []);
  draw(byId("view"), `search ${route.search}`, () => {
    const results = route.search.trim() ? resultsFor(route.search) : [];
    const unsearched = data.traces.filter(trace => trace.optimized === null).length;
    return [
      html(
        "div",
        {id: "title"},
        viewHeading("Search ", span("faint", route.search)),
        unsearched > 0 &&
          html(
            "p",
            {class: "faint"},
            `The page leaves out the lines of ${counted(unsearched, "cold trace")}.`,
          ),
      ),
      html(
        "div",
        {id: "results", "data-stops": "down"},
        results.length === 0 && remark("Nothing matches."),
        results.map(([heading, found, makeEntry]) =>
          html(
            "section",
            {},
            html("h2", {}, `${heading} · ${grouped(found.length)}`),
            firstRows(found, makeEntry),
          ),
        ),
      ),
    ];
  });
}

function startSearch() {
  let routeBefore = {};
  const firstResult = () => byId("results")?.querySelector(".entry");
  fill(
    byId("search"),
    {
      input: ({target: {value}}) => {
        if (route.search === undefined) routeBefore = route;
        if (value === "") go(routeBefore);
        else if (route.search === undefined) go({search: value});
        else amend({search: value});
      },
      keydown: event => {
        if (event.key !== "Enter" && event.key !== "ArrowDown") return;
        event.preventDefault();
        if (route.search === undefined && event.target.value !== "")
          return go({search: event.target.value});
        firstResult()?.focus();
        if (event.key === "Enter") firstResult()?.click();
      },
    },
    [],
  );
}
