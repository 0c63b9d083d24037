"""The static site of one season. It makes no outside requests, and works straight from disk."""

from importlib.resources import files
from pathlib import Path

import duckdb
from filelock import FileLock

from lrmc.errors import LrmcError
from lrmc.site.pages import render_files

# Lists what a build wrote, so that the next removes those files and no others.
_MANIFEST = ".lrmc-site"


def build_site(connection: duckdb.DuckDBPyConnection, folder: Path, season: int | None = None) -> Path:
    """Write the site of `season`, by default the latest, and return its front page."""
    pages = render_files(connection, season)
    pages |= {asset.name: asset.read_text(encoding="utf-8") for asset in (files(__name__) / "static").iterdir()}

    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / f"{_MANIFEST}.lock"):
        _replace_pages(folder, pages)
    return (folder / "index.html").resolve()


def _replace_pages(folder: Path, pages: dict[str, str]) -> None:
    manifest = folder / _MANIFEST
    earlier = set(manifest.read_text(encoding="utf-8").splitlines()) if manifest.exists() else set()
    present = {path.name for path in folder.glob("*")}
    if foreign := (pages.keys() & present) - earlier:
        raise LrmcError(f"{folder / min(foreign)} is not from an earlier site, so it was kept. Give another folder.")

    # Each file is renamed into place, so a web server never sends half of one.
    for name, text in {_MANIFEST: "\n".join(sorted(earlier | pages.keys())), **pages}.items():
        unfinished = folder / f"{_MANIFEST}.part"
        unfinished.write_text(text, encoding="utf-8", newline="")
        unfinished.replace(folder / name)
    for name in (earlier & present) - pages.keys():
        (folder / name).unlink()
