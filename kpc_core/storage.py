"""Where kpc keeps its files, and how it replaces one safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs


def cache_dir(*parts: str) -> Path:
    """A folder for what can be recomputed: vectors, thumbnails, maps."""
    return _private(os.environ.get("KPC_CACHE_DIR") or platformdirs.user_cache_dir("kpc"), parts)


def data_dir(*parts: str) -> Path:
    """A folder for what people made: saved banks, edits."""
    return _private(os.environ.get("KPC_DATA_DIR") or platformdirs.user_data_dir("kpc"), parts)


def expanded(path: str | Path) -> Path:
    """With `~` as the home folder. Unlike `Path.expanduser`, it leaves an unknown user as typed."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def real_path(path: str | Path) -> Path:
    """Absolute, with `~` and links resolved. Unlike `Path.resolve`, it survives a loop of links."""
    return Path(os.path.realpath(expanded(path)))


def _private(root: str, parts: tuple[str, ...]) -> Path:
    folder = expanded(root).absolute()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for part in parts:
        folder /= part
        folder.mkdir(mode=0o700, exist_ok=True)
    return folder


@contextmanager
def replacing(path: Path, mode: int = 0o600) -> Iterator[Path]:
    """Yield a temporary file that takes the place of `path` once it is whole and on disk."""
    draft = path.with_name(f".{os.urandom(8).hex()}{path.suffix[:10]}")
    draft.touch(mode, exist_ok=False)  # unlike tempfile's, its mode can be left to the umask
    try:
        yield draft
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
