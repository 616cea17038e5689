"""Writing chosen units out: in page order, under their headings and leads, with gaps marked.

What is written for a unit depends only on the chosen one before it, so its cost is known exactly.
"""

from collections.abc import Container, Mapping, Sequence
from itertools import groupby, pairwise

from websearch._passages.units import Page, Unit
from websearch._text import shortened
from websearch._values import Passage

GAP = "[…]"
_BREAK = "\n\n"
_LEAD_CHARS = 200
_OUTER_TERM_CHARS = 70


def cost(previous: Unit | None, unit: Unit | None) -> int:
    """Of writing `unit` after `previous`. None is the start or the end of the page."""
    if previous and unit and _continues(previous, unit):
        return len(_lines(previous, unit))
    size = len(_closer(previous)) + len(_between(previous, unit))
    return size + len(_lines(None, unit)) if unit else size


def frame(previous: Unit | None, unit: Unit | None) -> int:
    """What a reply spends between the two on headings, a gap mark and a link."""
    if unit is None:
        return 0
    if previous and _continues(previous, unit):
        return 0 if previous.index + 1 == unit.index else len(GAP + _BREAK)
    url = unit.page.url(unit)
    is_elsewhere = url != (unit.page.url(previous) if previous else unit.page.result.url)
    return len(_between(previous, unit)) + len(url) * (is_elsewhere or unit.page.is_cited_by_lines)


def written(chosen: Sequence[Unit], scores: Mapping[Unit, float]) -> tuple[str, list[Passage]]:
    """The text, and the passages that it is made of. `chosen` is of one page, in order."""
    runs = [[chosen[0]]]
    for before, unit in pairwise(chosen):
        if not _continues(before, unit):
            runs.append([])
        runs[-1].append(unit)
    parts, passages, previous = [], [], None
    for run in runs:
        text = "".join(map(_lines, [None, *run], run)) + _closer(run[-1])
        parts += [_between(previous, run[0]), text]
        passages.append(
            _passage(text, [*_leads_right_above(previous, run[0], scores), *run], scores)
        )
        previous = run[-1]
    return "".join([*parts, _between(previous, None)]), passages


def bare_passage(unit: Unit, scores: Mapping[Unit, float], budget: int) -> Passage:
    """For a budget too small for headings and marks."""
    following = unit.page.all_units[unit.index + 1 : unit.index + 2]
    run = [unit, *(each for each in following if unit in each.leads)]
    text = "\n".join(each.text.strip() for each in run)
    if unit.leads and (room := budget - len(text) - 1) > 10:
        text = f"{shortened(unit.leads[-1].text.strip(), room)}\n{text}"
    return _passage(shortened(text, budget), run, scores)


def sections(page: Page, scores: Mapping[Unit, float]) -> list[Passage]:
    """A whole page as passages, one for each place that can be cited, with its text unchanged."""
    places = groupby(page.units, lambda unit: (unit.block.headings, page.url(unit)))
    runs = (list(run) for _, run in places)
    return [_passage(page.text[run[0].start : run[-1].end], run, scores) for run in runs]


def _leads_right_above(previous: Unit | None, unit: Unit, scored: Container[Unit]) -> list[Unit]:
    """A passage starts at those, so that reading on from its start shows them too."""
    leads: list[Unit] = []
    for lead in reversed(unit.leads):
        if lead.index + len(leads) + 1 == unit.index and lead in scored and lead is not previous:
            leads.insert(0, lead)
    return leads


def _passage(text: str, run: Sequence[Unit], scores: Mapping[Unit, float]) -> Passage:
    page, first, last = run[0].page, run[0], run[-1]
    cited = next((unit for unit, after in pairwise(run) if unit not in after.leads), run[-1])
    return Passage(
        text=text,
        url=page.link_to_lines(first.start, run[-1].end)
        if page.is_cited_by_lines
        else page.url(cited),
        headings=tuple(
            page.title(each) for each in first.block.headings if each in last.block.headings
        ),
        start=page.result.offset + first.start,
        end=page.result.offset + run[-1].end,
        score=round(max(scores[unit] for unit in run if unit in scores), 6),
    )


