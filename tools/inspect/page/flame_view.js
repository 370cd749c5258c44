// The profile: a flame graph of guest functions, and where one of them spends its time.
// It covers the stretch that the timeline shows.

const BOX_HEIGHT = 21;
const LEAST_BOX_SHARE = 0.002;
const LEAST_SHARE_WITH_NAME = 0.03;
const FINDINGS_IN_PROFILE = 3;

/** Colours a box or a bar from left to right, by the share of each activity. */
function stripes(tally) {
  let done = 0;
  const edge = () => `${((100 * done) / tally.seconds).toFixed(2)}%`;
  const stops = tally.parts().map(([activity, seconds]) => {
    const start = edge();
    done += seconds;
    return `var(--${activity}) ${start} ${edge()}`;
  });
  return `background: linear-gradient(to right, ${stops.join()})`;
}

const splitText = tally =>
  tally
    .parts()
    .map(
      ([activity, seconds]) =>
        `${activityLabels.get(activity)}: ${percent(seconds, tally.seconds)}`,
    );

const functionName = each =>
  html(
    "span",
    {class: each.isGuest ? "guest" : each.isNative ? "place" : "activity", title: each.position},
    breakable(each.name),
  );

// ---- The graph ----

/** `left` and `width` are parts of the graph's width. */
function boxElement(box, profile, left, width) {
  const tally = profile.boxes.get(box);
  const words = [
    box.function.name,
    `${percent(tally.seconds, profile.all.seconds)}, ${duration(tally.seconds)}`,
    ...splitText(tally),
  ];
  if (box.function.firstLine) words.splice(1, 0, box.function.firstLine);
  return html(
    "a",
    {
      class: `box${box.function.isGuest ? "" : " other"}`,
      href: fragmentOf({box: box.id || ""}),
      "data-stop": "",
      "data-box": box.id,
      "data-tip": words.join("\n"),
      "aria-label": words.join(". "),
      style:
        `left: ${100 * left}%; width: ${100 * width}%; top: ${box.depth * BOX_HEIGHT}px; ` +
        stripes(tally),
    },
    width >= LEAST_SHARE_WITH_NAME && box.function.name,
  );
}

/**
 * The box `widest` and its callers take the whole width. Callees stand below, the guest's and the
 * largest first.
 */
function boxElements(widest, profile) {
  const secondsOf = box => profile.boxes.get(box)?.seconds ?? 0;
  const elements = [];
  for (let box = widest.parent; box; box = box.parent)
    elements.unshift(boxElement(box, profile, 0, 1));
  const place = (box, left) => {
    const width = secondsOf(box) / secondsOf(widest);
    if (width >= LEAST_BOX_SHARE) {
      elements.push(boxElement(box, profile, left, width));
      const callees = largestFirst(box.children.values(), secondsOf);
      for (const callee of largestFirst(callees, each => (each.function.isGuest ? 1 : 0)))
        left += place(callee, left);
    }
    return width;
  };
  place(widest, 0);
  return elements;
}

/** Up goes to the caller, down to the largest callee, and left and right along the row. */
function moveInGraph(event) {
  const boxOf = element => boxes[element.dataset.box];
  if (!event.target.matches(".box") || event.altKey) return;
  const box = boxOf(event.target),
    all = stopsOf(byId("flame"));
  const row = all.filter(each => boxOf(each).depth === box.depth),
    index = row.indexOf(event.target);
  const moves = {
    ArrowUp: all.find(each => boxOf(each) === box.parent),
    ArrowDown: all.find(each => boxOf(each).parent === box),
    ArrowLeft: row[index - 1],
    ArrowRight: row[index + 1],
  };
  if (!(event.key in moves)) return;
  event.preventDefault();
  moves[event.key]?.focus();
}

function drawGraph(widest, marked, profile) {
  const graph = byId("flame"),
    focused = graph.querySelector(":focus")?.dataset.box;
  draw(graph, [widest.id, profile.from, profile.to].join(), () => {
    if (profile.all.seconds === 0) return remark("No sample was taken in so short a time.");
    const elements = boxElements(widest, profile);
    const depth = Math.max(...elements.map(each => boxes[each.dataset.box].depth));
    return html("div", {style: `height: ${(depth + 1) * BOX_HEIGHT}px`}, elements);
  });
  for (const element of stopsOf(graph)) {
    element.classList.toggle("marked", boxes[element.dataset.box].function === marked);
  }
  graph.querySelector(`[data-box="${focused}"]`)?.focus();
}

// ---- One function ----

/** Lists the traces in which these spots lie. Each entry opens its hottest line among them. */
function placeEntries(spots, profile) {
  const secondsOf = spot => profile.spots.get(spot);
  const groups = groupBy(
    spots.filter(spot => spot.trace),
    spot => spot.trace,
  ).values();
  return firstRows(
    largestFirst(groups, group => sum(group, secondsOf)),
    group => {
      const {trace: id, line} = largest(group, secondsOf),
        trace = traces.get(id);
      return entry(
        routeTo(trace, line),
        percent(sum(group, secondsOf), profile.all.seconds),
        `${nameOf(trace)} `,
        briefGuestName(trace.guest),
      );
    },
  );
}

