// Streamlit's shortcuts are dead while a box has the focus, so each box gives it up once it has done its job.
if (!window.geotextKeys) {
  window.geotextKeys = true;
  let released = null;  // the box that last did its job, until the reviewer turns to it again
  const release = (box) => setTimeout(() => {  // once the box itself has handled the event
    if (!box?.matches("input") || !document.querySelector(".st-key-undo")) return;
    released = box;
    box.blur();
  });

  for (const type of ["pointerdown", "input"]) addEventListener(type, () => { released = null; }, true);
  addEventListener("pointerup", (event) => {
    if (event.target.closest("[role=option]")) release(document.activeElement);
    else release(event.target.closest("[data-testid=stCheckbox]")?.querySelector("input"));
  }, true);
  addEventListener("keydown", (event) => {
    if (event.key === "Tab") released = null;
    if (["Enter", "Escape"].includes(event.key) && !event.isComposing) release(event.target);
    // A list gives the focus back to its box as it closes, so a key may still arrive there.
    if (event.target === released && /^[a-z1-9]$/i.test(event.key)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      released.blur();
      document.body.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  }, true);

  // A box that appears at the press of a key takes the focus, so that the reviewer can type on.
  const seen = new WeakSet();
  const take = (box) => {
    if (box.isConnected && !box.value) return requestAnimationFrame(() => take(box));  // its text comes a moment later
    box.focus();
    box.select();
  };
  new MutationObserver(() => {
    const box = document.querySelector(".st-key-focus input");
    if (box && !seen.has(box)) {
      seen.add(box);
      take(box);
    }
  }).observe(document.body, { childList: true, subtree: true });
}
