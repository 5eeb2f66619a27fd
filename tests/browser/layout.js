// Every piece of text in a widget that is too small, is cut off, or lies on other text.
(root, smallest) => {
  const faults = [], box = (node) => node.getBoundingClientRect(), edge = box(root);
  const scrolls = (node) => [node.scrollWidth > node.clientWidth + 1, node.scrollHeight > node.clientHeight + 1].some(Boolean);
  if (root.scrollWidth > root.clientWidth + 1) faults.push("the widget is wider than its frame");
  for (const part of root.querySelectorAll(".tr-stage, .tr-body"))
    if (scrolls(part)) faults.push(`too much for its place: ${part.parentElement.textContent.slice(0, 30)}`);
  for (const picture of root.querySelectorAll(".tr-picture > svg")) {
    const { a: scale, e: left, f: top } = picture.getScreenCTM(), { width, height } = picture.viewBox.baseVal;
    const frame = { left, top, right: left + width * scale, bottom: top + height * scale };
    const texts = [...picture.querySelectorAll("text")].filter((text) => box(text).width > 0 && text.checkVisibility({ opacityProperty: true }));
    // A line of text is taller than its letters, so trim the leading before comparing.
    const inked = texts.map((text) => {
      const { left, right, top, bottom } = box(text), turned = text.getScreenCTM().b !== 0;
      const [dx, dy] = turned ? [2 * scale, 0] : [0, 2 * scale];
      return { left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy };
    });
    inked.forEach((a, i) => {
      const words = texts[i].textContent, { a: across, b: up } = texts[i].getScreenCTM();
      const size = parseFloat(getComputedStyle(texts[i]).fontSize) * Math.hypot(across, up);
      if (size < smallest - 0.05) faults.push(`text of ${size.toFixed(1)} px in a picture`);
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 || a.bottom > frame.bottom + 1)
        faults.push(`clipped: ${words}`);
      inked.slice(0, i).forEach((b, j) => {
        if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1)
          faults.push(`overlap: ${texts[j].textContent} / ${words}`);
      });
    });
  }
  for (const node of root.querySelectorAll("figcaption, td, th, button, small, .tr-control, .tr-narration, .tr-caption, .tr-note")) {
    if (node.scrollWidth > node.clientWidth + 1 && !node.querySelector("td button, small")) faults.push(`clipped: ${node.textContent}`);
    if (!node.closest(".tr-scroll") && box(node).right > edge.right) faults.push(`outside: ${node.textContent}`);
    if (parseFloat(getComputedStyle(node).fontSize) < smallest - 0.05) faults.push(`small text: ${node.textContent}`);
  }
  return [...new Set(faults)];
}