/** Says why the interpreter ran these spots. */
function reasonRows(spots, profile) {
  const secondsIn = group => sum(group, spot => profile.spots.get(spot));
  return largestFirst(
    groupBy(
      spots.filter(spot => spot.reason),
      spot => spot.reason,
    ).values(),
    secondsIn,
  ).map(group =>
    html(
      "div",
      {class: "entry reason"},
      span("figure", percent(secondsIn(group), profile.all.seconds)),
      span("words", `in the interpreter: ${group[0].reason}`),
    ),
  );
}

/** Describes all of a function's time or, given a box, its time under those callers. */
function drawFunction(chosen, box, profile) {
  const isUnderBox = spot =>
    chosen === spot.functions[box.depth - 1] && ancestorAt(spot.box, box.depth) === box;
  const spots = [...profile.spots.keys()].filter(spot =>
    box ? isUnderBox(spot) : spot.functions.includes(chosen),
  );
  const tally = (box ? profile.boxes.get(box) : profile.total.get(chosen)) ?? new Tally();
  draw(byId("details"), String(Boolean(chosen.source)), () => [
    html("section", {id: "function", class: "pane"}),
    chosen.source ? interpreterPane() : guestPane(),
  ]);
  draw(byId("function"), [chosen.id, box?.id, profile.from, profile.to].join(), () => [
    html("h3", {}, span("label", box ? "This box" : "Function"), functionName(chosen)),
    html(
      "div",
      {class: "list", "data-stops": "down"},
      html(
        "ul",
        {class: "split"},
        html(
          "li",
          {},
          html(
            "b",
            {},
            `${percent(tally.seconds, profile.all.seconds)}, ${duration(tally.seconds)}`,
          ),
          " with its callees",
        ),
        tally
          .parts()
          .map(([activity], index) => html("li", {}, swatch(activity), splitText(tally)[index])),
      ),
      reasonRows(spots, profile),
      placeEntries(spots, profile),
    ),
  ]);
  if (chosen.source) return showInterpreterSource(chosen.source);

  // Its hottest line may be a call, so each spot counts for the function's own position in its
  // stack.
  const positionIn = spot =>
    chosen.isGuest
      ? (stackOf(spot.frame).find(frame => guestFunctionAt(frame.entered) === chosen)?.guest ??
        chosen.position)
      : spot.interpreted || frames.get(spot.frame)?.guest;
  const hottest = largest([...groupBy(spots, positionIn)], ([, group]) =>
    sum(group, spot => profile.spots.get(spot)),
  );
  showGuestSource(hottest?.[0] ?? chosen.position, [], profile);
}

const ancestorAt = (box, depth) => (box.depth > depth ? ancestorAt(box.parent, depth) : box);

// ---- The view ----

function drawFunctionList(ranked, chosen, profile) {
  const isListed = ranked.indexOf(chosen) < ENTRIES_AT_A_TIME;
  draw(
    byId("sidebar"),
    ["functions", profile.from, profile.to, isListed || chosen.id].join(),
    () => [
      findings.length > 0 && [
        html("h2", {}, "Top findings"),
        findings.slice(0, FINDINGS_IN_PROFILE).map(findingEntry),
      ],
      html("h2", {}, "Functions, by own time"),
      firstRows(
        ranked,
        each => {
          const tally = profile.own.get(each),
            width = (100 * tally.seconds) / profile.own.get(ranked[0]).seconds;
          return entry(
            {function: each.id},
            percent(tally.seconds, profile.all.seconds),
            functionName(each),
            each.firstLine && html("code", {class: "one-line faint"}, each.firstLine),
            html("div", {class: "bar", style: `width: ${width}%; ${stripes(tally)}`}),
          );
        },
        chosen,
      ),
    ],
  );
  chooseEntry({function: chosen?.id});
}

function showProfile() {
  const profile = shownProfile();
  const ranked = largestFirst(profile.own.keys(), each => profile.own.get(each).seconds);
  const asked = boxes[Number(route.box)],
    box = asked?.parent && profile.boxes.has(asked) ? asked : undefined;
  const marked = box?.function ?? functions[route.function - 1];
  const chosen = marked ?? ranked.find(each => each.isGuest) ?? ranked[0];
  drawFunctionList(ranked, chosen, profile);
  draw(byId("view"), `profile ${Boolean(chosen)}`, () => [
    html(
      "div",
      {id: "title"},
      viewHeading("Flame graph ", html("span", {id: "stretch", class: "faint"})),
      html(
        "p",
        {class: "faint"},
        "A stack holds the guest functions in one trace, or the one interpreted, then ",
        html("i", {}, "C++"),
        ". It lacks callers that were not inlined.",
      ),
    ),
    html("div", {
      id: "flame",
      role: "group",
      "aria-label": "Flame graph",
      "data-stops": "across",
      keydown: moveInGraph,
    }),
    chosen && html("div", {id: "details"}),
  ]);
  byId("stretch").textContent = isZoomed()
    ? `from ${shownStretch().map(duration).join(" to ")}`
    : "of the whole run";
  drawGraph(box ?? boxes[0], marked, profile);
  if (chosen) drawFunction(chosen, box, profile);
}
