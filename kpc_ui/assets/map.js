// The map. Plotly draws the dots and handles zoom and lasso; names, thumbnails and the legend are
// plain elements on top, so that no user's text is ever parsed as Plotly's markup.

import { follow } from "./ahead.js";
import { make, rootOf, showLarge } from "./dom.js";
import { CLEAR, fitted } from "./plotly.js";

const THUMBNAIL = 56; // pixels
const THUMBNAILS_BELOW = 1500; // dots in view
const SVG_UP_TO = 2000; // dots; small maps then need no WebGL
const SPAN = 65535; // positions arrive as 16-bit integers
const CONFIG = {
  displayModeBar: false,
  scrollZoom: true,
  showAxisDragHandles: false,
  showTips: false,
  plotGlPixelRatio: devicePixelRatio, // Plotly's own is 2, whatever the screen
};

// Plain loops, here and below: `from` takes several times as long.
function decode(text, Type) {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return new Type(bytes.buffer);
}

function pick(values, dots) {
  const picked = new Float32Array(dots.length);
  for (let at = 0; at < dots.length; at++) picked[at] = values[dots[at]];
  return picked;
}

class PhotoMap {
  constructor(root) {
    this.root = root;
    this.plot = make("div", { className: "kpc-plot" });
    this.thumbnails = make("div", { className: "kpc-layer kpc-thumbnails" });
    this.names = make("div", { className: "kpc-layer kpc-names" });
    this.hover = make("img", { className: "kpc-hover", alt: "", hidden: true });
    this.legend = make("div", { className: "kpc-legend" });
    this.mode = "pan";
    const tool = (text, onclick) => make("button", { onclick }, text);
    this.modes = { pan: tool("Move", () => this.setMode("pan")), lasso: tool("Lasso", () => this.setMode("lasso")) };
    const tools = make(
      "nav",
      {},
      ...Object.values(this.modes),
      tool("Zoom in", () => this.zoom(0.5)),
      tool("Zoom out", () => this.zoom(2)),
      tool("Whole map", () => Plotly.relayout(this.plot, { "xaxis.autorange": true, "yaxis.autorange": true })),
    );
    const frame = make("div", { className: "kpc-frame" }, this.plot, this.thumbnails, this.names, this.hover, tools);
    root.append(frame, this.legend);
    this.close = fitted(this.plot);
  }

  async draw(data, send) {
    this.send = send;
    const same = (key) => data[key] === this.data?.[key] || JSON.stringify(data[key]) === JSON.stringify(this.data?.[key]);
    if (Object.keys(data).every((key) => key === "ahead" || same(key))) return;
    const moved = data.x !== this.data?.x || data.y !== this.data?.y;
    if (moved) {
      this.x = decode(data.x, Uint16Array);
      this.y = decode(data.y, Uint16Array);
      this.rows = decode(data.rows, Uint32Array);
      this.revision = (this.revision ?? 0) + 1;
    }
    const lassoDone = data.selected !== this.data?.selected;
    Object.assign(this, { data, codes: decode(data.codes, Uint16Array) });
    const axis = { visible: false, uirevision: this.revision };
    const layout = {
      xaxis: axis,
      yaxis: { ...axis },
      margin: { l: 0, r: 0, t: 0, b: 0 },
      ...CLEAR,
      hovermode: "closest",
      hoverdistance: THUMBNAIL / 2,
      dragmode: this.mode,
      newselection: { line: { color: getComputedStyle(this.root).color } },
      ...(lassoDone && { selections: [] }),
    };
    const first = !this.plot.layout;
    await Plotly.react(this.plot, this.traces(), layout, CONFIG);
    if (!this.plot.on) return; // the page was left meanwhile
    if (first) this.listen();
    this.names.replaceChildren(
      ...data.names.map(({ text, colour }) => make("span", { style: `--colour: ${colour}` }, text)),
    );
    this.legend.replaceChildren(
      ...data.legend.map(({ text, colour }, code) =>
        make(
          "button",
          { style: `--colour: ${colour}`, title: "Select these", onclick: () => this.send({ code }) },
          text,
        ),
      ),
    );
    this.markMode();
    this.overlay();
  }

  // One trace a colour: far quicker in WebGL than a colour a dot.
  traces() {
    const count = this.x.length;
    const selected = this.data.selected && decode(this.data.selected, Uint8Array);
    this.members = this.data.legend.map(() => []);
    this.codes.forEach((code, dot) => this.members[code].push(dot));
    return this.members.map((dots, code) => ({
      type: count > SVG_UP_TO ? "scattergl" : "scatter",
      mode: "markers",
      hoverinfo: "none",
      x: pick(this.x, dots),
      y: pick(this.y, dots),
      marker: {
        color: this.data.legend[code].colour,
        size: Math.max(2.5, Math.min(10, 250 / Math.sqrt(count))),
        opacity: 0.85,
      },
      selectedpoints: selected ? dots.flatMap((dot, at) => (selected[dot] ? [at] : [])) : null,
    }));
  }

