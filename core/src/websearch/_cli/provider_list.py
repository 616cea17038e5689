"""What `websearch providers` prints: one short row for each, or all about one."""

import json
from collections.abc import Iterator, Sequence

from websearch import Client, ProviderStatus
from websearch._cli.console import Console
from websearch._secrets import HIDDEN

_RULES = {
    "order": "saved order",
    "environment": "environment variable",
    "default": "free default",
    "only": "the only one ready",
}
_TROUBLE = {"broken": "red", "conflict": "red", "not-loaded": "yellow"}


def show_providers(rows: Sequence[ProviderStatus], client: Client, console: Console) -> None:
    """Those in use come first. A reason that needs attention is given once, below the table."""

    def status(row: ProviderStatus) -> str:
        lacks_key = row.status == "unavailable" and row.missing == ("api_key",)
        return "needs a key" if lacks_key else _status(row)

    kinds = list(dict.fromkeys(row.kind for row in rows))
    rows = sorted(rows, key=lambda r: (kinds.index(r.kind), not r.in_use, r.status != "available"))
    console.table(
        [
            ("ID", "KIND", "BILLING", "STATUS"),
            *((row.id, row.kind or "plugin", _billing(row), status(row)) for row in rows),
        ],
        ["green" if row.in_use else _TROUBLE.get(row.status) for row in rows],
    )
    notes = {
        f"{row.id}: {_reason(row)}": _TROUBLE.get(row.status)
        for row in rows
        if row.reason and row.missing != ("api_key",) and row.status != "disabled"
    }
    console.line()
    for role in _roles(rows, client):
        console.paragraph(role)
    if notes:
        console.line()
    for note, style in notes.items():
        console.paragraph(note, style=style)
    console.note('For details, run "websearch providers ID". For a key, "websearch keys set ID".')


def _roles(rows: Sequence[ProviderStatus], client: Client) -> Iterator[str]:
    """Who else takes part in a call."""
    config = client.config()
    renderer, ranker = config.fetch.renderer, config.focus.ranker
    fetchers = [row for row in rows if row.kind == "fetch"]
    if any(row.id == renderer and row.status == "available" for row in fetchers if not row.renders):
        yield f"Renderer: {renderer}, which cannot serve. It runs no JavaScript."
    else:
        yield f"Renderer: {_readiness(renderer, fetchers) if renderer else 'none'}"
    yield f"Ranker: {ranker if ranker == 'lexical' else _readiness(ranker, client.rankers())}"
    for row in rows:
        if row.claims:
            calls = "links to" if row.kind == "fetch" else "searches restricted to"
            yield f"{row.id} claims {calls}: {', '.join(row.claims)}"


def _readiness(name: str, rows: Sequence[ProviderStatus]) -> str:
    row = next((each for each in rows if each.id == name), None)
    if row and row.status == "available":
        return name
    return f"{name}, which cannot serve. {row.reason if row else 'It is not installed.'}"


def show_provider(rows: Sequence[ProviderStatus], client: Client, console: Console) -> None:
    """`rows` are the search and fetch sides of one id."""
    first, about = rows[0], rows[0].metadata
    console.line(f"{about.label} ({first.id})", "bold")
    key = next((key for key in client.keys() if key.provider == first.id), None)
    facts = {
        "About": about.description,
        "Plugin": first.plugin,
        **{
            (row.kind or "status").title(): ". ".join(filter(None, [_status(row), _reason(row)]))
            for row in rows
        },
        "Billing": ". ".join(filter(None, [_billing(first), about.pricing, about.pricing_url])),
        "Claims": ", ".join(site for row in rows for site in row.claims),
        "Filters": ", ".join(first.filters),
        "Key": key and f"{key.variable}, {f'from {key.source}' if key.source else 'not set'}",
        "Set-up": " ".join(filter(None, [about.credential_hint, about.configuration_url])),
    }
    for name, fact in facts.items():
        if fact:
            console.line(f"{name + ':':9}{fact}")
    if settings := client.settings().get(f"providers.{first.id}"):
        console.line(f"\n[providers.{first.id}]", "bold")
    for each in settings or ():
        value = HIDDEN if each.secret and each.source != "default" else each.value
        written = "(not set)" if value is None else json.dumps(value, ensure_ascii=False)
        console.line(f"{each.name} = {written}  # {each.description}".removesuffix("  # "))


def _billing(row: ProviderStatus) -> str:
    return "free (no key)" if row.free_without_key else row.metadata.billing


def _status(row: ProviderStatus) -> str:
    if row.selected_by:
        return f"in use ({_RULES.get(row.selected_by, row.selected_by)})"
    return row.status.replace("-", " ")


def _reason(row: ProviderStatus) -> str | None:
    if row.status == "not-loaded":
        return "Selection kept; it returns with its plugin."
    return row.reason
