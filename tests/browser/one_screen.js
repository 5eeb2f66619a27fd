// The worst of each measure over every step, and over every tab at the end. Questions are answered on the way.
async root => {
  const scrubber = root.querySelector(".tr-scrubber input"), frame = root.closest(".jp-WindowedPanel-outer");
  const worst = { height: 0, above: 0, text: Infinity, past: 0, steps: 0 }, box = (node) => node.getBoundingClientRect();
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const shapes = () => [...root.querySelectorAll(".tr-picture")].map((picture) => picture.style.cssText + picture.offsetHeight).join();
  let before;
  async function measure() {
    if (shapes() !== before) await painted(); // a new picture's type is set when it is painted
    before = shapes();
    worst.height = Math.max(worst.height, box(root).height);
    worst.above = Math.max(worst.above, box(root.querySelector(".tr-panel")).top - box(root).top);
    for (let node = root; node !== frame.parentElement; node = node.parentElement)
      worst.past = Math.max(worst.past, node.scrollWidth - node.clientWidth, box(node).right - box(frame).right);
    const words = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (words.nextNode()) {
      const part = words.currentNode.parentElement;
      if (!words.currentNode.data.trim() || !part.checkVisibility() || !box(part).width) continue;
      const { a, b } = part.getScreenCTM?.() ?? { a: 1, b: 0 };
      const size = parseFloat(getComputedStyle(part).fontSize) * Math.hypot(a, b);
      if (size < worst.text) [worst.text, worst.words] = [size, words.currentNode.data];
    }
  }
  const reach = (step) => ((scrubber.value = step), scrubber.dispatchEvent(new Event("input", { bubbles: true })), +scrubber.value === step);
  for (let step = 0; step <= scrubber.max; step++, worst.steps++) {
    if (!reach(step)) root.querySelector(".tr-prompt button").click();
    if (!reach(step)) throw new Error(`Step ${step} cannot be reached.`);
    await measure();
  }
  for (let k = 0, tab; (tab = root.querySelectorAll(".tr-tabs button")[k]); k++) tab.click(), await measure();
  return worst;
}
