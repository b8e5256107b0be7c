// What a narrow screen needs: the answer to a tap on a map and each name to review are brought into view,
// and the menu closes after a choice.
if (!window.geotextPhone) {
  window.geotextPhone = true;
  const isNarrow = () => matchMedia("(max-width: 640px)").matches;
  const state = () => document.querySelector("[data-testid=stApp]")?.dataset.testScriptState;

  addEventListener("message", (event) => {
    if (!event.data?.value?.last_clicked || !isNarrow()) return;
    const began = Date.now(), waiting = setInterval(() => {
      if (state() === "running" || Date.now() - began < 400) return;
      clearInterval(waiting);
      const answer = document.querySelector(".st-key-answer, .st-key-verdicts");
      answer?.scrollIntoView({ behavior: "smooth", block: answer.offsetHeight > innerHeight ? "start" : "nearest" });
    }, 100);
  }, true);

  let reviewed;
  new MutationObserver(() => {
    const name = isNarrow() && document.querySelector(".st-key-card .heading");
    if (name && name.textContent !== reviewed) name.scrollIntoView({ block: "start" });
    reviewed = name?.textContent;
  }).observe(document.body, { childList: true, subtree: true });

  addEventListener("click", (event) => {
    if (event.target.closest?.("[data-testid=stSidebarNavLink]")) {
      setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click(), 50);
    }
  }, true);
}
