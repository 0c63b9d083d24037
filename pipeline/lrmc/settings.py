"""The settings of a run. Each has an `LRMC_` variable, which scheduled runs read too."""

import json
from pathlib import Path

from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from lrmc.errors import LrmcError
from lrmc.sources import Source, open_source
from lrmc.warehouse.formats import Info
from lrmc.warehouse.reading import DEFAULT_DB


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="LRMC_", env_ignore_empty=True)

    db: Path = DEFAULT_DB
    source: str | None = None
    columns: dict[str, str] | None = None
    corrections: Path | None = None
    model: Path | None = None
    site: Path | None = None
    notify: SecretStr | None = None
    cfbd_url: str | None = None
    sportsdataverse_url: str | None = None
    cfbd_api_key: SecretStr | None = Field(None, validation_alias="CFBD_API_KEY")
    run_wait_seconds: float = Field(300, ge=0)
    writer_wait_seconds: float = Field(30, ge=0)
    retry_seconds: float = Field(60, ge=0)

    def open_source(self, last_run: Info | None = None) -> Source:
        """What the settings leave unsaid is as in the last run. Its columns go with its source only."""
        source, columns = self.source, self.columns
        if last_run and not last_run.is_simulated:
            source = source or last_run.source
            if columns is None and source and str(Path(source).expanduser().absolute()) == last_run.source:
                columns = json.loads(last_run.source_columns or "{}")
        key = self.cfbd_api_key.get_secret_value() if self.cfbd_api_key else None
        return open_source(
            source, api_key=key, cfbd_url=self.cfbd_url, sportsdataverse_url=self.sportsdataverse_url, columns=columns
        )


def load_settings(**options: object) -> Settings:
    """The environment's settings, with each option that is not None in place of its variable."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})  # type: ignore[arg-type]
    except SettingsError:
        raise LrmcError('LRMC_COLUMNS must be JSON, as in {"home_points": "FTHG"}.') from None
    except ValidationError as error:
        faults = (f"LRMC_{str(fault['loc'][0]).upper()}: {fault['msg']}." for fault in error.errors())
        raise LrmcError(" ".join(faults)) from None
