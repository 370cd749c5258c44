// One tooltip for the charts. Unlike a title, it comes at once, and for the keyboard too.

function showTooltip(x, y, children) {
  const tooltip = setChildren(byId("tooltip"), children);
  tooltip.hidden = false;
  tooltip.style.left = "0"; // So that it is measured at its full width.
  tooltip.style.left = `${Math.max(4, Math.min(x, innerWidth - tooltip.offsetWidth - 8))}px`;
  tooltip.style.top = `${Math.min(y + 6, innerHeight - tooltip.offsetHeight - 4)}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}

/** Gives a tooltip to whatever has `data-tip`. */
function startTooltips() {
  const showFor = event => {
    const owner = event.target.closest("[data-tip]");
    if (!owner) return;
    const {left, bottom} = owner.getBoundingClientRect();
    showTooltip(event.clientX ?? left, bottom, owner.dataset.tip);
  };
  addEventListener("pointerover", showFor);
  addEventListener("focusin", event => event.target.matches(":focus-visible") && showFor(event));
  addEventListener("pointerout", hideTooltip);
  addEventListener("focusout", hideTooltip);
  addEventListener("keydown", event => event.key === "Escape" && hideTooltip());
}
