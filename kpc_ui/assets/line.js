// A heading or a line of text that follows the sliders.

import { follow } from "./ahead.js";
import { make, rootOf } from "./dom.js";

export default function ({ data, parentElement }) {
  const root = rootOf(parentElement, "kpc-line");
  follow(root, data, ({ tag, text }) => root.replaceChildren(make(tag, {}, text)));
}
