import shutil

import polars as pl
import pytest

from lrmc import declarations
from lrmc.sources.schemas import frame_schema
from support import ROOT


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Rewrites a file in a copy of the SQL, which is then the one declared."""
    folder = shutil.copytree(ROOT / "sql" / "lrmc_sql", tmp_path / "sql")
    monkeypatch.setattr(declarations, "files", lambda _: folder)

    def forget():
        for cached in declarations.declarations, declarations.schema_version, frame_schema:
            cached.cache_clear()

    def rewrite(name, change):
        file = folder / "tables" / name
        file.write_text(change(file.read_text() if file.exists() else ""))
        forget()

    yield rewrite
    forget()


def test_comments_layout_and_stray_files_change_no_version_but_a_type_does(edit):
    version = declarations.schema_version()
    edit("lines.sql", lambda sql: sql.replace("-- The", "-- Café's very").replace("    ", "  "))
    edit(".DS_Store", lambda _: "\0")
    edit("._lines.sql", lambda _: "\0")
    assert declarations.schema_version() == version
    assert declarations.declarations()["lines"].comments["providers"].startswith("Café's")
    edit("lines.sql", lambda sql: sql.replace("providers INTEGER", "providers BIGINT"))
    assert declarations.schema_version() != version


def test_a_column_of_any_type_is_in_its_frame_with_its_comment(edit):
    columns = "CREATE TABLE lines (\n    books integer NOT NULL, -- Many.\n    juice DECIMAL(4, 1), -- Little."
    edit("lines.sql", lambda sql: sql.replace("CREATE TABLE lines (", columns))
    assert list(frame_schema("lines").items())[:2] == [("books", pl.Int32), ("juice", pl.Decimal(4, 1))]
    assert {"books": "Many.", "juice": "Little."}.items() <= declarations.declarations()["lines"].comments.items()
