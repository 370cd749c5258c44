// The URL's fragment is the page's whole state, as in #trace=37&line=5. Whatever changes the view
// changes the URL, and `render` then follows it. So Back, reloading and bookmarks all work.

/** The timeline's part of the state, which links leave as it is. */
const LASTING_KEYS = ["from", "to", "clock"];

const parseRoute = fragment => Object.fromEntries(new URLSearchParams(fragment.slice(1)));
let route = parseRoute(location.hash);

const fragmentOf = target =>
  "#" + new URLSearchParams(Object.entries(target).filter(([, value]) => (value ?? "") !== ""));

const routeTo = (code, line) => ({[isRegion(code) ? "region" : "trace"]: code.id, line});

const link = (target, ...children) => html("a", {href: fragmentOf(target)}, children);

/** A row of a list: a figure, and words that wrap beside it. */
const entry = (target, figure, ...words) =>
  html(
    "a",
    {class: "entry", href: fragmentOf(target), "data-stop": ""},
    span("figure", figure),
    span("words", words),
  );

/** Marks the sidebar's entry for this route, if it has one. */
function chooseEntry(target) {
  choose(byId("sidebar"), byId("sidebar").querySelector(`.entry[href="${fragmentOf(target)}"]`));
}

/** Opens a view, as a new step of the browser's history. */
function go(target) {
  const fragment = fragmentOf({
    ...Object.fromEntries(LASTING_KEYS.map(key => [key, route[key]])),
    ...target,
  });
  writeUrl();
  if (fragment !== fragmentOf(route)) history.pushState(null, "", fragment);
  follow(fragment);
}

/** Changes a detail of the view, such as its line. Back does not stop at each of those. */
function amend(changes) {
  follow(fragmentOf({...route, ...changes}));
  clearTimeout(urlTimer);
  if (performance.now() - urlWrittenAt >= LEAST_MILLISECONDS_BETWEEN_URLS) writeUrl();
  else urlTimer = setTimeout(writeUrl, LEAST_MILLISECONDS_BETWEEN_URLS);
}

// A browser ignores, or throws at, a page that changes its URL as fast as a held key repeats.
const LEAST_MILLISECONDS_BETWEEN_URLS = 100;
let urlTimer,
  urlWrittenAt = -Infinity;

function writeUrl() {
  clearTimeout(urlTimer);
  if (fragmentOf(parseRoute(location.hash)) !== fragmentOf(route))
    history.replaceState(null, "", fragmentOf(route));
  urlWrittenAt = performance.now();
}

function follow(fragment) {
  route = parseRoute(fragment);
  render();
}

function startRouter() {
  addEventListener("popstate", () => {
    clearTimeout(urlTimer);
    follow(location.hash);
  });
  addEventListener("click", event => {
    const target = event.target.closest("a[href]");
    if (!target || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(parseRoute(target.getAttribute("href")));
  });
  render();
}
