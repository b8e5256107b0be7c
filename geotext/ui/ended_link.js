// Streamlit takes a refused connection or download for a network's fault. This asks the gate, and shows its answer.
if (!window.geotextEndedLink) {
  window.geotextEndedLink = true;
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
  new MutationObserver(check).observe(document.querySelector("[data-testid=stApp]") ?? document.body, { attributeFilter: ["data-test-connection-state"] });
}
