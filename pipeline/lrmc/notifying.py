"""Telling someone that a run failed. The address is a secret, so no message or log holds it."""

import logging
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from lrmc.settings import Settings
from lrmc.warehouse.runs import STOPPED, RunRecord

log = logging.getLogger(__name__)

_LONGEST_MESSAGE = 1_500


@contextmanager
def recorded_run(settings: Settings) -> Iterator[RunRecord]:
    """A command's run, on record from before Dagster loads. Whatever ends it early is its failure."""
    record, cause = RunRecord(settings.db, str(uuid.uuid4())), STOPPED
    try:
        yield record
    except Exception as error:
        cause = str(error)
        raise
    finally:
        if not record.has_ended:
            record.end(cause, partial(notify_of_failure, settings))


def notify_of_failure(settings: Settings, cause: str) -> None:
    if not settings.notify:
        return
    from apprise import Apprise, AppriseAsset, NotifyFormat, NotifyType

    # Apprise's own logs may quote the address.
    logging.getLogger("apprise").propagate = False
    sender = Apprise(settings.notify.get_secret_value(), asset=AppriseAsset(app_id="lrmc", async_mode=False))
    is_sent = sender.notify(
        cause[:_LONGEST_MESSAGE],
        title=f"lrmc: a run on {settings.db.name} failed",
        notify_type=NotifyType.FAILURE,
        body_format=NotifyFormat.TEXT,
    )
    if not is_sent:
        log.warning(
            "The failure could not be sent to LRMC_NOTIFY. Check that it is an Apprise URL that can be reached."
        )
