// Streamlit adds a step to the browser's history whenever the address changes, and one action may change it twice: a
// move to another page empties it before the view is put back. Here each action adds one step, so one Back undoes it.
if (!window.geotextHistory) {
  window.geotextHistory = true;
  let hasActed = false;  // since the last step was added. An action is whatever the page tells the server
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    hasActed = true;
    send.call(this, message);
  };

  const hasView = (address) => new URLSearchParams(address.search).has("corpus");
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const next = new URL(url, location.href);
    const staysOnPage = next.pathname === location.pathname;
    const completesLastStep = staysOnPage && hasView(next) && !(hasActed && hasView(location));
    if (completesLastStep) history.replaceState(state, title, url);
    else push(state, title, url);
    hasActed = false;
  };
}
