// Returns each piece of visible text with less contrast than the 4.5 to 1 of WCAG, and how many it
// has measured.
(() => {
  const coloursIn = style =>
    (style.match(/rgba?\([^)]*\)/g) ?? [])
      .map(colour => colour.match(/[\d.]+/g).map(Number))
      .filter(([, , , alpha]) => alpha !== 0);
  const luminance = colour =>
    [0.2126, 0.7152, 0.0722].reduce((sum, weight, index) => {
      const part = colour[index] / 255;
      return sum + weight * (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    }, 0.05);
  const backgroundsOf = node => {
    const style = getComputedStyle(node),
      own = coloursIn(style.backgroundImage + style.backgroundColor);
    return own.length > 0 ? own : backgroundsOf(node.parentElement);
  };
  const hasText = node =>
    [...node.childNodes].some(child => child.nodeType === Node.TEXT_NODE && child.data.trim());
  const nodes = [...document.body.querySelectorAll("*")].filter(
    node => hasText(node) && node.checkVisibility(),
  );
  const faint = nodes.filter(node => {
    const style = getComputedStyle(node);
    const ink = luminance(coloursIn(node instanceof SVGElement ? style.fill : style.color)[0]);
    return (
      style.opacity !== "1" ||
      backgroundsOf(node)
        .map(luminance)
        .some(ground => Math.max(ink, ground) / Math.min(ink, ground) < 4.5)
    );
  });
  return {measured: nodes.length, faint: faint.map(node => node.outerHTML)};
})();
