"""Run the app and drive it in Chromium: for the page tests, the page benchmarks and the tour."""

import csv
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from playwright.sync_api import Browser, ConsoleMessage, Locator, expect, sync_playwright

PATIENCE = 1_200_000  # milliseconds; a first run downloads the model and embeds all nouns
STEP = 120_000  # for anything else, on a busy machine
# Streamlit may ask a remote host for this machine's address. Here that fails, with a traceback.
NO_LOOK_UP = "import streamlit.net_util as n; n.get_external_ip = n.get_internal_ip = lambda: 1 / 0"
KPC = ("-c", f"{NO_LOOK_UP}; import sys, kpc_core.cli as c; sys.exit(c.main())")
APP = (*KPC, "app", "--no-browser", "--port")
IDLE = '[data-testid="stApp"][data-test-script-state="notRunning"]'
# A busy server can be slow to start a run. Until it answers, the page only looks idle.
# But it never answers the timer of a fragment that has just gone, so the wait has an end.
NOTE_UNANSWERED = """
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        window.answerDue = performance.now() + 10000;
        this.addEventListener("message", () => (window.answerDue = 0), { once: true });
        send.call(this, message);
    };"""


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen


@contextmanager
def serve(command: Sequence[str] = APP, **options) -> Iterator[Server]:
    """Run Python with `command` and then a free port. `options` go to Popen."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = {"stdout": subprocess.DEVNULL} | options
    with subprocess.Popen([sys.executable, *command, str(port)], **options) as process:
        try:
            while not _listening(port):
                if process.poll() is not None:
                    raise RuntimeError("The server stopped before it listened.")
                time.sleep(0.1)
            yield Server(f"http://127.0.0.1:{port}", process)
        finally:
            process.kill()


def _listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def chromium() -> Iterator[Browser]:
    """The system's Chromium, or else Playwright's own."""
    expect.set_options(timeout=STEP)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--enable-unsafe-swiftshader"],  # WebGL without a GPU
        )


class Tab:
    """One browser session. It notes script errors, and every address that it asks for."""

    def __init__(self, browser: Browser, url: str, **options) -> None:
        self.url = url
        self.page = browser.new_page(**{"viewport": {"width": 1440, "height": 900}} | options)
        self.page.set_default_timeout(STEP)
        self.page.add_init_script(NOTE_UNANSWERED)
        self.errors: list[str] = []
        self.requests: set[str] = set()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("request", lambda request: self.requests.add(request.url))
        self.page.on("console", self._note_refusal)

    def _note_refusal(self, message: ConsoleMessage) -> None:
        if "Content Security Policy" in message.text:  # such a request is never even started
            self.errors.append(message.text)

    def visit(self, name: str = "", **settings: object) -> None:
        """Start a session on a page ("" is the summary) with these settings."""
        self.page.goto(f"{self.url}/{name}?{urlencode(settings)}")

    def open(self, name: str = "", **settings: object) -> None:
        """Visit, and wait for indexing to end."""
        self.visit(name, **settings)
        self.page.get_by_test_id("stTopNavLink").first.wait_for()
        self.settle()

    def go(self, title: str) -> None:
        """Follow a link of the navigation, which keeps the session."""
        self.link(title).click()
        self.settle()

    def link(self, title: str) -> Locator:
        return self.page.get_by_test_id("stTopNavLink").filter(has_text=title).last

    def settle(self) -> None:
        """Wait until neither the page's script nor an indexing job has run for a moment."""
        self.page.evaluate("window.busyAt = performance.now()")
        self.page.wait_for_function(
            """idle => {
                const has = (selector) => document.querySelector(selector);
                const unanswered = performance.now() < window.answerDue;
                const busy = unanswered || !has(idle) || has(".st-key-indexing");
                if (busy) window.busyAt = performance.now();
                return performance.now() - window.busyAt > 400;
            }""",
            arg=IDLE,
            polling=50,
            timeout=PATIENCE,
        )

    def prepare(self) -> None:
        """Wait until the page has fetched its answers for the sliders' other positions."""
        self.settle()
        self.page.locator('body[data-ahead="prepared"]').wait_for(state="attached")

    def button(self, name: str) -> Locator:
        """The visible button whose label ends with `name`; an icon's name may come before it."""
        label = self.page.get_by_text(name, exact=True)
        return (
            self.page.locator("button:visible")
            .filter(has=label)
            .or_(self.page.get_by_role("button", name=name, exact=True))
        )

    def press(self, name: str) -> None:
        self.button(name).click()
        self.settle()

    def choose(self, label: str, option: str) -> None:
        """Pick or type an option of a select box."""
        box = self.page.get_by_role("combobox", name=label)
        box.click()
        box.fill(option)
        box.press("Enter")
        self.settle()

    def slider(self, label: str) -> Locator:
        return self.page.get_by_role("slider", name=label)

    def drag(self, label: str, value: float, rest: float = 0) -> None:
        """Drag a slider to `value` and let go `rest` seconds later, not waiting for the answer."""
        self.hold(label, value)
        time.sleep(rest)
        self.page.mouse.up()

    def hold(self, label: str, value: float) -> None:
        """Drag a slider to `value`, and keep the button down."""
        track = self.page.get_by_role("group", name=label).locator("> div").bounding_box()
        numbers = "slider => [slider.min, slider.max, slider.value].map(Number)"
        low, high, now = self.slider(label).evaluate(numbers)
        start, end = (track["x"] + track["width"] * (v - low) / (high - low) for v in (now, value))
        y = track["y"] + track["height"] / 2
        self.page.mouse.move(start, y)
        self.page.mouse.down()
        self.page.mouse.move(end, y)

    def slide(self, label: str, value: float) -> None:
        self.drag(label, value)
        self.settle()

    def lasso(self, left: float, top: float, right: float, bottom: float) -> None:
        """Draw around a part of the map, given in shares of its width and height."""
        self.button("Lasso").click()
        box = self.page.locator(".kpc-plot").bounding_box()
        start = left, (top + bottom) / 2  # a corner may be rounded off
        path = [start, (left, top), (right, top), (right, bottom), (left, bottom), start]
        for number, (x, y) in enumerate(path):
            self.page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=2)
            if not number:
                self.page.mouse.down()
        self.page.mouse.up()

    def download(self, name: str) -> Path:
        """Press a download button and return the file."""
        with self.page.expect_download() as started:
            self.button(name).click()
        return started.value.path()

    def table(self, name: str) -> list[dict[str, str]]:
        """Download a CSV file and return its rows."""
        with self.download(name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def text(self, words: str | re.Pattern[str]) -> Locator:
        return self.page.get_by_text(words).filter(visible=True)

    @property
    def cards(self) -> Locator:
        return self.page.locator(".kpc-card")

    @property
    def names(self) -> list[str]:
        """On the cards, in their order."""
        self.cards.first.wait_for()
        return self.cards.locator("h3").all_text_contents()

    def card(self, name: str) -> Locator:
        return self.cards.filter(has=self.page.get_by_role("heading", name=name, exact=True))

    @property
    def tiles(self) -> Locator:
        """The images of every gallery on the page."""
        return self.page.locator(".kpc-gallery figure")

    @property
    def settings(self) -> dict[str, str]:
        return dict(parse_qsl(urlsplit(self.page.evaluate("location.href")).query))