def _continues(previous: Unit, unit: Unit) -> bool:
    """Whether they are of one passage: next to each other or under one lead, and cited alike."""
    if previous.block.headings != unit.block.headings:
        # A definition is not cut where one inside it begins or ends.
        is_inside = previous.block.headings[:1] == unit.block.headings[:1]
        return (
            is_inside and unit.page.result.verbatim == "code" and previous.index + 1 == unit.index
        )
    first = unit.leads[0] if unit.leads else unit
    is_outer_term = previous.block.kind == "term" and previous in unit.leads[-1:]
    return first.index <= previous.index + 1 and (
        is_outer_term or unit.page.url(previous) == unit.page.url(unit)
    )


def _between(previous: Unit | None, unit: Unit | None) -> str:
    """What stands between two passages."""
    if unit is None:
        return "" if not previous or previous is previous.page.all_units[-1] else _BREAK + GAP
    first = unit.leads[0] if unit.leads else unit
    parts = [""] if previous else []
    if first.index > (previous.index + 1 if previous else 0):
        parts.append(GAP)
    for heading in unit.block.headings:
        if not previous or heading not in previous.block.headings:
            parts.append(f"{'#' * heading.level} {unit.page.title(heading)}")
    return _BREAK.join([*parts, ""])


def _lines(previous: Unit | None, unit: Unit) -> str:
    """The unit, after those of its leads that the passage does not have yet."""
    parts = []
    for lead in unit.leads:
        if previous is None or lead.index > previous.index:
            parts += [_joint(previous, lead), _shortened_lead(lead, unit)]
            previous = lead
    return "".join([*parts, _joint(previous, unit), unit.shown()])


def _shortened_lead(lead: Unit, unit: Unit) -> str:
    kind, text = lead.block.kind, lead.text
    inner = (each.block.kind for each in (*unit.leads, unit) if each.index > lead.index)
    limit = _OUTER_TERM_CHARS if kind == "term" and "term" in inner else _LEAD_CHARS
    if len(text) <= limit or kind == "header":
        return lead.shown()
    if kind == "text":
        return f"{lead.block.indent}… {text[-limit:].split(' ', 1)[-1]}"
    text = shortened(text, limit)
    return text + "`" * (text.count("`") % 2) + "**" * (text.count("**") % 2)


def _joint(previous: Unit | None, unit: Unit) -> str:
    """What stands between two units of a passage."""
    block, text = unit.block, unit.page.text
    adjacent = previous is not None and previous.index + 1 == unit.index
    if previous is not None and not unit.page.is_prose:
        return text[previous.end : unit.start]
    if previous is not None and previous.block is block:
        if adjacent:
            return text[previous.end : unit.start][:20]
        return f"\n{block.indent}{GAP}\n" if block.fence else f" {GAP} "
    opener = ""
    if unit.start > block.start:
        opening_line = text[block.start : block.start + 80].partition("\n")[0]
        opener = f"{opening_line}\n{block.indent}{GAP}\n" if block.fence else block.indent
    if previous is None:
        return opener
    if adjacent:
        return "\n" * min(text.count("\n", previous.end, unit.start), 2) + opener
    if block.kind == "row" and previous.block.kind in ("row", "header"):
        return f"\n{block.indent}| {GAP} |\n"
    return f"{_closer(previous)}{_BREAK}{block.indent}{GAP}{_BREAK}{opener}"


def _closer(unit: Unit | None) -> str:
    """The cut is marked inside the fence, or the code would pass for whole."""
    if unit is None or not unit.block.fence or unit.end == unit.block.end:
        return ""
    return f"\n{unit.block.indent}{GAP}\n{unit.block.indent}{unit.block.fence}"
