"""Time each feature through the page, in Chromium.

A time runs from the release of the mouse or key to the frame that shows the answer, with every
picture on screen loaded. A slider's baseline is a page that holds only a slider. The app answers
before its slider is let go, so its clock starts earlier, as the slider reaches the value.
"""

import itertools
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.browser import IDLE, NO_LOOK_UP, PATIENCE, Tab, chromium, serve
from benchmarks.measure import Cost, Gauge

KS, QS = (11, 5, 23, 14, 42, 8, 31), (0.9, 0.3, 0.6, 0.15, 0.8)
HAND = 0.2  # seconds between reaching a value and letting go: about a reaction time
K, Q, BARE = "Groups (K)", "Generality (q)", "bare page, only a slider"
BARE_PAGE = """
import sys
import streamlit as st
from kpc_ui.server import SETTINGS

def main():
    st.subheader(f"K is {st.slider('Groups (K)', 1, 50, 10)}")

st.App(main).run(config=SETTINGS | {"server.port": int(sys.argv[1])})
"""
STOPWATCH = """
for (const name of ["pointerup", "keydown"])
    addEventListener(name, (event) => (window.started = event.timeStamp), true);
addEventListener("pointermove", (event) => (window.reached = event.timeStamp), true);
window.started = 0;
new MutationObserver(() => (window.ran = true)).observe(
    document, { subtree: true, attributeFilter: ["data-test-script-state"] });
window.count = (selector) => document.querySelectorAll(selector).length;
window.says = (words) => document.body.textContent.includes(words);
window.loaded = () => [...document.images].every((image) =>
    image.naturalWidth || image.hidden || image.getBoundingClientRect().top > innerHeight);
window.painted = (shows, since) => new Promise((done) => {
    const look = () => shows() && loaded()
        ? setTimeout(() => done((performance.now() - window[since]) / 1000))
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
});
"""
BUSY_THEN_IDLE = f"window.ran && count('{IDLE}')"


def timed(
    tab: Tab,
    act: Callable[[], object],
    shows: str = BUSY_THEN_IDLE,
    since: str = "started",
    *,
    settle: bool = True,
) -> float:
    """Seconds from the end of `act` until the script expression `shows` holds and is painted."""
    watch = f"painted(() => {shows}, '{since}').then((seconds) => window.took = seconds)"
    tab.page.evaluate(f"window.ran = window.took = 0; void {watch}")
    act()
    took = tab.page.wait_for_function("window.took", polling=200).json_value()
    if settle:
        tab.settle()
    return took


def timed_drag(tab: Tab, slider: str, value: float, shows: str, rest: float = 0) -> float:
    """From the reaching of `value` if the slider is let go at once, or else from its release."""
    drag = partial(tab.drag, slider, value, rest)
    if rest:
        return timed(tab, drag, f"started > reached && {shows}")
    return timed(tab, drag, shows, "reached")


def _pause(tab: Tab, k: int, q: float = 1) -> None:
    """Until the Summary page has nothing left to do."""
    for setting, now in (("k", k), ("q", q)):
        tab.page.get_by_role("img", name=f"against {setting}; now {now:g},").wait_for()
    tab.prepare()


def time_bare(browser: Browser) -> Iterator[float]:
    with tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "bare.py")).write_text(NO_LOOK_UP + BARE_PAGE)
        with serve([str(script)]) as server, closing((bare := Tab(browser, server.url)).page):
            bare.page.add_init_script(STOPWATCH)
            bare.visit()
            bare.slide(K, 2)
            for k in itertools.cycle(KS):
                yield timed(bare, partial(bare.drag, K, k), f"says('K is {k}')")


