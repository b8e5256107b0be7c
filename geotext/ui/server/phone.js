// What a narrow screen needs: the answer to a tap on a map or a table and each name to review are brought into view,
// and the menu closes after a choice.
{
  const isNarrow = () => matchMedia("(max-width: 640px)").matches;
  const state = () => document.querySelector("[data-testid=stApp]")?.dataset.testScriptState;

  // The answer to a tap is kept in view while the page settles around it, until the reader does something else.
  let answer, address, waiting;
  function reveal() {
    if (!answer || !isNarrow() || state() === "running" || location.href === address) return;
    const part = document.querySelector(answer);
    part?.scrollIntoView({ behavior: "smooth", block: part.offsetHeight > innerHeight ? "start" : "nearest" });
  }
  function revealSoon() {
    clearTimeout(waiting);
    if (answer) waiting = setTimeout(reveal, 200);
  }
  new MutationObserver(revealSoon).observe(document.body, { childList: true, subtree: true, attributeFilter: ["data-test-script-state", "height"] });
  for (const type of ["pointerdown", "wheel", "keydown", "popstate"]) addEventListener(type, () => { answer = null; }, true);
  addEventListener("message", (event) => {
    if (event.data?.value?.last_clicked) [answer, address] = [".st-key-answer, .st-key-verdicts", null];
  }, true);
  // A row that is picked goes into the address, and is shown on a map that is above its table.
  addEventListener("pointerup", (event) => {
    if (event.target.closest?.("[data-testid=stDataFrame]")) [answer, address] = ["iframe[title*=st_folium]", location.href];
  }, true);

  let reviewed;
  new MutationObserver(() => {
    const name = isNarrow() && document.querySelector(".st-key-card .heading, .st-key-drawing .heading");
    const subject = name && `${name.textContent} ${!!name.closest(".st-key-drawing")}`;
    if (name && subject !== reviewed) name.scrollIntoView({ block: "start" });
    reviewed = subject;
  }).observe(document.body, { childList: true, subtree: true });

  // Streamlit closes its menu at a press beside it. Its button is a toggle, and would reopen a menu that has closed itself.
  addEventListener("click", (event) => {
    if (!event.target.closest?.("[data-testid=stSidebarNavLink]")) return;
    document.querySelector("[data-testid=stMain]").dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
  });
}
