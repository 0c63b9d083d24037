"""The commands that start Dagster: the only ones that load `lrmc_assets`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from lrmc.cli import reading
from lrmc.cli.options import (
    AllowShrink,
    Columns,
    Corrections,
    Db,
    Format,
    FormatOption,
    ModelFile,
    Seasons,
    Site,
    SourceOption,
    parse_columns,
    parse_seasons,
)
from lrmc.cli.output import say
from lrmc.clock import FIRST_SEASON, running_season
from lrmc.errors import LrmcError
from lrmc.warehouse.formats import read_info
from lrmc.warehouse.reading import DEFAULT_DB, open_published
from lrmc.wording import spans

if TYPE_CHECKING:
    from lrmc.settings import Settings


def demo(
    db: Annotated[Path, Option(help="The demo's own DuckDB file.")] = Path("lrmc-demo.duckdb"),
    site: Annotated[Path | None, Option(help="The demo site's folder. By default, beside the file.")] = None,
    form: FormatOption = Format.TABLE,
) -> None:
    """Run the whole pipeline offline, on a simulated league, and build its site."""
    from lrmc.sources.simulated import SEASONS

    site = site or db.with_name(f"{db.stem}-site")
    # The variables of a real deployment must not reach the demo.
    settings = _settings(db=db, site=site).model_copy(
        update={"source": None, "columns": None, "corrections": None, "model": None, "notify": None}
    )
    _run(settings, list(SEASONS), is_demo=True)
    reading.top(db=db, form=form)
    say(f"The site is at {site.resolve() / 'index.html'}. Next, try: lrmc odds --db {db}")


def refresh(
    season: Annotated[int | None, Option(help="By default, the running season.")] = None,
    source: SourceOption = None,
    columns: Columns = None,
    corrections: Corrections = None,
    model: ModelFile = None,
    site: Site = None,
    allow_shrink: AllowShrink = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Reload the running season and publish."""
    settings = _settings(
        db=db, source=source, columns=parse_columns(columns), corrections=corrections, model=model, site=site
    )
    _run(settings, [running_season() if season is None else season], reload=True, allow_shrink=allow_shrink)


def backfill(
    seasons: Seasons,
    reload: Annotated[bool, Option("--reload", help="Fetch finished seasons again too.")] = False,
    source: SourceOption = None,
    columns: Columns = None,
    corrections: Corrections = None,
    model: ModelFile = None,
    site: Site = None,
    allow_shrink: AllowShrink = False,
    db: Db = DEFAULT_DB,
) -> None:
    """Rate a range of seasons in one run, fetching those that are missing or unfinished."""
    settings = _settings(
        db=db, source=source, columns=parse_columns(columns), corrections=corrections, model=model, site=site
    )
    _run(settings, parse_seasons(seasons), reload=reload, allow_shrink=allow_shrink)


def upgrade(model: ModelFile = None, db: Db = DEFAULT_DB) -> None:
    """Bring an earlier release's warehouse up to date, or give it another model. It needs no network."""
    settings = _settings(db=db, model=model)
    with open_published(settings.db.expanduser().resolve()) as connection:
        if read_info(connection).is_of_this_release and not model:
            return say(f"{db} is up to date.")
        rated = [season for (season,) in connection.sql("SELECT season FROM seasons WHERE is_rated").fetchall()]
    _run(settings, [max(rated, default=running_season())], only_publish=True)


def ui(
    port: Annotated[int, Option(envvar="LRMC_PORT", min=1, max=65535, help="On 127.0.0.1.")] = 3000,
    source: SourceOption = None,
    columns: Columns = None,
    corrections: Corrections = None,
    model: ModelFile = None,
    site: Site = None,
    db: Db = DEFAULT_DB,
) -> None:
    """Start Dagster's UI and the scheduler, which refreshes four mornings a week in season."""
    from lrmc_assets.runtime.launch import serve

    say(f"Starting Dagster at http://127.0.0.1:{port}. Stop it with Ctrl-C.")
    serve(
        _settings(
            db=db, source=source, columns=parse_columns(columns), corrections=corrections, model=model, site=site
        ),
        port,
    )


def _settings(**options: object) -> Settings:
    from lrmc.settings import load_settings

    return load_settings(**options)


def _run(settings: Settings, seasons: list[int], **options: bool) -> None:
    if seasons[0] < FIRST_SEASON or seasons[-1] > running_season():
        raise LrmcError(f"Seasons run from {FIRST_SEASON} to {running_season()}, so {spans(seasons)} cannot be rated.")

    from lrmc.cli.progress import showing_progress
    from lrmc.notifying import recorded_run

    with recorded_run(settings) as record:
        if settings.model:
            from lrmc.sources.files.models import read_model

            read_model(settings.model)  # so that a slip in it costs no fetch
        from lrmc_assets.runtime.launch import run_job

        with showing_progress(logs_each_step=len(seasons) > 1) as report:
            published = run_job(settings, seasons, record, report, **options)
    say(f"Published {spans(published) or 'the change'} to {settings.db}.")
