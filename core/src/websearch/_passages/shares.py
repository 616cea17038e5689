"""A share for each thing that a question asks for: a section that it names, or an item it lists."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain

from websearch._passages.blocks import Block
from websearch._passages.names import Name, names_in
from websearch._passages.units import Unit
from websearch._passages.words import distinctive_words, has_word, normal

# A section's units gain this share of the top score, less and less as their rank in it falls.
_NAMED = 1.5
_HALVED_AT_RANK = 12
_ELSEWHERE = 0.45
_LISTED = 0.9
# A name in more headings than this is the page's subject, and names none of them.
_MAX_NAMESAKES = 6
_BESIDE_NAME = 2
# Ordinary words name a section less surely than an identifier does.
_BY_WORDS = 0.4
_MAX_ITEMS = 8
_BETWEEN_ITEMS = re.compile(r"[,;、，；]| (?:and|or|vs\.?|versus|und|et) ")
_TOKEN = re.compile(r"[\w$]+")
_ARGUMENTS = re.compile(r"(?<=\w)\(.*")


def with_shares(units: Sequence[Unit], scores: list[float], question: str) -> list[float]:
    if not (top := max(scores, default=0)):
        return scores
    named = list(_named_sections(units, question))
    # A neighbour that mentions the name has a default and a limit of its own, and would mislead.
    elsewhere = 1 - _ELSEWHERE * max((weight for _, weight in named), default=0)
    shared = [score * elsewhere for score in scores]
    for section, weight in named:
        for rank, index in enumerate(sorted(section, key=lambda index: -scores[index])):
            gain = _NAMED * weight * top / (1 + rank / _HALVED_AT_RANK)
            shared[index] = max(shared[index], scores[index] + gain)
    top = max(shared)
    for index in _best_for_each_item(units, shared, question):
        shared[index] = max(shared[index], _LISTED * top)
    return shared


def named_units(units: Sequence[Unit], question: str) -> set[Unit]:
    """Those of the sections that the question is plainly about, as it gives their identifiers."""
    named = _named_sections(units, question)
    return {units[index] for section, weight in named if weight == 1 for index in section}


def items_of(question: str) -> list[str]:
    """Of a question such as "price, weight and battery life". Empty if it lists nothing."""
    items = [each for each in _BETWEEN_ITEMS.split(question) if distinctive_words(each)]
    return items if 2 <= len(items) <= _MAX_ITEMS else []


def _named_sections(units: Sequence[Unit], question: str) -> Iterator[tuple[list[int], float]]:
    """The units under each heading or term that is named, and how much of the question that is."""
    sections: dict[Block, list[int]] = defaultdict(list)
    titles: dict[Block, str] = {}
    for index, unit in enumerate(units):
        for owner in (*unit.block.headings, *unit.block.leads, unit.block):
            if owner.kind in ("heading", "term") and owner is not unit.page.top_heading:
                sections[owner].append(index)
                if owner not in titles:
                    titles[owner] = _ARGUMENTS.sub("", unit.page.title(owner))
    defined = {
        owner: units[sections[owner][0]]
        for owner in titles
        if units[sections[owner][0]].page.result.verbatim == "code"
    }
    if definitions := _definitions_named(defined, question):
        yield from ((sections[owner], weight) for owner, weight in definitions)
        titles = {owner: title for owner, title in titles.items() if owner not in defined}
    names, asked = names_in(question), distinctive_words(question)
    named = [_with_name(titles, name) for name in names]
    others = set(asked) - {word for name in names for word in distinctive_words(name.text)}
    for owner in chain(*named):
        # A search query also names the product, which is in the page's title.
        title = normal(units[sections[owner][0]].page.result.title or "")
        # Two more words, as in "the default value of", leave it a question about that name.
        more = sum(not has_word(title, word) for word in others)
        yield sections[owner], 1 / (1 + max(more - 2, 0)) ** 2
    if not any(named):
        for owner in _with_words(titles, asked):
            yield sections[owner], _BY_WORDS


def _definitions_named(defined: dict[Block, Unit], question: str) -> list[tuple[Block, float]]:
    """Those whose signature and classes have most of the question: `def wait(`, `Popen.wait`."""
    tokens, asked = set(_TOKEN.findall(question)), set(normal(question).split())
    lacking = {}
    for owner, unit in defined.items():
        if owner.identifier in tokens:
            signature = unit.page.text[owner.start : owner.end].rpartition("\n")[2]
            path = " ".join(each.name or "" for each in unit.block.headings[: owner.level])
            lacking[owner] = len(asked - set(normal(f"{path} {signature}").split()))
    if 0 in lacking.values():
        return [(owner, 1) for owner, count in lacking.items() if not count]
    named = [owner for owner in lacking if distinctive_words(owner.identifier)]
    return [(owner, _BY_WORDS) for owner in named] if len(named) <= _MAX_NAMESAKES else []


def _with_name(titles: dict[Block, str], name: Name) -> list[Block]:
    """A heading that is a sentence only mentions the name."""
    owners = [owner for owner, title in titles.items() if name.count(title)]
    owners = [
        owner
        for owner in owners
        if owner.kind == "term" or len(_own_words(name.removed_from(titles[owner]))) <= _BESIDE_NAME
    ]
    return owners if len(owners) <= _MAX_NAMESAKES else []


def _with_words(titles: dict[Block, str], asked: Sequence[str]) -> list[Block]:
    """The titles that have the question's words, and no others but numbers."""
    owners = []
    for owner, title in titles.items():
        words = normal(title)
        has_all = asked and all(has_word(words, word) for word in asked)
        if has_all and len(_own_words(title)) <= len(asked):
            owners.append(owner)
    return owners if len(owners) <= _MAX_NAMESAKES else []


def _own_words(title: str) -> list[str]:
    return [word for word in distinctive_words(title) if not word.isdigit()]


def _best_for_each_item(
    units: Sequence[Unit], scores: Sequence[float], question: str
) -> Iterator[int]:
    if not (items := items_of(question)):
        return
    ranked = sorted(filter(scores.__getitem__, range(len(units))), key=lambda index: -scores[index])
    for words in map(distinctive_words, items):
        for index in ranked:
            unit = units[index]
            if all(has_word(unit.page.framed_words[unit.index], word) for word in words):
                yield index
                break
