// The summary: a bar of shares, and a card for each group.

import { follow } from "./ahead.js";
import { make, rootOf } from "./dom.js";
import { thumbnails } from "./thumbnails.js";

const SCREENFUL = 12; // cards

export default function ({ data, parentElement, setTriggerValue }) {
  const root = rootOf(parentElement, "kpc-cards");
  const opener = (group) => () => {
    setTriggerValue("action", { open: group.concept });
    root.closest('[data-testid="stMainBlockContainer"]').scrollIntoView();
  };

  const segment = (group) =>
    make("span", {
      title: `${group.name}: ${group.percent}`,
      style: `flex: ${group.share} 0 2px; background: ${group.colour}`,
      onclick: opener(group),
    });

  const card = (group, picture) =>
    make(
      "button",
      { className: "kpc-card", style: `--colour: ${group.colour}`, onclick: opener(group) },
      make(
        "header",
        {},
        make("h3", { title: group.name }, group.name),
        ...group.tags.map((tag) => make("mark", {}, tag)),
        make("b", {}, group.percent),
      ),
      make("p", { title: group.facts }, group.facts),
      make("div", {}, ...group.rows.map(picture)),
      make("p", { title: group.also }, group.also),
    );

  const rowsOf = (groups) => groups.flatMap((group) => group.rows);

  const draw = async ({ groups, address, bar }) => {
    // Pictures that stay are moved, not loaded again.
    const before = root.pictures;
    const pictures = (root.pictures = new Map());
    const picture = (row) => {
      pictures.set(address + row, before?.get(address + row) ?? make("img", { alt: "" }));
      return pictures.get(address + row);
    };
    root.replaceChildren(
      make("div", { className: "kpc-shares", hidden: !bar }, ...groups.map(segment)),
      make("div", { className: "kpc-grid" }, ...groups.map((group) => card(group, picture))),
    );
    for (let first = 0; first < groups.length && root.pictures === pictures; first += SCREENFUL) {
      const rows = rowsOf(groups.slice(first, first + SCREENFUL));
      const sources = await thumbnails(address, rows);
      rows.forEach((row, at) => (pictures.get(address + row).src ||= sources[at]));
    }
  };
  follow(root, data, draw, ({ groups, address }) => thumbnails(address, rowsOf(groups.slice(0, SCREENFUL))));
}
