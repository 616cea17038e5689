"""The ranker as the core sees it. All of its work, imports included, is on a thread of its own."""

import re
import threading
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from websearch import Context, WorkQueue
from websearch_semantic._files import find, unavailable
from websearch_semantic._settings import Settings

if TYPE_CHECKING:
    from websearch_semantic._scoring import Scorer

_LATIN = re.compile(r"[A-Za-z\xc0-\u024f\u1e00-\u1eff]")
# A question about a new page takes a few seconds, whatever the length of the page.
_QUESTIONS = WorkQueue("questions for the semantic ranker", at_once=1, backlog=8)


class Semantic:
    id = "semantic"
    label = "Semantic ranker"
    description = "Ranks passages by meaning, with small models that run on this machine."
    billing = "free"
    settings_class = Settings
    strong_score = 1

    def __init__(self) -> None:
        self._scorer: Scorer | None = None

    def unavailable_reason(self, context: Context[Settings]) -> None:
        for model in context.settings.models():
            find(model)  # its error is the reason

    async def score(
        self, query: str, texts: Sequence[str], context: Context[Settings]
    ) -> list[float]:
        settings = context.settings
        if not (settings.multilingual or settings.model) and not _is_latin(query, *texts[:20]):
            raise unavailable(
                "Its English models cannot read this script.",
                'Run "websearch config set providers.semantic.multilingual true", '
                'then "websearch semantic download".',
            )
        async with _QUESTIONS.turn(1, context.time_left()):
            return await _QUESTIONS.in_thread(partial(self._score, query, texts, settings))

    def _score(
        self, query: str, texts: Sequence[str], settings: Settings, ended: threading.Event
    ) -> list[float]:
        from websearch_semantic._scoring import Scorer

        scorer = self._scorer
        if scorer is None or scorer.settings != settings:
            scorer = self._scorer = Scorer(settings)
        return scorer.score(query, texts, ended)

    async def aclose(self) -> None:
        self._scorer = None


def _is_latin(*texts: str) -> bool:
    text = "".join(texts)
    return 2 * len(_LATIN.findall(text)) >= sum(map(str.isalpha, text))
