// Streamlit's shortcuts are dead while a box has the focus, so each box gives it up once it has done its job.
if (!window.geotextKeys) {
  window.geotextKeys = true;
  // Shortcuts go by the key's code, so that the α of a Greek keyboard is an A, and the & of a French one a 1.
  const shortcutOf = (event) => /^[a-z1-9]$/i.test(event.key) ? event.key.toUpperCase()
    : String.fromCharCode(event.keyCode).match(/[A-Z1-9]/)?.[0] ?? "";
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
    if (event.target === released && shortcutOf(event)) {
      event.preventDefault();
      event.stopImmediatePropagation();
      released.blur();
      document.body.dispatchEvent(new KeyboardEvent("keydown", event));
    }
  }, true);

  // As soon as a verdict has reached the server, the map turns to the next name. Until the rest of the card follows, its
  // buttons are still the last name's, so they are dimmed and take no key. Undo is for the last name anyway.
  const app = document.querySelector("[data-testid=stApp]"), page = document.body;
  const VERDICTS = ":is(.st-key-rejections, [class*=st-key-accept-], [class*=st-key-skip-], [class*=st-key-merge-]) button:enabled";
  const isVerdict = (key) => [...document.querySelectorAll(`${VERDICTS} kbd`)].some((shown) => shown.textContent === key);
  let hasVerdict = false;  // whether the last gesture was one
  addEventListener("keydown", (event) => {
    const key = event.target.matches("input, textarea") || event.ctrlKey || event.metaKey || event.altKey ? "" : shortcutOf(event);
    if (page.hasAttribute("data-turning") && key && key !== "U") event.stopImmediatePropagation();
    else hasVerdict = !event.shiftKey && isVerdict(key);
  }, true);
  addEventListener("click", (event) => {
    const isHeld = event.target.closest(".st-key-card button") && !event.target.closest(".st-key-undo");
    if (page.hasAttribute("data-turning") && isHeld) event.stopImmediatePropagation();
    else hasVerdict = !!event.target.closest(VERDICTS);
  }, true);
  new MutationObserver(() => {
    const turns = hasVerdict && app.dataset.testScriptState === "running";
    hasVerdict = false;
    page.toggleAttribute("data-turning", turns && !!document.querySelector(".st-key-card iframe")?.contentWindow.geotext?.showAhead?.());
  }).observe(app, { attributeFilter: ["data-test-script-state"] });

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
