// The editor of an outline, by mouse or by touch. It outlives the page's reruns, which replace the map's layers.
geotext.kinds.draw = (spec) => {
  const make = (tag, textContent, more) => Object.assign(document.createElement(tag), { textContent, ...more });
  const toCorners = (ring) => ring.map(([lng, lat]) => L.latLng(lat, lng));

  function open(map) {
    const shape = L.polygon([], { color: spec.colour, weight: 2.5, fillOpacity: 0.15, interactive: false, pane: "tooltipPane" });
    const handles = L.layerGroup(), box = make("div", "", { className: "legend tools" }), past = [];
    let corners = toCorners(spec.outline), isFresh = !corners.length, draggedAt = 0;

    function show() {
      shape.setLatLngs(corners);
      handles.clearLayers();
      corners.forEach((corner, i) => {
        const icon = L.divIcon({ className: "corner", iconSize: [26, 26] });
        L.marker(corner, { icon, draggable: true, keyboard: false, pane: "popupPane" }).addTo(handles)
          .on("drag", ({ latlng }) => shape.setLatLngs(corners.with(i, latlng)))
          .on("dragend", ({ target }) => { draggedAt = Date.now(); change(corners.with(i, target.getLatLng())); })
          // A tap on the first corner closes a new outline, and one on any other corner removes it.
          .on("click", () => { if (isFresh && !i && corners.length > 2) isFresh = false; else if (!justDragged()) change(corners.toSpliced(i, 1)); });
      });
    }
    const justDragged = () => Date.now() - draggedAt < 200;
    function report() {
      show();
      geotext.report({ outline: { subject: spec.subject, corners: corners.map(({ lng, lat }) => [lng, lat]) } });
    }
    function change(changed, fresh = isFresh) {
      past.push([corners, isFresh]);
      [corners, isFresh] = [changed, fresh];
      report();
    }
    // While an outline is first being drawn, a corner goes after the last. Later it goes into the nearest side.
    function add({ latlng, layerPoint }) {
      if (justDragged()) return;
      const points = corners.map((corner) => map.latLngToLayerPoint(corner));
      const gaps = points.map((point, i) => L.LineUtil.pointToSegmentDistance(layerPoint, point, points[(i + 1) % points.length]));
      change(corners.toSpliced(isFresh || points.length < 3 ? points.length : gaps.indexOf(Math.min(...gaps)) + 1, 0, latlng));
    }

    if (spec.footprint.length) box.append(make("button", "Start from its footprint", { onclick: () => change(toCorners(spec.footprint), false) }));
    box.append(
      make("button", "Step back", { onclick: () => { if (past.length) { [corners, isFresh] = past.pop(); report(); } } }),
      make("button", "Clear", { onclick: () => change([], true) }),
    );
    L.DomEvent.disableClickPropagation(box);
    const control = Object.assign(L.control({ position: "topright" }), { onAdd: () => box }).addTo(map);
    for (const layer of [shape, handles]) layer.addTo(map);
    map.on("click", add).doubleClickZoom.disable();
    map.getContainer().classList.add("drawing");
    // On a phone the map would begin below the screen.
    if (parent.innerWidth < 640) frameElement?.scrollIntoView({ block: "center" });
    show();
    return () => {
      for (const part of [shape, handles, control]) part.remove();
      map.off("click", add).doubleClickZoom.enable();
      map.getContainer().classList.remove("drawing");
    };
  }

  const close = (map) => { map.editor?.close(); map.editor = null; };
  const onAdd = (map) => {
    if (map.editor?.subject !== spec.subject) {
      close(map);
      map.editor = { subject: spec.subject, close: open(map) };
    }
    map.editor.spec = spec;
  };
  const onRemove = (map) => setTimeout(() => { if (map.editor?.spec === spec) close(map); }, 50);
  return Object.assign(new L.Layer(), { onAdd, onRemove });
};
