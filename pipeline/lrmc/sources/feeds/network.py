"""What both network sources share: requests with bounded retries, and the checks on a reply."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import unquote
from urllib.request import getproxies, proxy_bypass

import certifi
import polars as pl
import tenacity
import urllib3

from lrmc.errors import LrmcError, QuotaError, TransientError
from lrmc.sources.files.columns import REQUIRED, name_columns
from lrmc.sources.files.limits import check_bytes
from lrmc.sources.files.reading import games_of_table
from lrmc.sources.files.tables.table import Table
from lrmc.sources.schemas import HAS_SIDE_MARKED_FBS, RAW_GAMES, refuse_other_seasons

# The waits between five attempts double from this: 1 + 2 + 4 + 8 = 15 seconds.
BACKOFF_SECONDS = 1.0
ATTEMPTS = 5
# To connect, and then between bytes.
TIMEOUT_SECONDS = (10.0, 30.0)

_FEED_FIELDS = ("game_id", "season", "home_team_id", "away_team_id", *REQUIRED)


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes


def checked_url(url: str) -> str:
    with suppress(urllib3.exceptions.LocationParseError):
        parts = urllib3.util.parse_url(url)
        if parts.scheme in ("http", "https") and parts.host:
            return url.rstrip("/")
    raise LrmcError(f"{url!r} is not a web address. It must start with https:// or http://.")


def new_pool(url: str) -> urllib3.PoolManager:
    """A pool that never retries, since `fetch` does. It drops the key when redirected to another host.

    It goes through the proxy that the environment names for `url`, if any.
    """
    only_redirects = urllib3.Retry(
        total=None, connect=0, read=0, status=0, other=0, redirect=5, respect_retry_after_header=False
    )
    target = urllib3.util.parse_url(url)
    if proxy_bypass(str(target.netloc)) or not (address := getproxies().get(str(target.scheme))):
        return urllib3.PoolManager(retries=only_redirects, ca_certs=certifi.where())
    try:
        proxy = urllib3.util.parse_url(address if "://" in address else f"http://{address}")
        login = urllib3.make_headers(proxy_basic_auth=proxy.auth and unquote(proxy.auth))
        return urllib3.ProxyManager(
            proxy._replace(auth=None).url, proxy_headers=login, retries=only_redirects, ca_certs=certifi.where()
        )
    except ValueError:
        # The address may hold a password.
        raise LrmcError(f"{str(target.scheme).upper()}_PROXY is not the address of an HTTP proxy.") from None


def read_reply(name: str, response: urllib3.BaseHTTPResponse) -> Reply:
    body = bytearray()
    for chunk in response.stream():
        body += chunk
        check_bytes(name, len(body))
    return Reply(response.status, bytes(body))


def fetch(name: str, send: Callable[[], Reply], *, secret: str = "", may_be_absent: bool = False) -> bytes | None:
    """The body of a successful reply, or None for a 404 that `may_be_absent`. No message holds `secret`."""

    def hidden(text: str) -> str:
        # Hidden before it is shortened, or half of the secret could remain.
        return " ".join((text.replace(secret, "***") if secret else text).split())[:300]

    def attempt() -> bytes | None:
        try:
            reply = send()
        except urllib3.exceptions.HTTPError as error:
            failure = _connection_failure(name, error, hidden)
        else:
            if reply.status == 200:
                return reply.body
            if reply.status == 404 and may_be_absent:
                return None
            failure = _refusal(name, reply.status, hidden(_reason(reply.body)))
        # Raised out here so that it keeps no link to an exception that might quote the secret.
        raise failure

    return _retrying()(attempt)


def until_there(ask: Callable[[], pl.DataFrame]) -> pl.DataFrame:
    """Ask again while the reply is empty: the keyless files' producer deletes each file before it uploads the next."""
    patient = _retrying().copy(
        retry=tenacity.retry_if_result(pl.DataFrame.is_empty), retry_error_callback=lambda _: RAW_GAMES.to_frame()
    )
    return patient(ask)


def _retrying() -> tenacity.Retrying:
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(TransientError),
        wait=tenacity.wait_exponential(multiplier=BACKOFF_SECONDS),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        reraise=True,
    )


def _connection_failure(name: str, error: Exception, hidden: Callable[[str], str]) -> LrmcError:
    cause = error.reason if isinstance(error, urllib3.exceptions.MaxRetryError) else error
    detail = hidden(str(cause))
    if "IncompleteRead" in detail:
        return TransientError(f"{name} was cut short, in the last of {ATTEMPTS} attempts.")
    if "CERTIFICATE_VERIFY_FAILED" in detail or isinstance(cause, urllib3.exceptions.ResponseError):
        return LrmcError(f"{name} could not be fetched: {detail}")
    return TransientError(f"{name} could not be fetched in {ATTEMPTS} attempts: {detail}")


def _refusal(name: str, status: int, reason: str) -> LrmcError:
    message = f"{name} is HTTP {status}: {reason}"
    if status == 429 and "quota" in reason.lower():
        return QuotaError(f"{message} The quota resets on the 1st; `--source sportsdataverse` needs no key.")
    if status in (408, 429) or status >= 500:
        return TransientError(f"{message} (after {ATTEMPTS} attempts)")
    return LrmcError(f"{message} (check CFBD_API_KEY)" if status == 401 else message)


def _reason(body: bytes) -> str:
    if body.lstrip().startswith(b"<"):
        return "an HTML error page"
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        document = json.loads(body)
        return f"{document['message']} {document.get('details') or ''}"
    return body.decode(errors="replace") or "no reason given"


def feed_games(table: Table, season: int) -> pl.DataFrame:
    """A reply's games. One that lacks a needed field, or any FBS side, is an error."""
    columns = name_columns(table)
    if table.height and (missing := [field for field in _FEED_FIELDS if not columns.has(field)]):
        raise LrmcError(f"{table.name} lacks the fields {', '.join(missing)}.")
    games = games_of_table(table, is_feed=True)
    refuse_other_seasons(table.name, games, season)
    if games.height and not games.select(HAS_SIDE_MARKED_FBS.any()).item():
        raise LrmcError(f"{table.name} has {games.height} games, but none with an FBS side.")
    return games
