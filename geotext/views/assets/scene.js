// The scene is what lies over the base map. streamlit-folium replaces all of it at any change, so it is given stand-ins,
// and the layers that are the same as before stay as they are.
{
  const LASTING = ["shapes", "points", "labels", "legend"];
  let map, isDue = false, turns = 0, ahead = [], left = null;
  let shown = new Map();  // the layers on the map, by their descriptions and data
  const asked = new Set();

  function show(scene) {
    const before = shown, changedPanes = new Set(), lastKept = new Map(), added = [];
    shown = new Map();
    for (const [description, data] of scene) {
      const key = `${description} ${data}`;
      if (shown.has(key)) continue;
      let entry = before.get(key);
      // Within a pane the later layer is on top, so one cannot stay if another has to go beneath it.
      if (entry?.lasts && !changedPanes.has(entry.pane) && entry.turn > (lastKept.get(entry.pane) ?? -1)) {
        before.delete(key);
        lastKept.set(entry.pane, entry.turn);
      } else {
        const spec = geotext.specOf(description);
        entry = { layer: geotext(spec, data), lasts: LASTING.includes(spec.kind), pane: spec.z ?? spec.kind, turn: turns++ };
        changedPanes.add(entry.pane);
        added.push(entry.layer);
      }
      shown.set(key, entry);
    }
    for (const { layer } of before.values()) map.removeLayer(layer);
    for (const layer of added) map.addLayer(layer);
  }

  function showSoon() {
    if (isDue) return;
    isDue = true;
    queueMicrotask(() => {
      isDue = false;
      show(asked);
      if (left && left.subject === map.subject) map.setView(left.centre, left.zoom, { animate: false });  // it was a wrong guess
      left = null;
    });
  }

  geotext.inScene = (...layer) => Object.assign(new L.Layer(), {
    onAdd(own) { map = own; asked.add(layer); showSoon(); },
    onRemove() { asked.delete(layer); showSoon(); },
  });

  // The scene that is expected next. It can be shown at once, until the server's next scene confirms or replaces it.
  geotext.kinds.ahead = (spec) => Object.assign(new L.Layer(), { onAdd() { ahead = spec.layers; }, onRemove() { ahead = []; } });
  geotext.showAhead = () => {
    if (!ahead.length) return false;
    left = { subject: map.subject, centre: map.getCenter(), zoom: map.getZoom() };
    show(ahead);
    return true;
  };
}
