"""The web server: its settings, its routes and its last line of defence against errors."""

import os
import threading
import tomllib
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.resources import files
from typing import Any

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import FileResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from streamlit import config

from kpc_core.errors import KpcError
from kpc_ui import ASSETS, ahead, pictures
from kpc_ui.local_only import LocalOnly
from kpc_ui.settings import existing_album
from kpc_ui.text import show_error

SETTINGS = tomllib.loads((ASSETS / "streamlit.toml").read_text(encoding="utf-8"))
PLOTLY = str(files("plotly") / "package_data" / "plotly.min.js")


def main() -> None:
    """One run of one browser session."""
    from kpc_ui import shell  # its caches and components need a running server

    shell.run()


@asynccontextmanager
async def _configured(_: st.App) -> AsyncIterator[None]:
    for name, value in SETTINGS.items():
        config.set_option(name, value)
    yield


OPTIONS: dict[str, Any] = {
    "lifespan": _configured,
    "middleware": [Middleware(LocalOnly, hosts=SETTINGS["server.allowedHosts"])],
    "on_script_error": show_error,
    "routes": [
        Route("/kpc/pictures/{album}/{row:int}", pictures.send),
        Route("/kpc/pictures/{album}/", pictures.send_many),
        Route("/kpc/ahead/{offer}", ahead.send),
        Route("/kpc/plotly.min.js", lambda _: FileResponse(PLOTLY)),
        Mount("/kpc", StaticFiles(directory=ASSETS)),
    ],
}


def serve(folder: str | None, *, port: int | None, browser: bool) -> None:
    """Serve the app until it is interrupted. New sessions start with `folder` open."""
    if port is not None and not 0 < port < 2**16:
        raise KpcError(f"There is no port {port}; choose one from 1 to 65535.")
    if folder:
        os.environ["KPC_FOLDER"] = str(existing_album(folder))

    @asynccontextmanager
    async def started(_: st.App) -> AsyncIterator[None]:
        if browser:  # in a thread, since some browsers return only when they are closed
            address = f"http://127.0.0.1:{config.get_option('server.port')}"
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        yield

    options: dict[str, Any] = OPTIONS | {"lifespan": started}
    app = st.App(main, **options)
    app.run(config=SETTINGS | {"server.port": port})
