"""Builds of the site that meet in one folder."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from lrmc import site


def test_two_builds_at_once_leave_one_whole_site(tmp_path, monkeypatch):
    def pages(season):
        return {f"{name}.html": f"{name} of {season}" for name in ("index", *range(200), f"only-{season}")}

    def render_files(_, season):
        if season < 2026:
            both_rendered.wait(30)
        return pages(season)

    def written():
        return {path.name: path.read_text() for path in folder.glob("*.html")}

    folder, both_rendered = tmp_path / "site", Barrier(2)
    monkeypatch.setattr(site, "render_files", render_files)
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda season: site.build_site(None, folder, season), [2024, 2025]))
    assert written() in (pages(2024), pages(2025))

    site.build_site(None, folder, 2026)
    assert written() == pages(2026)
    # The folder is published as it is, so nothing but the list of pages may say anything.
    assert [path.name for path in folder.glob(".*") if path.stat().st_size] == [".lrmc-site"]
