// Fill the screen. Where no element may, as on an iPhone or in some frames, fill the window.

/**
 * Enter or leave the larger view.
 * @param {HTMLElement} root @param {(filling: number) => void} show hears whether the window is now filled
 */
async function toggleFill(root, show) {
  if (root.matches(".tr-window > *")) return /** @type {HTMLDialogElement} */ (root.parentElement).close();
  if (!document.fullscreenEnabled || !root.requestFullscreen) return fillWindow(root, show);
  if (root.matches(":fullscreen")) return document.exitFullscreen();
  await root.requestFullscreen().catch(() => fillWindow(root, show));
}

/**
 * A modal dialog lies above the whole page, whatever clips the notebook's cells, and Escape closes it.
 * @param {HTMLElement} root @param {(filling: number) => void} show
 */
function fillWindow(root, show) {
  const room = document.createElement("div"), dialog = room.appendChild(document.createElement("dialog"));
  room.style.height = `${root.offsetHeight}px`; // so that the page behind stays where it is
  Object.assign(dialog, { className: "tr-window", ariaLabel: root.ariaLabel });
  const shown = (/** @type {number} */ filling) => (show(filling), root.focus({ preventScroll: true }));
  dialog.onclose = () => (room.replaceWith(root), shown(0));
  root.replaceWith(room);
  dialog.append(root);
  dialog.showModal();
  shown(1);
}
