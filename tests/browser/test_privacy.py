"""However the app is started, it keeps to this machine."""

import http.client
import os
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import psutil
import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.browser import APP, NO_LOOK_UP, PATIENCE

SCRIPT = Path(__file__).parents[2] / "app.py"
STREAMLIT = ("-c", f"{NO_LOOK_UP}; from streamlit.web.cli import main; main()")
SOCKET = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}
# Read by every Python process that the server starts. It stops a connection before it is made.
NO_NETWORK = """
import os, sys

def note(text):
    with open(os.environ["NETWORK_LOG"], "a") as log:
        print(text, file=log)

def refuse(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if "127.0.0.1" not in str(args):
            note((event, args))
            raise OSError("no network")

note("watching")
sys.addaudithook(refuse)
"""


def status(server, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    try:
        connection.request("GET", path, headers=headers)
        return connection.getresponse().status
    finally:
        connection.close()


@pytest.mark.parametrize("command", [APP, (*STREAMLIT, "run", str(SCRIPT), "--server.port")])
def test_only_this_machine_is_served(command, own_server, new_tab, sample, tmp_path):
    server = own_server(command, cwd=tmp_path)
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {one.laddr.ip for one in sockets if one.status == "LISTEN"} == {"127.0.0.1"}
    for path, headers, welcome in (("/", {}, 200), ("/_stcore/stream", SOCKET, 101)):
        assert status(server, path, **headers) == welcome
        assert status(server, path, **headers, Host="photos.example") == 403
        assert status(server, path, **headers, Origin="http://photos.example") == 403

    tab = new_tab(server.url)
    tab.open("map", folder=sample.folder, bank="shapes", k=5)  # any page can be the first
    expect(tab.page.locator(".kpc-names span")).to_have_count(5)
    expect(tab.page.get_by_test_id("stApp")).to_have_css("background-color", "rgb(252, 251, 248)")


def test_pictures_are_served_by_id_and_to_the_apps_own_pages(tab, server, sample):
    tab.open(folder=sample.folder, bank="shapes", k=5)
    tab.cards.first.click()
    address = tab.tiles.locator("img").first.get_attribute("src")
    album = address.rpartition("/")[0]
    assert status(server, address) == 200
    assert status(server, address, **{"Sec-Fetch-Site": "cross-site"}) == 403
    assert status(server, f"{album}/150") == 404
    assert status(server, f"{album}/?rows=0,149") == 200
    for rows in ("", "0,150", "-1", "x", "0," * 200 + "0"):
        assert status(server, f"{album}/?rows={rows}") == 404
    assert status(server, "/kpc/ahead/guess?k=2") == 404
    assert status(server, f"/kpc/pictures/{sample.fingerprint}/0") == 404


def test_with_the_model_cached_nothing_touches_the_network(
    new_tab, own_server, own_shapes, tmp_path
):
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    fresh = np.random.default_rng().integers(0, 256, (8, 8, 3), "u1")  # so that the model must run
    Image.fromarray(fresh).save(own_shapes / "new.png")
    log, paths = tmp_path / "network", [str(tmp_path), os.environ.get("PYTHONPATH", "")]
    tab = new_tab(own_server(PYTHONPATH=os.pathsep.join(paths), NETWORK_LOG=log).url)
    tab.open(folder=own_shapes, bank=f"star, heart, number {fresh.sum()}")
    expect(tab.text("These 151 images")).to_be_visible()
    tab.go("Map")
    tab.text("Drawn by UMAP").wait_for(timeout=PATIENCE)
    lines = log.read_text().splitlines()
    assert len(lines) > 1  # the server and its workers
    assert set(lines) == {"watching"}
