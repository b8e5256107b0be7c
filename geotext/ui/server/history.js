// Streamlit adds a step to the browser's history whenever the address changes, and one action may change it twice: a
// move to another page empties it before the view is put back. Here each action adds one step, so one Back undoes it.
{
  // An action is a gesture that reaches the server. Closing a popover is none, nor is a map's message that it has loaded.
  let hasGestured = false;  // since the last message
  let hasActed = false;  // since the last step
  for (const type of ["pointerdown", "click", "keydown", "input"]) addEventListener(type, () => { hasGestured = true; }, true);
  addEventListener("message", (event) => { hasGestured ||= !!event.data?.value?.last_clicked; }, true);  // from a map
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (message) {
    hasActed ||= hasGestured;
    hasGestured = false;
    send.call(this, message);
  };

  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    // A click on the link to the open page empties the address before it tells the server.
    const isOwnLink = window.event?.type === "click";
    const leavesPage = new URL(url, location.href).pathname !== location.pathname;
    const hasView = new URLSearchParams(location.search).has("corpus");
    if (isOwnLink || (hasActed && (hasView || leavesPage))) push(state, title, url);
    else history.replaceState(state, title, url);
    hasActed = false;
  };
}
