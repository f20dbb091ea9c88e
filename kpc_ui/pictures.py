"""Serve an album's pictures by an unguessable id and a row, never by path."""

import hmac
import os
import secrets
from base64 import b64encode
from weakref import WeakValueDictionary

import numpy as np
import streamlit as st
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from kpc_core import album as albums
from kpc_core.album import Album
from kpc_core.errors import KpcError

MOST_AT_ONCE = 200

_SECRET = secrets.token_bytes()
_shown: WeakValueDictionary[str, Album] = WeakValueDictionary()


def picture_address(album: Album, key: str) -> str:
    """Add a row to this for a thumbnail, then "?large" for the large view or "?name".

    Add "?rows=4,7" instead for several thumbnails, as a JSON list in Base64.
    The address works for as long as some session's widget `key` shows the album.
    """
    name = os.fsencode(album.folder) + album.fingerprint.encode()
    album_id = hmac.digest(_SECRET, name, "sha256")[:12].hex()
    st.session_state.setdefault("shown albums", {})[key] = _shown.setdefault(album_id, album)
    return f"/kpc/pictures/{album_id}/"


def send(request: Request) -> Response:
    album, row = _shown.get(request.path_params["album"]), request.path_params["row"]
    if album is None or row >= len(album):
        return Response(status_code=404)
    if "name" in request.query_params:
        return PlainTextResponse(albums.display_path(album.paths[row]))
    try:
        if "large" in request.query_params:
            picture = albums.large_view(album, row)
        else:
            (picture,) = albums.thumbnails(album, np.array([row]))
    except (KpcError, OSError):
        return Response(status_code=404)
    keep = {"Cache-Control": "private, max-age=3600, immutable"}
    return Response(picture, media_type="image/jpeg", headers=keep)


def send_many(request: Request) -> Response:
    album = _shown.get(request.path_params["album"])
    try:
        rows = [int(row) for row in request.query_params.get("rows", "").split(",")]
        if album and len(rows) <= MOST_AT_ONCE and all(0 <= row < len(album) for row in rows):
            return JSONResponse([b64encode(one).decode() for one in albums.thumbnails(album, rows)])
    except (KpcError, OSError, ValueError):
        pass
    return Response(status_code=404)
