// The views of a trace and of a region: what it is, how it was reached, its operations and their
// sources.

const MOST_LINKS_IN_A_LINE = 12;

/** Links to traces or regions. Past the first few, they wait behind a button. */
function linksTo(codes, makeLink = code => link(routeTo(code), code.id)) {
  const links = joined(codes.map(makeLink), ", ");
  if (links.length <= MOST_LINKS_IN_A_LINE) return links;
  const more = html(
    "button",
    {
      class: "link",
      click: () => {
        const rest = span("", links.slice(MOST_LINKS_IN_A_LINE));
        more.replaceWith(rest);
        rest.querySelector("a").focus();
      },
    },
    `, and ${grouped(links.length - MOST_LINKS_IN_A_LINE)} more`,
  );
  return [links.slice(0, MOST_LINKS_IN_A_LINE), more];
}

function stageLinks(code, shown) {
  const stages = [...STAGE_NAMES].filter(([stage]) => code[stage] !== undefined);
  return (
    stages.length > 1 &&
    span(
      "stages",
      joined(
        stages.map(([stage, name]) =>
          stage === shown ? html("b", {}, name) : link({...routeTo(code), stage}, name),
        ),
        " | ",
      ),
    )
  );
}

function titleOfTrace(trace, stage) {
  const parent = traces.get(trace.parent);
  const invalidation = trace.discarded && setbacks.find(each => each.traces?.includes(trace.id));
  const fate =
    trace.discarded &&
    `${trace.discarded.reason || "discarded"} at ${duration(trace.discarded.time)}`;
  const regionLink = region =>
    link(
      routeTo(
        region,
        lineToOpenAt(region.optimized ?? [], line => line[TRACE] === trace.id),
      ),
      nameOf(region),
    );
  return [
    facts(
      `${percent(trace.seconds)} of the time`,
      `${counted(trace.operations, "operation")} of ${grouped(trace.recorded)} recorded`,
      `${counted(trace.runs, "run")} at tier 1`,
      `made at ${duration(trace.time)}`,
      invalidation ? link(invalidation.route, fate) : fate,
    ),
    html(
      "p",
      {},
      joined([
        parent &&
          fill(
            link(
              routeTo(parent, trace.guard),
              `↑ Its guard, line ${trace.guard} of ${nameOf(parent)}`,
            ),
            {id: "guard-link"},
            [],
          ),
        trace.regions.length > 0 && span("regions", "Tier 2: ", linksTo(trace.regions, regionLink)),
        stageLinks(trace, stage),
      ]),
    ),
  ];
}

function titleOfRegion(region, stage) {
  const members = [...new Set(region.traces)].map(id => traces.get(id));
  return [
    facts(
      `${percent(region.seconds)} of the time`,
      counted(region.operations, "operation"),
      counted(region.bytes, "byte"),
      `compiled in ${duration(region.compile_seconds)}`,
      `installed at ${duration(region.time)}`,
    ),
    html(
      "p",
      {},
      joined([
        span("members", `Holds ${counted(members.length, "trace")}: `, linksTo(members)),
        stageLinks(region, stage),
      ]),
    ),
  ];
}

function showCode(code) {
  const stage =
    STAGE_NAMES.has(route.stage) && code[route.stage] !== undefined ? route.stage : "optimized";
  draw(byId("view"), [nameOf(code), stage, route.match].join(), () => [
    html(
      "div",
      {id: "title"},
      viewHeading(`${capitalized(nameOf(code))} `, guestName(guestOf(code))),
      isRegion(code) ? titleOfRegion(code, stage) : titleOfTrace(code, stage),
    ),
    html("div", {id: "work"}, listingPane(code, stage), sourcePanes()),
  ]);
  const lines = linesOf(code, stage);
  const number = lines?.[Number(route.line)] ? Number(route.line) : lineToOpenAt(lines ?? []);
  showSourcesOfLine(code, lines, number);
  chooseLine(number);
}

function showTrace() {
  const trace = traces.get(
    route.trace === "hottest" ? summary.trees[0]?.trace : Number(route.trace),
  );
  drawTrees(trace);
  if (trace) return showCode(trace);
  showNothing(
    traces.size > 0
      ? `This log has no trace ${route.trace}.`
      : data.off
        ? "Nothing was traced, as the JIT was off."
        : "Nothing was traced.",
  );
}

function showRegion() {
  const ranked = largestFirst(data.regions, region => region.seconds);
  const region = route.region === "hottest" ? ranked[0] : regions.get(Number(route.region));
  const isListed = ranked.indexOf(region) < ENTRIES_AT_A_TIME;
  draw(byId("sidebar"), `regions ${isListed || region.id}`, () => [
    html("h2", {}, "Regions, hottest first"),
    firstRows(
      ranked,
      each =>
        entry(
          routeTo(each),
          percent(each.seconds),
          briefGuestName(guestOf(each)),
          facts(nameOf(each), counted(new Set(each.traces).size, "trace")),
        ),
      region,
    ),
  ]);
  chooseEntry(region ? routeTo(region) : {});
  if (region) return showCode(region);
  showNothing(
    regions.size > 0 ? `This log has no region ${route.region}.` : "Nothing reached tier 2.",
  );
}
