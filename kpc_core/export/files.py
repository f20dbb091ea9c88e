"""Where exports may go, and names that every file system accepts."""

import os
import re
import shutil
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from kpc_core.album import Album, clean_path, display_path
from kpc_core.errors import KpcError
from kpc_core.storage import expanded, real_path, replacing
from kpc_core.summary import Summary

_LONGEST = 120  # bytes; most file systems allow 255


def check_destination(path: Path | str, album: Album | Path | str) -> Path:
    """As `outside_album`, for a file, which also needs a folder to be in."""
    target = outside_album(path, album)
    if target.is_dir() or not target.parent.is_dir():
        cause = "it is a folder" if target.is_dir() else "its folder does not exist"
        raise _unwritable(path, cause)
    return target


def outside_album(path: Path | str, album: Album | Path | str) -> Path:
    """`path` with links resolved, unless it lies inside the album."""
    folder = album.folder if isinstance(album, Album) else clean_path(album)
    target = real_path(path)
    typed = Path(os.path.abspath(expanded(path)))  # noqa: PTH100 (a folder linked into the album is in it)
    # samefile, because one folder has many spellings where letter case is ignored
    around = (target, *target.parents, *typed.parents)
    if folder.exists() and any(p.exists() and p.samefile(folder) for p in around):
        raise KpcError(
            f"{display_path(path)} is inside the album, which kpc never changes; "
            "choose a place outside it."
        )
    return target


def write_output(path: Path | str, data: bytes, album: Album | Path | str) -> None:
    with open_output(path, album) as file:
        file.write(data)


@contextmanager
def open_output(path: Path | str, album: Album | Path | str) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, with the same permissions."""
    with writing(path):
        target, typed = check_destination(path, album), expanded(path)
        if _irreplaceable(typed, target):
            with typed.open("wb") as file:
                yield file
            return
        with replacing(target, 0o666) as draft, draft.open("wb") as file:
            with suppress(OSError):  # there is no earlier file, or its disk keeps no permissions
                shutil.copystat(target, draft)
                if os.name == "posix":
                    os.chown(draft, -1, target.stat().st_gid)
            yield file


def _irreplaceable(typed: Path, target: Path) -> bool:
    """A stream, such as /dev/stdout, or a file that is not the user's to swap for another."""
    try:
        owner = typed.stat().st_uid
    except FileNotFoundError:
        return False
    return (
        not typed.is_file()
        or real_path(typed.parent) in (Path("/dev"), real_path("/dev/fd"))
        or os.path.ismount(target)
        or (os.name == "posix" and owner != os.geteuid())
        or not all(os.access(place, os.W_OK) for place in (target, target.parent))
    )


@contextmanager
def writing(path: Path | str) -> Iterator[None]:
    """Turn a failure to write at `path` into a message."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from error


def _unwritable(path: Path | str, cause: str) -> KpcError:
    return KpcError(f"{display_path(path)} cannot be written ({cause}); choose another place.")


def group_file_names(summary: Summary) -> list[str]:
    """A safe and distinct name for each group, such as "03 dog".

    The number in front keeps them in order and apart, and away from Windows' reserved names.
    """
    width = len(str(len(summary.groups) - 1))
    return [
        f"{group.number:0{width}} {_plain(group.name)}".rstrip(". ") for group in summary.groups
    ]


def _plain(name: str) -> str:
    printable = "".join(" " if unicodedata.category(c)[0] == "C" else c for c in name)
    words = re.sub(r'[<>:"/\\|?*]', " ", printable).split()
    return " ".join(words).encode()[:_LONGEST].decode(errors="ignore")
