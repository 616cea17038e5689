"""Fitting the best passages into a budget: in page order, under their headings, gaps marked."""

from collections.abc import Sequence

from websearch._focus.passages import Passage

GAP = "[…]"
_BREAK = "\n\n"


def excerpt(text: str, passages: Sequence[Passage], ranking: Sequence[int], budget: int) -> str:
    chosen: set[int] = set()
    headings: set[tuple[int, int]] = set()
    room = budget - len(GAP + _BREAK)
    for index in ranking:
        passage = passages[index]
        block = passage.block
        cost = passage.end - passage.start
        cost += sum(end - start + len(_BREAK) for start, end in set(block.headings) - headings)
        # A passage that continues a chosen one of its block needs no frame of its own.
        if not any(i in chosen and passages[i].block == block for i in (index - 1, index + 1)):
            cost += len(GAP + 2 * _BREAK + block.opener + block.closer)
        if cost <= room:
            room -= cost
            chosen.add(index)
            headings.update(block.headings)
    if ranking and ranking[0] not in chosen:  # a budget too small for headings and marks
        best = passages[ranking[0]]
        return text[best.start : best.end].strip()[:budget]
    return _written(text, passages, sorted(chosen))


def _written(text: str, passages: Sequence[Passage], chosen: Sequence[int]) -> str:
    parts: list[str] = []
    shown: tuple[tuple[int, int], ...] = ()
    previous = -1
    for first, last in _runs(passages, chosen):
        start, end, block = passages[first].start, passages[last].end, passages[first].block
        if first != previous + 1:
            parts.append(GAP)
        parts += [text[a:b].rstrip() for a, b in block.headings if (a, b) not in shown]
        opener = block.opener if start > block.start else ""
        closer = block.closer if end < block.end else ""
        parts.append(opener + text[start:end].rstrip() + closer)
        shown, previous = block.headings, last
    if parts and previous != len(passages) - 1:
        parts.append(GAP)
    return _BREAK.join(parts)


def _runs(passages: Sequence[Passage], chosen: Sequence[int]) -> list[tuple[int, int]]:
    """The first and last index of each unbroken stretch within one block."""
    runs: list[tuple[int, int]] = []
    for index in chosen:
        if runs and runs[-1][1] == index - 1 and passages[index - 1].block == passages[index].block:
            runs[-1] = runs[-1][0], index
        else:
            runs.append((index, index))
    return runs
