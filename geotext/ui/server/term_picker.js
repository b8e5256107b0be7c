// In a box of terms, Enter takes what was typed. Streamlit would take its best match, so "snow" became "snowing".
{
  let hasMoved = false;  // with the arrows, since the last letter
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const press = async (box, key) => {
    for (const type of ["keydown", "keyup"]) box.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true, cancelable: true }));
    await frame();
  };
  addEventListener("input", () => { hasMoved = false; }, true);
  addEventListener("keydown", async (event) => {
    const box = event.target;
    if (!event.isTrusted || !box.matches?.("input[role=combobox][aria-label=Terms]")) return;
    hasMoved ||= /^(Arrow(Up|Down)|Page)/.test(event.key);
    if (event.key !== "Enter" || event.isComposing || hasMoved || !box.value.trim()) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    await frame();
    // The list ends with the typed text, unless that is one of its options, which then comes first.
    await press(box, "End");
    if (!box.getAttribute("aria-activedescendant")?.endsWith("__creatable__")) await press(box, "Home");
    await press(box, "Enter");
  }, true);
}
