// A list of a thousand rows must not be a thousand stops for Tab. So each group, marked
// `data-stops`, offers Tab one of its members, marked `data-stop`, and the arrows move among them.

const ROWS_TO_A_PAGE = 15;

const stopsOf = group => [...group.querySelectorAll("[data-stop]")];

/** The links within a row can be reached while that row is the group's stop. */
function setTabbable(stop, isTabbable) {
  for (const node of [stop, ...stop.querySelectorAll("a")]) node.tabIndex = isTabbable ? 0 : -1;
}

function offerStop(group, stop) {
  for (const former of group.querySelectorAll(
    '[data-stop][tabindex="0"], [data-stop]:not([tabindex])',
  )) {
    if (former !== stop) setTabbable(former, false);
  }
  if (stop) setTabbable(stop, true);
}

/** Call this after drawing. */
function settleStops() {
  for (const group of document.querySelectorAll("[data-stops]")) {
    offerStop(
      group,
      group.querySelector("[data-stop]:focus-within") ??
        group.querySelector("[data-stop].chosen") ??
        group.querySelector("[data-stop]"),
    );
  }
}

/** Returns the stop that the key leads to, if it is one that moves. */
function stopAfterKey(stop, key) {
  const group = stop.closest("[data-stops]");
  const [back, forth] =
    group.dataset.stops === "down" ? ["ArrowUp", "ArrowDown"] : ["ArrowLeft", "ArrowRight"];
  const step = {
    [back]: -1,
    [forth]: 1,
    PageUp: -ROWS_TO_A_PAGE,
    PageDown: ROWS_TO_A_PAGE,
    Home: -Infinity,
    End: Infinity,
  }[key];
  if (!step) return undefined;
  const stops = stopsOf(group);
  return stops[Math.max(0, Math.min(stops.length - 1, stops.indexOf(stop) + step))];
}

/** `shortcuts` maps keys to what they do, anywhere but in a field. */
function startKeyboard(shortcuts) {
  addEventListener("focusin", event => {
    const stop = event.target.closest("[data-stop]");
    if (stop) offerStop(stop.closest("[data-stops]"), stop);
  });
  addEventListener("keydown", event => {
    const isTaken = event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey;
    if (isTaken || event.target.closest("input, select, dialog")) return;
    const stop = event.target.closest("[data-stop]");
    const next = stop && stopAfterKey(stop, event.key);
    if (!next && !shortcuts.has(event.key)) return;
    event.preventDefault();
    if (next) next.focus();
    else shortcuts.get(event.key)();
  });
}
