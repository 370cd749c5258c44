// A finding: its cause and its cure, above the code that it names. Nothing else is marked.

const routeToFinding = finding => ({finding: findings.indexOf(finding) + 1});

/** A finding quotes code in backticks, and names guest positions in full. */
const prose = text =>
  shortPosition(text)
    .split("`")
    .map((part, index) => (index % 2 ? html("code", {}, part) : part));

const findingEntry = finding =>
  entry(
    routeToFinding(finding),
    finding.seconds > 0 && percent(finding.seconds),
    prose(finding.title),
    html(
      "div",
      {},
      finding.source ? span("place", sourceName(finding.source)) : briefGuestName(finding.guest),
    ),
  );

/** With the findings, these add up to the run. */
function restOfTheTime() {
  const parts = [
    [data.why.nothing_to_mend, "Compiled code, with nothing to mend"],
    [data.why.small_findings, "Findings too small to tell from noise"],
    [data.why.log, "Writing the log"],
  ].filter(([seconds]) => seconds > 0);
  return (
    parts.length > 0 && [
      html("h2", {}, "The rest of the time"),
      parts.map(([seconds, words]) =>
        html("div", {class: "entry"}, span("figure", percent(seconds)), span("words faint", words)),
      ),
    ]
  );
}

function findingCard(finding) {
  const here = routeToFinding(finding),
    trace = traces.get(finding.trace);
  return html(
    "div",
    {id: "title", class: "card", tabindex: 0},
    viewHeading(
      span("name", prose(finding.title)),
      " ",
      span(
        "faint",
        joined([
          finding.seconds > 0 && `${percent(finding.seconds)}, ${duration(finding.seconds)}`,
          finding.kind,
        ]),
      ),
    ),
    html("p", {}, html("b", {}, "Cause "), prose(finding.cause)),
    finding.cure && html("p", {}, html("b", {}, "Cure "), prose(finding.cure)),
    html(
      "p",
      {class: "places"},
      joined([
        finding.source && ["at ", link(here, sourceName(finding.source))],
        ...finding.related.map(
          ({role, source}, index) =>
            source && [`${role} `, link({...here, related: index}, sourceName(source))],
        ),
        trace && [
          "in ",
          link(
            routeTo(trace, finding.line || ""),
            nameOf(trace),
            finding.line > 0 && `, line ${finding.line}`,
          ),
        ],
        finding.guest && guestName(finding.guest),
      ]),
    ),
  );
}

function showFinding() {
  const finding = findings[route.finding - 1];
  draw(byId("sidebar"), "findings", () => [
    html("h2", {}, "Findings, costliest first"),
    findings.map(findingEntry),
    restOfTheTime(),
  ]);
  chooseEntry({finding: route.finding});
  if (!finding) {
    return showNothing(
      findings.length > 0
        ? `This log has no finding ${route.finding}.`
        : "weft-inspect has found nothing to mend.",
    );
  }
  const trace = traces.get(finding.trace);
  const hasCode =
    trace ||
    finding.source ||
    guestLines.has(finding.guest) ||
    finding.related.some(each => each.source);
  draw(byId("view"), `finding ${route.finding}`, () => [
    findingCard(finding),
    hasCode && html("div", {id: "work"}, trace && listingPane(trace, "optimized"), sourcePanes()),
  ]);
  if (!hasCode) return;

  const picked = trace?.optimized?.[Number(route.line)] ? Number(route.line) : undefined;
  const related = finding.related[Number(route.related)];
  if (picked !== undefined) {
    showSourcesOfLine(trace, trace.optimized, picked);
  } else {
    showGuestSource(
      finding.guest,
      finding.line > 0 ? stackOf(trace?.optimized?.[finding.line]?.[FRAME]).slice(1) : [],
    );
    const source = related ? related.source : finding.source;
    showInterpreterSource(
      source,
      source ? related?.role : "This finding names no line of the interpreter.",
    );
  }
  if (trace) chooseLine(picked ?? (finding.line || undefined));
}
