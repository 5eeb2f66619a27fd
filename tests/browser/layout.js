// Every piece of text in a widget that is cut off, or that lies on other text.
(root) => {
  const faults = [], box = (node) => node.getBoundingClientRect(), edge = box(root);
  if (root.scrollWidth > root.clientWidth + 1) faults.push("the widget is wider than its frame");
  for (const picture of root.querySelectorAll(".tr-panel svg[viewBox]")) {
    const frame = box(picture), scale = frame.width / picture.viewBox.baseVal.width;
    const texts = [...picture.querySelectorAll("text")].filter((text) => box(text).width > 0);
    // A line of text is taller than its letters, so trim the leading before comparing.
    const inked = texts.map((text) => {
      const { left, right, top, bottom } = box(text), turned = text.hasAttribute("transform");
      const [dx, dy] = turned ? [2 * scale, 0] : [0, 2 * scale];
      return { left: left + dx, right: right - dx, top: top + dy, bottom: bottom - dy };
    });
    inked.forEach((a, i) => {
      const words = texts[i].textContent;
      if (parseFloat(getComputedStyle(texts[i]).fontSize) * scale < 8.5) faults.push("text is too small to read");
      if (a.left < frame.left - 1 || a.right > frame.right + 1 || a.top < frame.top - 1 || a.bottom > frame.bottom + 1)
        faults.push(`clipped: ${words}`);
      inked.slice(0, i).forEach((b, j) => {
        if (Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1)
          faults.push(`overlap: ${texts[j].textContent} / ${words}`);
      });
    });
  }
  for (const node of root.querySelectorAll("figcaption, td, th, button, .tr-control, .tr-narration")) {
    if (node.scrollWidth > node.clientWidth + 1 && !node.querySelector("button")) faults.push(`clipped: ${node.textContent}`);
    if (!node.closest(".tr-scroll") && box(node).right > edge.right) faults.push(`outside: ${node.textContent}`);
  }
  return [...new Set(faults)];
}
