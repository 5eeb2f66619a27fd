// Take away what came after Safari 16.4, and the full screen that an iPhone never had.
for (const [owner, names] of [
  [AbortSignal, "any"],
  [Array, "fromAsync"],
  [Object, "groupBy"],
  [Map, "groupBy"],
  [Map.prototype, "getOrInsert getOrInsertComputed"],
  [Math, "sumPrecise f16round"],
  [Promise, "withResolvers try"],
  [RegExp, "escape"],
  [URL, "canParse parse"],
  [Uint8Array, "fromBase64 fromHex"],
  [Uint8Array.prototype, "toBase64 toHex setFromBase64"],
  [ArrayBuffer.prototype, "transfer transferToFixedLength"],
  [Set.prototype, "union intersection difference symmetricDifference isSubsetOf isSupersetOf isDisjointFrom"],
  [Object.getPrototypeOf(Object.getPrototypeOf([].keys())), "map filter take drop flatMap reduce toArray forEach some every find"],
  [Response, "json"],
  [Response.prototype, "bytes"],
  [Blob.prototype, "bytes"],
  [ReadableStream, "from"],
  [ReadableStream.prototype, "values"],
  [PointerEvent.prototype, "getCoalescedEvents getPredictedEvents"],
  [Element.prototype, "checkVisibility moveBefore setHTMLUnsafe getHTML requestFullscreen webkitRequestFullscreen"],
  [HTMLElement.prototype, "popover showPopover hidePopover togglePopover"],
  [HTMLDialogElement.prototype, "requestClose closedBy"],
  [Document.prototype, "startViewTransition exitFullscreen fullscreenElement fullscreenEnabled"],
  [globalThis, "Iterator Temporal Float16Array requestIdleCallback scheduler"],
]) {
  for (const name of names.split(" ")) delete owner[name];
}
delete ReadableStream.prototype[Symbol.asyncIterator];

// A declaration that a browser does not know is dropped.
addEventListener("DOMContentLoaded", () => {
  const newer = /(?<=[{;] *\n? *)(font-size-adjust|scrollbar-width|user-select|d):[^;]*;/g;
  for (const style of document.querySelectorAll("style")) style.textContent = style.textContent.replace(newer, "");
});