def time_sliders(browser: Browser, tab: Tab) -> dict[str, float]:
    """Medians. The bare page takes turns with the app, so both meet the same load."""
    times: dict[str, list[float]] = defaultdict(list)

    def cards(k: int) -> str:
        return f"count('.kpc-card') == {k} && says('into {k} groups')"

    with closing(time_bare(browser)) as bare:
        for k in KS:
            times[BARE].append(next(bare))
            times["move K"].append(timed_drag(tab, K, k, cards(k)))
            _pause(tab, k)
        for k in KS[:3]:
            times[BARE].append(next(bare))
            times["move K, to the end of the page's run"].append(
                timed(tab, partial(tab.drag, K, k))
            )
            _pause(tab, k)
        tab.slide(K, 12)
        _pause(tab, 12)
        for q in QS:
            times[BARE].append(next(bare))
            answered = f"(count('.kpc-cards[inert]') || {BUSY_THEN_IDLE})"
            times["move q"].append(timed_drag(tab, Q, q, answered))
            _pause(tab, 12, q)
        # Right after a change of q, no far K has been solved.
        fresh = iter((0.95, 0.25, 0.55, 0.35, 0.75, 0.45, 0.85, 0.65, 0.4, 0.7))
        for name, rest in (("move K unprepared", 0), ("move K unprepared, by hand", HAND)):
            for k in (24, 6, 18, 35, 9):
                timed(tab, partial(tab.drag, Q, next(fresh)), settle=False)
                times[name].append(timed_drag(tab, K, k, cards(k), rest))
    tab.slide(K, 12)
    tab.press("Use the method's own q")
    _pause(tab, 12)
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def time_features(tab: Tab) -> Iterator[tuple[str, float]]:
    page = tab.page

    def link(title: str) -> Callable[[], None]:
        return tab.link(title).click

    def sub_page(name: str) -> Callable[[], None]:
        return page.get_by_role("tab", name=name).click

    tab.page.get_by_role("img", name="Entropy against").scroll_into_view_if_needed()
    redrawn = "count('[aria-label^=\"Explained against k; now 10,\"]') && count('" + IDLE + "')"
    yield "both curves for another K", timed(tab, lambda: tab.drag(K, 10), redrawn)
    yield "open a group", timed(tab, tab.cards.first.click, "count('.kpc-gallery figure')")
    yield "its modes", timed(tab, sub_page("Modes"))
    timed(tab, sub_page("Images"))
    yield "pin a concept", timed(tab, tab.button("Pin").click, "says('Unpin')")
    tab.press("Undo")
    yield "drill down", timed(tab, tab.button("Drill down").click, "count('.kpc-card')")
    page.locator(".st-key-breadcrumb button").first.click()
    tab.settle()

    yield "open Find", timed(tab, link("Find"))
    words = page.get_by_role("textbox", name="What to look for")
    for name, text in (("first search", "an animal"), ("search", "something red")):
        words.fill(text)
        yield name, timed(tab, lambda: words.press("Enter"))
    yield "duplicates", timed(tab, sub_page("Duplicates"))
    yield "misfits", timed(tab, sub_page("Misfits"))
    yield "doubtful labels", timed(tab, sub_page("Doubtful labels"))
    yield "cross", timed(tab, link("Compare"))
    yield "compare two parts", timed(tab, sub_page("Two parts"))
    yield "evaluate", timed(tab, link("Evaluate"))
    tab.go("Export")
    began = time.perf_counter()
    tab.download("groups.csv")
    yield "download the CSV", time.perf_counter() - began

    yield "open the map", timed(tab, link("Map"), "count('.kpc-names span')")
    tab.text("Drawn by UMAP").wait_for(timeout=PATIENCE)
    for name, rest in (("move K on the map", 0), ("move K on the map, by hand", HAND)):
        moves = []
        for k in KS[:3]:
            tab.prepare()
            moves.append(timed_drag(tab, K, k, f"count('.kpc-names span') == {k}", rest))
        yield name, statistics.median(moves)
    yield "lasso", timed(tab, lambda: tab.lasso(0.1, 0.1, 0.6, 0.9), "count('.kpc-gallery figure')")


def time_pages(album: Path, bank: str) -> Iterator[tuple[str, Cost]]:
    """Memory is the server's, with its workers."""
    with chromium() as browser, serve() as server, Gauge(server.process.pid) as gauge:
        tab = Tab(browser, server.url)
        tab.page.add_init_script(STOPWATCH)
        began = time.perf_counter()
        tab.visit(folder=album, bank=bank, k=10)
        tab.cards.first.wait_for(timeout=PATIENCE)
        yield "open the album", Cost(time.perf_counter() - began, gauge.peak())
        _pause(tab, 10)
        medians, held = time_sliders(browser, tab), gauge.peak()
        yield from ((name, Cost(seconds, held)) for name, seconds in medians.items())
        yield from ((name, Cost(seconds, gauge.peak())) for name, seconds in time_features(tab))
