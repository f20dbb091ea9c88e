// A small Plotly figure whose points can be clicked.

import { follow } from "./ahead.js";
import { rootOf } from "./dom.js";

async function draw(plot) {
  if (plot.drawn === plot.figure) return;
  const { CLEAR, fitted } = await import("./plotly.js");
  const { data, layout } = JSON.parse((plot.drawn = plot.figure));
  const font = { family: getComputedStyle(plot).fontFamily, size: 12 };
  await Plotly.react(plot, data, { ...CLEAR, font, ...layout }, { displayModeBar: false });
  if (plot.free) return;
  plot.free = fitted(plot);
  const pick = ({ points }) => {
    plot.send("action", { point: points[0].pointNumber });
    return false; // a treemap would zoom in
  };
  plot.on(data[0].type === "treemap" ? "plotly_treemapclick" : "plotly_click", pick);
}

export default function ({ data, parentElement, setTriggerValue }) {
  const plot = rootOf(parentElement, "kpc-chart");
  Object.assign(plot, { send: setTriggerValue, ariaLabel: data.label, role: "img" });
  plot.style.height = `${data.height}px`;
  follow(plot, data, ({ figure }) => draw(Object.assign(plot, { figure: JSON.stringify(figure) })));
  return () => plot.free?.();
}
