"""`client.rank`: scores for the caller's own texts."""

import pytest
from fake_plugins import client_with

import websearch
from websearch import WebError

MEANT = "The sea stands highest just after a full moon."
WORDED = "Spring tides are listed at the office."
BERTHS = "Each berth is let by the week to visiting boats. " * 200


class Moon:
    id = "moon"

    async def score(self, query, texts, context):
        return [7 if "moon" in text else -1 for text in texts]

    @websearch.hookimpl
    def websearch_rankers(self):
        return [self]


@pytest.mark.parametrize(
    "text", [WORDED, f"# {WORDED}", f"{WORDED}\n---", BERTHS + WORDED], ids=len
)
def test_a_text_with_the_questions_words_scores_wherever_they_stand(text):
    ranking = client_with().rank("spring tides", [MEANT, text, "", "?!", BERTHS])
    assert [score > 0 for score in ranking.scores] == [False, True, False, False, False]
    assert ranking.warnings == ()


def test_the_chosen_ranker_decides_and_an_empty_text_never_wins():
    client = client_with(Moon(), config={"focus": {"ranker": "moon"}})
    assert client.rank("spring tides", [WORDED, BERTHS + MEANT, ""]).scores == (-1, 7, -1)


def test_a_missing_ranker_gives_way_with_a_warning():
    ranking = client_with(config={"focus": {"ranker": "moon"}}).rank("tides", [MEANT, WORDED])
    assert ranking.scores[1] > ranking.scores[0]
    assert "ranked by lexical, not moon" in ranking.warnings[0]


def test_no_texts_have_no_scores():
    assert client_with().rank("tides", []).scores == ()


@pytest.mark.parametrize(
    ("question", "texts", "cause"),
    [
        (" ", [MEANT], "question is empty"),
        ("tides", MEANT, "list of texts"),
        ("tides", [None], "list of texts"),
        ("tides", ["a"] * 5001, "At most 5,000 texts"),
        ("tides", ["a" * 500_001], "500,000 characters"),
    ],
)
def test_bad_input_is_refused(question, texts, cause):
    with pytest.raises(WebError, match=cause):
        client_with().rank(question, texts)
