// Streamlit takes a refused connection or download for a network's fault. This asks the gate, and shows its answer.
{
  let retry, link = null;
  async function check() {
    clearTimeout(retry);
    link = new URLSearchParams(location.search).get("as") ?? link;
    const address = new URL(`ended?as=${encodeURIComponent(link)}`, location.href);
    if (!link) return;
    const reply = await fetch(address, { method: "HEAD", cache: "no-store" }).catch(() => null);
    if (reply?.status === 403) location.replace(address);
    else if (!reply?.ok) retry = setTimeout(check, 2000);  // the server is away for now
  }
  addEventListener("click", (event) => event.target.closest?.("[data-testid=stDownloadButton]") && check(), true);
  // Not before it has connected, since until then the address may name someone else's link.
  const wasConnected = (changes) => changes.some((change) => change.oldValue === "CONNECTED");
  new MutationObserver((changes) => wasConnected(changes) && check())
    .observe(document.body, { subtree: true, attributeOldValue: true, attributeFilter: ["data-test-connection-state"] });
}
