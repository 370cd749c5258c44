// Aborts and invalidations. The sidebar groups those with one cause at one line of the interpreter.

const setbackGroups = largestFirst(
  groupBy(setbacks, each => [each.kind, each.cause, each.source].join()).values(),
  group => group.length,
);

const INVALIDATION_MEANINGS = new Map([
  ["quasi_immutable", "a quasi-immutable was written or destroyed"],
  ["immutable", "an immutable was changed or destroyed, or a polymorphic object was"],
  ["object_died", "an object that was a constant was collected"],
  ["object_changed", "an object that was a constant took part in a become"],
  [
    "heap_changed",
    "the thread made or destroyed its heap, or the heap collected outside the runtime",
  ],
  ["thread_changed", "the runtime moved to another thread, and the code used a thread-local"],
]);

const meaningOf = setback =>
  setback.meaning ?? INVALIDATION_MEANINGS.get(setback.cause) ?? setback.cause;
const titleOfSetback = setback => `${capitalized(setback.kind)}: ${setback.cause}`;

/** Returns the lines of the interpreter that play a part, each as its role and its source. */
function placesOf(setback) {
  const places =
    setback.kind === "abort"
      ? [
          ["stopped at", setback.source],
          ["most operations from", setback.busiest],
        ]
      : [
          ["written at", setback.written],
          ["read at", setback.read],
        ];
  return places.map(([role, id]) => [role, sources.get(id)]).filter(([, source]) => source);
}

function setbackCard(setback) {
  const parent = traces.get(setback.parent);
  const lost = (setback.traces ?? []).map(id => traces.get(id)).filter(Boolean);
  return html(
    "div",
    {id: "title", class: "card", tabindex: 0},
    viewHeading(`${titleOfSetback(setback)} `, span("faint", `at ${duration(setback.time)}`)),
    setback.kind === "abort"
      ? html(
          "p",
          {},
          `Trace ${setback.id}, from `,
          guestName(setback.guest),
          parent && [" in ", link(routeTo(parent), nameOf(parent))],
          `, was abandoned after ${counted(setback.recorded, "operation")}, `,
          `because ${meaningOf(setback)}.`,
          setback.callee && [" Its largest callee was ", guestName(setback.callee), "."],
        )
      : html(
          "p",
          {},
          `${capitalized(meaningOf(setback))}. ${counted(lost.length, "trace")} relied on it: `,
          linksTo(lost),
        ),
    html(
      "p",
      {class: "places"},
      joined(
        placesOf(setback).map(([role, source], index) => [
          `${role} `,
          link({...setback.route, related: index}, sourceName(source)),
        ]),
      ),
    ),
  );
}

function showSetback() {
  const setback = setbacks.find(isOpen),
    open = setbackGroups.find(group => group.includes(setback));
  const isListed = !open || open.indexOf(setback) < ENTRIES_AT_A_TIME;
  draw(
    byId("sidebar"),
    `setbacks ${setbackGroups.indexOf(open)} ${isListed || open.indexOf(setback)}`,
    () => [
      html("h2", {}, "Aborts and invalidations"),
      firstRows(
        setbackGroups,
        group => {
          const words = [
            titleOfSetback(group[0]),
            html("div", {class: "place"}, sourceName(sources.get(group[0].source))),
          ];
          if (group !== open) return entry(group[0].route, `${grouped(group.length)} ×`, words);
          return html(
            "div",
            {class: "open-group"},
            html(
              "div",
              {class: "entry"},
              span("figure", `${grouped(group.length)} ×`),
              span("words", words),
            ),
            firstRows(
              group,
              each => entry(each.route, duration(each.time), briefGuestName(each.guest)),
              setback,
            ),
          );
        },
        open,
      ),
    ],
  );
  chooseEntry(setback?.route ?? {});
  if (!setback) {
    return showNothing(
      setbacks.length > 0
        ? "This log has no such abort or invalidation."
        : "No recording was abandoned, and no code invalidated.",
    );
  }
  draw(byId("view"), fragmentOf(setback.route), () => [
    setbackCard(setback),
    html("div", {id: "work"}, sourcePanes()),
  ]);
  const [role, source] = placesOf(setback)[Number(route.related ?? 0)] ?? [
    "The log names no line of the interpreter for this.",
  ];
  showGuestSource(setback.guest);
  showInterpreterSource(source, role);
}
