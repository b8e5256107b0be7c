// The report's search, maps and plots. As in map.js, text only reaches the page through textContent.
(() => {
  const data = JSON.parse(document.getElementById("data").textContent);
  const make = (tag, textContent = "", more = {}) => Object.assign(document.createElement(tag), { textContent, ...more });
  const group = (layers) => L.layerGroup(layers.map(([spec, bytes]) => geotext(spec, bytes)));
  document.body.classList.add("live");

  function mapIn(element) {
    const map = L.map(element, { zoomSnap: 0.25, zoomDelta: 0.5, maxZoom: 16, scrollWheelZoom: false }).setView([0, 0], 2);
    L.control.scale({ imperial: false }).addTo(map);
    group(data.ground).addTo(map);
    for (const change of ["beforeprint", "afterprint"]) addEventListener(change, () => map.invalidateSize());
    return map;
  }

  function plot(figure) {
    const width = 340, height = 230, left = 42, bottom = 38, holder = make("div");
    const draw = (parent, tag, attributes, textContent = "") => {
      const element = Object.assign(document.createElementNS("http://www.w3.org/2000/svg", tag), { textContent });
      for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
      return parent.appendChild(element);
    };
    const svg = draw(holder, "svg", { viewBox: `0 0 ${width} ${height}`, class: "plot", fill: "#5d6970" });
    const most = (axis) => Math.max(...figure.traces.flatMap((trace) => trace[axis])) || 1;
    const right = figure.range?.[1] || most("x"), top = most("y");
    const x = (v) => left + v / right * (width - left - 10), y = (v) => (height - bottom) - v / top * (height - bottom - 8);
    const ticks = (end) => {
      const step = [1, 2, 5, 10].map((k) => k * 10 ** Math.floor(Math.log10(end / 5))).find((s) => end / s <= 6);
      return Array.from({ length: Math.floor(end / step + 1e-9) + 1 }, (_, i) => +(i * step).toPrecision(3));
    };
    for (const v of ticks(right)) draw(svg, "text", { x: x(v), y: y(0) + 14, "text-anchor": "middle" }, v);
    for (const v of ticks(top)) {
      draw(svg, "path", { d: `M${left} ${y(v)}H${x(right)}`, stroke: "#8883" });
      draw(svg, "text", { x: left - 4, y: y(v) + 4, "text-anchor": "end" }, figure.percent ? `${Math.round(v * 100)}%` : v);
    }
    draw(svg, "text", { x: x(right / 2), y: height - 6, "text-anchor": "middle" }, figure.x);
    draw(svg, "text", { transform: `translate(9 ${y(top / 2)}) rotate(-90)`, "text-anchor": "middle" }, figure.y);
    const points = (trace) => trace.x.flatMap((v, i) => v > right || trace.y[i] === null ? [] : [`${x(v)},${y(trace.y[i])}`]);
    const keys = holder.appendChild(make("div"));
    figure.traces.forEach((trace, i) => {
      if (trace.band) draw(svg, "polygon", { points: [...points(trace), ...points(figure.traces[i - 1]).reverse()], fill: trace.colour });
      else if (trace.colour) draw(svg, "polyline", { points: points(trace), fill: "none", stroke: trace.colour, "stroke-width": 2, "stroke-dasharray": trace.dashed ? "2 3" : "" });
      if (trace.name) keys.appendChild(make("span", trace.name, { className: "key" })).prepend(make("i", "", { style: `background: ${trace.colour}` }));
      keys.append(" ");
    });
    return holder;
  }

  const map = mapIn("map"), about = document.getElementById("about"), search = document.getElementById("search");
  let shown = L.layerGroup();
  function show(entry) {
    shown.remove();
    const layers = !entry ? data.city : entry.over_city ? [...data.city, ...entry.map] : [...entry.map, ...data.signposts];
    shown = group([data.ground[0], ...layers]).addTo(map);
    if (!entry) return about.replaceChildren(make("p", "Choose a name, a landmark or a word to see where it is used. Zoom in for more names.", { className: "quiet" }));
    const quotes = entry.quotes.map(([before, match, after]) => {
      const quote = make("p", "", { dir: "auto", className: "quiet" });
      quote.append(before, make("mark", match), after);
      return quote;
    });
    const curve = entry.plot ? [plot(entry.plot), make("p", "A line above the band clusters more than chance would.", { className: "quiet" })] : [];
    const back = make("button", "Back to all the names", { onclick: () => show() });
    about.replaceChildren(make("h3", entry.term, { dir: "auto" }), make("p", entry.says), ...quotes, ...curve, back);
  }

  function open(entry) {
    show(entry);
    about.querySelector("p").scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  const plain = (text) => text.normalize("NFKD").replace(/[\p{M}\p{P}\s]/gu, "").toLowerCase();
  (search.oninput = () => {
    const found = data.entries.filter((entry) => plain(entry.term + entry.also).includes(plain(search.value))).slice(0, 6);
    const buttons = found.map((entry) => make("button", entry.term, { dir: "auto", onclick: () => open(entry) }));
    document.getElementById("found").replaceChildren(...found.length ? buttons : [make("span", "Nothing in this report matches.", { className: "quiet" })]);
  })();
  search.onkeydown = (event) => { if (event.key === "Enter") document.querySelector("#found button")?.click(); };
  for (const link of document.querySelectorAll("[data-entry]")) link.onclick = () => show(data.entries[link.dataset.entry]);
  // A name's label may lie over another's area, or over none, and comes first.
  let tapped;
  map.on("shapeclick", ({ tip }) => { tapped = data.entries.find((own) => tip.startsWith(`${own.term}: `)); });
  map.on("click", ({ originalEvent: { clientX: x, clientY: y } }) => {
    const label = [...map.getContainer().querySelectorAll(".name, .landmark")].find((own) => {
      const box = own.getBoundingClientRect();
      return box.left <= x && x <= box.right && box.top <= y && y <= box.bottom;
    });
    const spellings = [label?.textContent ?? "", label?.textContent.replace(/^or\s/, "") ?? ""].map(plain);
    const entry = (label && data.entries.find((own) => spellings.includes(plain(own.term)))) ?? tapped;
    tapped = undefined;
    if (entry) open(entry);
  });
  show();

  document.querySelectorAll(".result .drawing").forEach((holder, i) => {
    const section = data.sections[i];
    if (section.map.length) group(section.map).addTo(mapIn(holder.appendChild(make("div", "", { className: "map" }))));
    if (section.plot) holder.append(plot(section.plot));
  });
})();
