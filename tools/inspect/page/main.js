// Draws the view that the URL names, and starts the page.

/** A view is open if the route has one of its keys. The first is open otherwise. */
const VIEWS = [
  {name: "Profile", keys: [], home: {}, show: showProfile},
  {
    name: "Findings",
    keys: ["finding"],
    home: {finding: 1},
    count: findings.length,
    show: showFinding,
  },
  {name: "Traces", keys: ["trace"], home: {trace: "hottest"}, count: traces.size, show: showTrace},
  {
    name: "Regions",
    keys: ["region"],
    home: {region: "hottest"},
    count: regions.size,
    show: showRegion,
  },
  {
    name: "Setbacks",
    keys: ["abort", "invalidation"],
    home: setbackGroups[0]?.[0].route ?? {abort: "none"},
    count: setbacks.length,
    show: showSetback,
  },
  {name: "Search", keys: ["search"], show: showSearch},
];
const TABS = VIEWS.filter(view => view.home);

const viewHeading = (...children) => html("h2", {id: "heading", tabindex: -1}, children);

function showNothing(words) {
  draw(byId("view"), `nothing ${words}`, () => html("div", {id: "title"}, viewHeading(words)));
}

function render() {
  const view = VIEWS.find(each => each.keys.some(key => key in route)) ?? VIEWS[0];
  const focused = document.activeElement,
    focusedEntry = byId("sidebar").contains(focused);
  hideTooltip();
  document.body.dataset.view = view.name;
  TABS.forEach((tab, index) =>
    byId("tabs").children[index].setAttribute("aria-current", tab === view),
  );
  if (focused !== byId("search") || route.search !== undefined)
    byId("search").value = route.search ?? route.match ?? "";
  drawTimeline();
  view.show();
  const subject = byId("heading").firstChild.textContent.trim();
  document.title = `${subject} · ${summary.program} · weft-inspect`;
  settleStops();
  if (focused && !focused.isConnected && document.activeElement === document.body)
    restoreFocus(focusedEntry);
}

/** What had the focus has gone with the former view. The keyboard should not have to start over. */
function restoreFocus(wasInSidebar) {
  const next =
    (wasInSidebar && byId("sidebar").querySelector(".chosen")) ||
    byId("operations")?.querySelector(".chosen");
  (next ?? byId("heading")).focus({preventScroll: true});
}

function drawHeader() {
  byId("program").textContent = summary.program;
  setChildren(
    byId("tabs"),
    TABS.map(({name, home, count}) =>
      link(home, name, count !== undefined && span("faint", ` ${grouped(count)}`)),
    ),
  );
  byId("totals").textContent =
    `${duration(summary.seconds)} on the guest's thread, ` +
    `${duration(summary.wall_seconds)} by the clock · ${counted(summary.exits, "exit")}`;
  const notices = [
    !summary.complete &&
      `The log is cut off after ${duration(summary.wall_seconds)}, so some counts are missing.`,
    data.off && "The JIT was off.",
  ].filter(Boolean);
  byId("notices").textContent = notices.join(" ");
  byId("notices").hidden = notices.length === 0;
}

drawHeader();
startTooltips();
startTimeline();
startSearch();
startKeyboard(
  new Map([
    ...TABS.map((tab, index) => [String(index + 1), () => go(tab.home)]),
    ["/", () => byId("search").select()],
    ["?", () => byId("help").showModal()],
    ["n", goToNextLine],
    ["u", () => byId("guard-link")?.click()],
    ["+", () => zoomBy(2)],
    ["=", () => zoomBy(2)],
    ["-", () => zoomBy(1 / 2)],
    ["0", zoomToWholeRun],
  ]),
);
byId("help-button").addEventListener("click", () => byId("help").showModal());
addEventListener("resize", render);
startRouter();
