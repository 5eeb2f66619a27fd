// A clock inside the page: from a real mouse or key event to the end of the frame that paints its last effect.
(() => {
  const OUT = ".jp-OutputArea-output ", now = () => performance.now();
  let m = null, width = 0, pixel;

  // A ResizeObserver fires in the frame that renders a change, and a message posted from it arrives after that frame.
  const afterFrame = new MessageChannel();
  afterFrame.port1.onmessage = () => m?.unpainted && Object.assign(m, { painted: now(), busy: now(), unpainted: false });
  function changed() {
    if (!m?.start || (m.ready && (m.dom || !m.ready()))) return;
    Object.assign(m, { dom: now(), busy: now(), unpainted: true });
    if (!pixel) {
      pixel = document.body.appendChild(document.createElement("div"));
      pixel.style.cssText = "position: fixed; height: 1px; contain: strict";
      new ResizeObserver(() => afterFrame.port2.postMessage(0)).observe(pixel);
    }
    pixel.style.width = `${(width = (width % 1000) + 1)}px`;
  }

  for (const type of ["click", "keydown", "pointerup"])
    addEventListener(type, (event) => m && event.key !== "Control" && (m.start = m.busy = event.timeStamp), true);
  new MutationObserver((records) => {
    if (!m?.start) return;
    const touched = (record) => (record.target.closest ? record.target : record.target.parentElement)?.closest(OUT + m.picture);
    if (m.picture === "img") document.querySelector(`${OUT}img[src^='data:']`)?.decode().then(changed, () => {});
    else if (m.ready || records.some(touched)) changed();
  }).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

  const tally = (data) => m?.start && Object.assign(m, { bytes: m.bytes + (data.byteLength ?? data.length), busy: now() });
  window.WebSocket = class extends WebSocket {
    constructor(url, ...rest) {
      super(url, ...rest);
      if (this.url.includes("/kernels/")) this.addEventListener("message", (event) => tally(event.data));
    }
  };

  window.probe = {
    /** Time changes inside `picture`; with `ready`, only until that many of each selector are on the page. */
    arm(picture, ready) {
      const whole = () => Object.entries(ready).every(([selector, n]) => document.querySelectorAll(OUT + selector).length >= n);
      m = { picture, bytes: 0, ready: ready && whole };
    },
    async result(quiet) {
      const deadline = now() + 60_000;
      while (!m.painted || m.unpainted || now() - m.busy < quiet) {
        if (now() > deadline) throw new Error("the picture did not change, or never settled");
        await new Promise((done) => setTimeout(done, 50));
      }
      const { start, painted, busy, bytes } = m;
      m = null;
      return { time: painted - start, settled: busy - start, bytes };
    },
    /** Frames a second over the next two seconds. */
    async frameRate() {
      const start = await new Promise(requestAnimationFrame);
      for (let frames = 1; ; frames++) {
        const elapsed = (await new Promise(requestAnimationFrame)) - start;
        if (elapsed > 2000) return (1000 * frames) / elapsed;
      }
    },
  };
})();
