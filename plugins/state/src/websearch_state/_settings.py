"""The `[state]` table."""

from collections.abc import Collection, Iterator
from urllib.parse import parse_qs, urlsplit

from attrs import frozen

from websearch import Context, Message, setting

_BY_PROVIDER = ("monthly_budget", "daily_budget", "requests_per_second")
_BY_CALLER = ("caller_monthly_budget", "caller_daily_budget")
_URL_VARIABLE = "WEBSEARCH_STATE_URL"
_YEAR = 365 * 86_400


def _redis_url(text: str | None) -> str | None:
    if text is None:
        return None
    scheme, _, rest = text.strip().partition("://")
    url = f"{scheme.lower().replace('valkey', 'redis')}://{rest}"
    try:
        parts = urlsplit(url)
        database = parts.path.strip("/") or "0"
        remote = parts.hostname and parts.port != 0 and database.isdecimal()
        valid = (
            parts.path if parts.scheme == "unix" else parts.scheme in ("redis", "rediss") and remote
        )
    except ValueError:
        valid = False
    if not valid:
        problem = "must be an address such as redis://localhost:6379/0, or rediss:// for TLS."
        raise ValueError(Message("state.bad-url", problem))
    if "password" in parse_qs(parts.query):  # there it would be shown with the other settings
        problem = "must have its password before the host: redis://:PASSWORD@host."
        raise ValueError(Message("state.password-place", problem))
    return url


@frozen(kw_only=True)
class Settings:
    cache: bool = setting(True, description="Answer a repeated call from the cache.")
    search_cache_seconds: float = setting(
        3600, description="How long a search is kept; 0 keeps none.", minimum=0, maximum=_YEAR
    )
    page_cache_seconds: float = setting(
        1800,
        description="The longest that a page is reused without asking its site; 0 keeps none.",
        minimum=0,
        maximum=_YEAR,
    )
    share_cache: bool = setting(
        False, description="One cache for all tokens. Each can then tell what the others asked."
    )
    cache_megabytes: float = setting(
        200, description="Size of the cache. The oldest go first.", minimum=0, maximum=1_000_000
    )
    monthly_budget: dict[str, int] = setting(
        {}, description="Requests in a calendar month (UTC), by provider.", minimum=0
    )
    daily_budget: dict[str, int] = setting(
        {}, description="Requests in a day (UTC), by provider.", minimum=0
    )
    caller_monthly_budget: dict[str, int] = setting(
        {},
        description="Requests in a calendar month (UTC), by token name; * is any other.",
        minimum=0,
    )
    caller_daily_budget: dict[str, int] = setting(
        {}, description="Requests in a day (UTC), by token name; * is any other.", minimum=0
    )
    requests_per_second: dict[str, float] = setting(
        {}, description="The pace, by provider. 0.5 is one request in two seconds.", minimum=0.001
    )
    url: str | None = setting(
        None,
        description="A Redis or Valkey server to use in place of state.db.",
        env=_URL_VARIABLE,
        converter=_redis_url,
    )

    @property
    def cache_bytes(self) -> int:
        return int(self.cache_megabytes * 1_000_000) if self.cache else 0

    def __attrs_post_init__(self) -> None:
        for name in (*_BY_PROVIDER, *_BY_CALLER):
            written = getattr(self, name)
            by_id = {holder.lower(): value for holder, value in written.items()}
            if len(by_id) < len(written):
                raise ValueError(f"{name} has a name twice. Keep one of them")
            object.__setattr__(self, name, by_id)


def url_origin(context: Context[Settings]) -> str:
    """What to mend if the address is wrong."""
    return _URL_VARIABLE if "url" in context.from_environment else "state.url"


def misspelt_providers(settings: Settings, loaded: Collection[str]) -> Iterator[str]:
    """A limit for a provider that is merely not installed here is no mistake."""
    for name in _BY_PROVIDER:
        limits = getattr(settings, name)
        for provider in sorted(limits.keys() - set(loaded)):
            import difflib

            for meant in difflib.get_close_matches(provider, set(loaded) - limits.keys(), 1, 0.75):
                said = "state.{name} has no effect on {id}: it names {typed}.", "Mend the id."
                yield Message("state.misspelt", *said, name=name, id=meant, typed=repr(provider))