  listen() {
    const dotOf = (point) => this.members[point.curveNumber][point.pointIndex];
    this.plot.on("plotly_hover", ({ points }) => {
      const dot = dotOf(points[0]);
      const [left, top] = this.pixels()(this.x[dot], this.y[dot]);
      this.hover.src = this.data.address + this.rows[dot];
      this.hover.style.left = `${left > this.plot.clientWidth - 200 ? left - 184 : left + 14}px`;
      this.hover.style.top = `${Math.max(4, Math.min(top - 85, this.plot.clientHeight - 174))}px`;
      this.hover.hidden = false;
    });
    this.plot.on("plotly_unhover", () => (this.hover.hidden = true));
    this.plot.on("plotly_click", async ({ points }) => {
      const dot = dotOf(points[0]);
      const row = this.rows[dot];
      const path = await (await fetch(`${this.data.address}${row}?name`)).text();
      const caption = this.data.legend[this.codes[dot]].text;
      showLarge(this.root, this.data.address, [{ row, path, caption }], 0);
    });
    this.plot.on("plotly_selected", (event) => {
      if (event?.lassoPoints) this.send({ dots: event.points.map(dotOf) });
    });
    this.plot.on("plotly_relayouting", (ranges) => this.overlay(ranges));
    this.plot.on("plotly_relayout", () => this.overlay());
  }

  // A function from map positions to pixels. Plotly passes `ranges` in the middle of a drag.
  pixels(ranges = {}) {
    const range = (axis) => this.plot.layout[axis].range.map((end, at) => ranges[`${axis}.range[${at}]`] ?? end);
    const [[left, right], [bottom, top]] = [range("xaxis"), range("yaxis")];
    const { clientWidth, clientHeight } = this.plot;
    this.zoomed = right - left < 0.9 * SPAN;
    return (x, y) => [((x - left) / (right - left)) * clientWidth, ((top - y) / (top - bottom)) * clientHeight];
  }

  overlay(ranges) {
    const pixels = this.pixels(ranges);
    if (!ranges) this.chooseThumbnails(pixels);
    const place = (element, [left, top]) => (element.style.translate = `calc(${left}px - 50%) calc(${top}px - 50%)`);
    for (const image of this.thumbnails.children) place(image, pixels(this.x[image.dot], this.y[image.dot]));

    const taken = []; // a name that would cover a larger group's steps down
    this.data.names.forEach(({ x, y, text }, at) => {
      const box = { half: 4 * Math.min(text.length, 28) + 12 };
      [box.left, box.top] = pixels(x, y);
      const covers = (other) => Math.abs(other.left - box.left) < other.half + box.half && Math.abs(other.top - box.top) < 24;
      while (taken.some(covers)) box.top += 12;
      taken.push(box);
      place(this.names.children[at], [box.left, box.top]);
    });
  }

  // Once few dots are in view, show as many of them as thumbnails as fit without overlap.
  chooseThumbnails(pixels) {
    const { clientWidth, clientHeight } = this.plot;
    const inView = [];
    for (let dot = 0; this.zoomed && dot < this.x.length && inView.length <= THUMBNAILS_BELOW; dot++) {
      const [left, top] = pixels(this.x[dot], this.y[dot]);
      if (left > 0 && top > 0 && left < clientWidth && top < clientHeight) inView.push({ dot, left, top });
    }
    const chosen = [];
    for (const spot of inView.length > THUMBNAILS_BELOW ? [] : inView) {
      const clear = (other) => Math.max(Math.abs(other.left - spot.left), Math.abs(other.top - spot.top)) > THUMBNAIL * 0.8;
      if (chosen.every(clear)) chosen.push(spot);
    }
    this.thumbnails.replaceChildren(
      ...chosen.map(({ dot }) =>
        make("img", {
          dot,
          alt: "",
          src: this.data.address + this.rows[dot],
          style: `--colour: ${this.data.legend[this.codes[dot]].colour}; width: ${THUMBNAIL}px`,
        }),
      ),
    );
  }

  zoom(factor) {
    const around = (axis) => {
      const [low, high] = this.plot.layout[axis].range;
      return [-1, 1].map((side) => (low + high + side * factor * (high - low)) / 2);
    };
    Plotly.relayout(this.plot, { "xaxis.range": around("xaxis"), "yaxis.range": around("yaxis") });
  }

  setMode(mode) {
    this.mode = mode;
    this.markMode();
    Plotly.relayout(this.plot, { dragmode: mode });
  }

  markMode() {
    for (const [mode, button] of Object.entries(this.modes)) button.ariaPressed = mode === this.mode;
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = rootOf(parentElement, "kpc-map");
  root.map ??= new PhotoMap(root);
  follow(root, data, (shown) => root.map.draw(shown, (action) => setTriggerValue("action", action)));
  return () => root.map.close();
}
