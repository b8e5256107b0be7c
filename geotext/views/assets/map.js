// The layers that views/layers.py describes. Text only ever reaches the page through textContent.
window.geotext = (() => {
  const bytes = (base64) => {
    const raw = atob(base64), out = new Uint8Array(raw.length);
    for (let i = 0; i < raw.length; i++) out[i] = raw.charCodeAt(i);
    return out;
  };
  const text = (tag, content, className = "") => Object.assign(document.createElement(tag), { textContent: content, className });
  const pane = (map, z) => map.getPane(`z${z}`) || Object.assign(map.createPane(`z${z}`), { style: `z-index: ${z}` });

  // A layer that draws itself again into one element whenever the view settles.
  const redrawn = (tag, z, draw) => new (L.Layer.extend({
    onAdd(map) {
      this.element = pane(map, z).appendChild(text(tag, "", "leaflet-zoom-hide"));
      this.element.style.cssText = "position: absolute; pointer-events: none";
      this.redraw();
    },
    onRemove() { this.element.remove(); },
    getEvents() { return { moveend: this.redraw, resize: this.redraw }; },
    redraw() {
      L.DomUtil.setPosition(this.element, this._map.containerPointToLayerPoint([0, 0]));
      draw(this._map, this.element);
    },
  }))();

  // The buttons that jump between settlements. Any layer on the map may bring `titles` or other `jumps` for them.
  function showJumps(map) {
    if (!map.settlements) return;
    const { buttons, box } = map.settlements, specs = [...map.jumpSpecs ?? []];
    const titles = Object.assign({}, ...specs.map((spec) => spec.titles)), jumps = specs.findLast((spec) => spec.jumps)?.jumps;
    const shown = buttons.map((own) => ({ title: titles[own.number] ?? own.text, where: own.text, bounds: jumps ? jumps[own.number] : own.bounds })).filter((own) => own.bounds);
    box.hidden = shown.length < 2;
    box.replaceChildren(text("b", "Jump to"), ...shown.map(({ title, where, bounds }) => Object.assign(text("button", title), { title: where, dir: "auto", bounds, onclick: () => fitTo(map, bounds) })));
    markJump(map);
  }
  function markJump(map) {
    for (const button of map.settlements.box.querySelectorAll("button")) button.ariaPressed = L.latLngBounds(button.bounds).pad(0.5).contains(map.getCenter());
  }
  function fitTo(map, bounds) {
    if (!map.fitted) map.on("dragstart zoomstart", () => { map.moved = true; });
    const below = map.legendHeight ? map.legendHeight + 30 : 12;
    map.fitBounds(bounds, { animate: false, paddingTopLeft: [12, 12], paddingBottomRight: [12, below], maxZoom: 16 });
    Object.assign(map, { fitted: bounds, moved: false });
  }
  const withJumps = (layer, spec) => {
    let map;
    return layer.on("add", () => { map = layer._map; (map.jumpSpecs ??= new Set()).add(spec); showJumps(map); })
      .on("remove", () => { map?.jumpSpecs.delete(spec); if (map) showJumps(map); });
  };

  // streamlit-folium would wait a quarter of a second before it reported a click.
  const report = (value) => parent.postMessage({ isStreamlitMessage: true, type: "streamlit:setComponentValue", dataType: "json", value }, location.origin);

  // Where a name's label may go, in its own widths and heights from the middle of its area.
  const SHIFTS = [[0, 0], [0, -0.35], [0, 0.35], [0, -0.7], [0, 0.7], [0.3, 0], [-0.3, 0], [0.3, 0.7], [-0.3, 0.7], [0.3, -0.7], [-0.3, -0.7]];

  const kinds = {
    settlements(spec) {
      const box = text("div", "", "legend jumps"), control = Object.assign(L.control({ position: "topright" }), { onAdd: () => box });
      L.DomEvent.disableClickPropagation(box).disableScrollPropagation(box);
      const onAdd = (map) => { map.settlements = { buttons: spec.buttons, box }; control.addTo(map); showJumps(map); };
      return Object.assign(new L.Layer(), { onAdd, onRemove: () => control.remove(), getEvents: () => ({ moveend: (event) => markJump(event.target) }) });
    },

    points(spec, data) {
      const xy = new Float32Array(data.buffer), unit = new Float64Array(xy.length);
      for (let i = 0; i < xy.length; i += 2) {
        unit[i] = xy[i] / 360 + 0.5;
        unit[i + 1] = 0.5 - Math.atanh(Math.sin(xy[i + 1] * Math.PI / 180)) / (2 * Math.PI);
      }
      return redrawn("canvas", spec.z, (map, canvas) => {
        const size = map.getSize(), ratio = devicePixelRatio, scale = 256 * 2 ** map.getZoom(), corner = map.getPixelBounds().min;
        Object.assign(canvas, { width: size.x * ratio, height: size.y * ratio });
        Object.assign(canvas.style, { width: `${size.x}px`, height: `${size.y}px` });
        const r = spec.radius * Math.min(Math.max(1 + (map.getZoom() - 12) / 5, 1), 2), pen = canvas.getContext("2d");
        pen.scale(ratio, ratio);
        Object.assign(pen, { fillStyle: spec.colour, globalAlpha: spec.opacity });
        for (let i = 0; i < unit.length; i += 2) {
          const x = unit[i] * scale - corner.x, y = unit[i + 1] * scale - corner.y;
          if (x < -r || y < -r || x > size.x + r || y > size.y + r) continue;
          if (r < 1.6) { pen.fillRect(x - r, y - r, 2 * r, 2 * r); continue; }
          pen.beginPath();
          pen.arc(x, y, r, 0, 7);
          pen.fill();
        }
        canvas.dataset.points = xy.length / 2;
      });
    },

    // Uses as rows of longitude, latitude and day, word after word. It plays in the browser, with no server trip.
    player(spec, data) {
      const rows = new Float32Array(data.buffer), faint = L.layerGroup(), lit = L.layerGroup(), box = text("div", "", "legend player");
      const draw = (group, from, to, style) => {
        let at = 0;
        group.clearLayers();
        for (const word of spec.words) {
          const xy = [];
          for (const end = at + 3 * word.uses; at < end; at += 3) if (rows[at + 2] >= from && rows[at + 2] < to) xy.push(rows[at], rows[at + 1]);
          group.addLayer(kinds.points({ colour: word.colour, ...style(xy.length / 2) }, new Float32Array(xy)));
        }
      };
      const slider = Object.assign(text("input", ""), { type: "range", max: spec.frames.length - 1, ariaLabel: "Date" }), caption = text("b", "");
      let timer = null;
      const show = (frame) => {
        slider.value = (frame + spec.frames.length) % spec.frames.length;
        const [from, to, label] = spec.frames[slider.value];
        caption.textContent = label;
        draw(lit, from, to, (n) => ({ radius: n > 400 ? 2 : 3.4, opacity: 0.9, z: 460 }));
      };
      const playing = (on) => {
        clearInterval(timer);
        timer = on ? setInterval(() => show(+slider.value + 1), Math.min(450, Math.max(120, 25000 / spec.frames.length))) : null;
        play.textContent = on ? "Pause" : "Play";
      };
      const button = (label, ariaLabel, onclick) => Object.assign(text("button", label), { ariaLabel, onclick });
      const play = button("Play", null, () => playing(!timer)), step = (by) => () => { playing(false); show(+slider.value + by); };
      slider.oninput = step(0);
      box.append(caption, button("‹", "Earlier", step(-1)), play, button("›", "Later", step(1)), slider);
      L.DomEvent.disableClickPropagation(box);
      draw(faint, -Infinity, Infinity, (n) => ({ radius: 1.7, opacity: Math.min(0.22, 6 / Math.sqrt(n)), z: 450 }));
      show(spec.first);
      const control = Object.assign(L.control({ position: "topright" }), { onAdd: () => box });
      return L.layerGroup([faint, lit, Object.assign(new L.Layer(), { onAdd: (map) => control.addTo(map), onRemove: () => { playing(false); control.remove(); } })]);
    },

    shapes(spec) {
      const group = L.featureGroup();
      group.on("add", () => {
        pane(group._map, spec.z);
        for (const shape of spec.shapes) {
          const layer = L.geoJSON(JSON.parse(shape.geometry), { style: shape.style, pane: `z${spec.z}`, interactive: !!shape.tip, smoothFactor: 0.3 });
          if (shape.tip) layer.bindTooltip(text("span", shape.tip), { sticky: true }).on("click", () => group._map?.fire("shapeclick", { tip: shape.tip }));
          group.addLayer(layer);
        }
        hatch(group._map.getPane(`z${spec.z}`).querySelector("svg"));
      });
      return group;
    },

    // In order of importance, each where it fits, so that zooming in makes room for more.
    labels(spec) {
      const ruler = document.createElement("canvas").getContext("2d");
      return redrawn("div", 620, (map, holder) => {
        holder.replaceChildren();
        // Set here, because the style sheet may not have arrived when the labels are first measured.
        const taken = [], family = holder.style.fontFamily = 'system-ui, "Segoe UI", "Noto Sans", sans-serif';
        const view = L.bounds([0, 0], map.getSize());
        let landmarks = 0;
        for (const label of spec.labels) {
          const at = map.latLngToContainerPoint(label.at), lines = label.text.split("\n"), isLandmark = label.role === "landmark";
          if (isLandmark && (!view.contains(at) || ++landmarks > spec.landmarks)) continue;
          if (label.beside && !taken.some((box) => box.text === label.beside)) continue;
          ruler.font = `${label.role === "major" ? 600 : isLandmark ? 400 : "italic 400"} ${label.size}px ${family}`;
          const w = Math.max(...lines.map((line) => ruler.measureText(line).width)) + 7, h = lines.length * label.size * 1.05 + 3;
          const hasDot = isLandmark || label.role === "point", dot = { x: at.x, y: at.y, w: 7, h: 7 };
          const isFree = (box) => taken.every((o) => Math.abs(o.x - box.x) > (o.w + box.w) / 2 || Math.abs(o.y - box.y) > (o.h + box.h) / 2);
          const offsets = hasDot ? [[w / 2 + 2, 0], [-w / 2 - 2, 0], [0, -h / 2 - 3], [0, h / 2 + 3]] : SHIFTS.map(([x, y]) => [x * w, y * h]);
          const box = offsets.map(([x, y]) => ({ x: at.x + x, y: at.y + y, w, h, text: label.text })).find(isFree);
          if (!box || (hasDot && !isFree(dot))) continue;
          taken.push(box);
          holder.appendChild(text("span", label.text, isLandmark ? "landmark" : `name ${label.role}`)).style.cssText = `left: ${box.x}px; top: ${box.y}px; font-size: ${label.size}px`;
          if (hasDot) {
            taken.push(dot);
            holder.appendChild(text("i", "", `pin of-${label.role}`)).style.cssText = `left: ${at.x}px; top: ${at.y}px`;
          }
        }
      });
    },

    // A strip along the bottom. The view is fitted above it, unless the reader has already moved the map.
    legend(spec) {
      const box = text("div", "", "legend strip");
      for (const row of spec.rows) {
        const line = box.appendChild(text(row.swatch ? "div" : "b", row.text));
        if (row.swatch) line.prepend(Object.assign(text("i", "", row.dot ? "dot" : ""), { style: row.swatch }));
      }
      // On a phone it is folded behind a button, and opens over the map without moving it.
      const fold = Object.assign(text("button", "Legend", "fold"), { ariaExpanded: false });
      fold.onclick = () => { fold.ariaExpanded = box.classList.toggle("unfolded"); };
      box.prepend(fold);
      L.DomEvent.disableClickPropagation(box);
      const control = Object.assign(L.control({ position: "bottomright" }), { onAdd: () => box });
      const onAdd = (map) => {
        control.addTo(map);
        new ResizeObserver(() => {
          if (!box.offsetHeight || box.classList.contains("unfolded") || box.offsetHeight === map.legendHeight) return;
          map.legendHeight = box.offsetHeight;
          if (map.fitted && !map.moved) fitTo(map, map.fitted);
        }).observe(box);
      };
      return Object.assign(new L.Layer(), { onAdd, onRemove: () => control.remove() });
    },

    clicks() {
      const click = ({ latlng }) => report({ last_clicked: { ...latlng } });
      return Object.assign(new L.Layer(), { onAdd() {}, onRemove() {}, getEvents: () => ({ click }) });
    },

    // Moves the view only when the subject changes, so that the reader's own zoom survives other changes.
    focus(spec) {
      const onAdd = (map) => {
        const subject = JSON.stringify(spec.bounds), home = map.subject === undefined;
        if (spec.sea) map.getContainer().classList.add("sea");
        if (map.subject === subject) return;
        const fit = () => fitTo(map, JSON.parse(map.subject));
        map.subject = subject;
        fit();
        // The frame may not have its size yet.
        if (home) new ResizeObserver(() => { if (!map.getSize().x || !map.getSize().y) { map.invalidateSize(); fit(); } else map.invalidateSize(); }).observe(map.getContainer());
      };
      return Object.assign(new L.Layer(), { onAdd, onRemove() {} });
    },
  };

  function hatch(svg) {
    if (!svg || document.getElementById("hatch")) return;
    svg.insertAdjacentHTML("afterbegin", '<defs><pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" ' +
      'patternTransform="rotate(45)"><rect width="1.1" height="5" fill="#7d858b"/></pattern></defs>');
  }

  // The page's keyboard shortcuts should work after a click on the map, too.
  for (const type of ["keydown", "keyup"]) {
    addEventListener(type, (event) => {
      if (parent !== window && /^[a-z1-9]$/.test(event.key)) parent.document.body.dispatchEvent(new KeyboardEvent(type, event));
    });
  }

  const specOf = (description) => description.kind ? description : JSON.parse(new TextDecoder().decode(bytes(description)));
  const geotext = (description, data) => {
    const spec = specOf(description);
    const layer = kinds[spec.kind](spec, bytes(data));
    return spec.titles || spec.jumps ? withJumps(layer, spec) : layer;
  };
  return Object.assign(geotext, { kinds, report, specOf });
})();
