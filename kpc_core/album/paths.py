"""Paths as people type them and read them."""

import hashlib
import os
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from kpc_core.errors import KpcError
from kpc_core.storage import real_path


def clean_path(text: str | Path) -> Path:
    """As `typed_path`, made absolute, with `~` and links resolved."""
    return real_path(typed_path(text))


def typed_path(text: str | Path) -> str:
    """The path meant by pasted text: quotes, `file://` and `\\ ` are understood."""
    path = str(text)
    if not path.strip():
        raise KpcError("No folder was given; enter the path of a folder of images.")
    if "\0" in path:
        raise KpcError("That path holds a null character; enter the path of a folder of images.")
    if not os.path.lexists(path):
        path = path.strip().strip("\"'“”‘’")
        if path.startswith("file://"):
            path = url2pathname(urlsplit(path).path)
        elif os.sep == "/":
            path = path.replace("\\ ", " ")
    return path


def display_path(path: str | Path) -> str:
    """The path as valid text: a byte that is not UTF-8 is written like `\\xe9`."""
    if isinstance(path, str) and path.isascii():
        return path
    return os.fsencode(path).decode(errors="backslashreplace")


def folder_key(folder: Path) -> str:
    """A short file name that stands for the folder."""
    return hashlib.sha256(os.fsencode(folder)).hexdigest()[:24]
