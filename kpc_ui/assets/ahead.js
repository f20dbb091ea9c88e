// Widgets follow the sliders as they move, with answers from kpc_ui/ahead.py. Until the page's own
// run confirms an answer, its widget takes no clicks: the server would read them by the old groups.

const BUDGET = 15000; // milliseconds spent on answers that nobody has asked for, for one view
const PAUSE = 300; // milliseconds of quiet before the first of them
const BUSY = '[data-test-script-state="running"], :active';
const SETTINGS = ["k", "q"];

const widgets = new Map(); // root -> { data, draw, load, shown }
const sliders = new Map(); // setting -> the input that the user has moved
let offer; // the latest view's address, the sliders' places in it, and the answers so far

// Draw `data`, and from then on the same for wherever the sliders stand.
// `load` fetches whatever `draw` would have to wait for.
export function follow(root, data, draw, load) {
  if (!data.ahead) return draw(data);
  if (data.ahead.address !== offer?.address) offer = { ...data.ahead, answers: new Map(), spent: 0 };
  if (!widgets.has(root) && wanted()) draw(data);
  widgets.set(root, { data, draw, load });
  show();
  if (!offer.preparing) prepare(offer);
}

new MutationObserver((changes) => {
  for (const { target } of changes) {
    const setting = SETTINGS.find((name) => target.closest(`[class*="st-key-${name}-control-"]`));
    if (setting && target === document.activeElement) sliders.set(setting, target);
  }
  if (offer) show();
}).observe(document.body, { subtree: true, attributeFilter: ["aria-valuetext"] });

// A slider that the page sets is replaced by a new one, perhaps only after the new data has come.
new MutationObserver(() => {
  const gone = [...sliders.keys()].filter((name) => !sliders.get(name).isConnected);
  gone.forEach((name) => sliders.delete(name));
  if (gone.length && offer) show();
}).observe(document.body, { subtree: true, childList: true });

// The query for where the sliders stand; empty if the page is there already.
function wanted() {
  const place = (name) => (sliders.get(name)?.isConnected ? Number(sliders.get(name).value) : offer.at[name]);
  const moved = SETTINGS.filter((name) => place(name) !== offer.at[name]);
  return moved.map((name) => `${name}=${place(name)}`).join("&");
}

function widgetsOf({ address }) {
  for (const root of widgets.keys()) if (!root.isConnected) widgets.delete(root);
  return [...widgets].filter(([, { data }]) => data.ahead.address === address);
}

function show() {
  const query = wanted();
  if (query && !offer.answers.has(query)) return hurry(offer, query);
  for (const [root, widget] of widgetsOf(offer)) {
    const part = offer.answers.get(query)?.[widget.data.ahead.part];
    root.inert = Boolean(part);
    if (widget.shown !== (widget.shown = part ?? widget.data)) widget.draw({ ...widget.data, ...part });
  }
}

// One at a time, so that a sweep of the slider asks only for where it has got to.
async function hurry(asked, query) {
  if (asked.hurrying || !widgetsOf(asked).length) return;
  asked.hurrying = true;
  await fetchAnswer(asked, query);
  asked.hurrying = false;
  show();
}

async function prepare(asked) {
  const busy = () => document.hidden || wanted() || document.querySelector(BUSY);
  const pause = () => new Promise((wake) => setTimeout(wake, PAUSE));
  const live = () => asked === offer && widgetsOf(asked).length;
  asked.preparing = true;
  document.body.dataset.ahead = "preparing";
  await pause();
  for (const query of asked.queries.filter((query) => !asked.answers.has(query))) {
    while (live() && busy()) await pause();
    if (!live() || asked.spent > BUDGET) break;
    const began = performance.now();
    if (!asked.answers.has(query)) await fetchAnswer(asked, query);
    asked.spent += performance.now() - began;
  }
  asked.preparing = false;
  if (asked === offer) document.body.dataset.ahead = "prepared";
}

// A failure leaves no answer, and so the widgets wait for the page's own run.
async function fetchAnswer(asked, query) {
  const answer = await fetch(`${asked.address}?${query}`).then((reply) => reply.json()).catch(() => null);
  const load = ([, { data, load }]) => answer && load?.({ ...data, ...answer[data.ahead.part] });
  await Promise.all(widgetsOf(asked).map(load));
  asked.answers.set(query, answer);
}
