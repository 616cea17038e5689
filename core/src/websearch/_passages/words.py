"""The words of a text or a question, in a form that can be compared in any script."""

import functools
import re
import unicodedata
from collections import Counter

_MAX_WORDS = 200
_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
_RUNS = re.compile(rf"([{_IDEOGRAPHS}]+)|([{_UNSPACED}]+)|[^ {_IDEOGRAPHS}{_UNSPACED}]+")
# Not `\W`, which would also split at the vowel signs of Thai and Hindi.
_PUNCTUATION = re.compile(
    r"[\x00-/:-@\[-`{-\xbf\u060c\u061f\u0964\u2000-\u206f\u3000-\u3003\u3008-\u3011]+"
)
_ACCENTS = re.compile("[\u0300-\u036f\u064b-\u0652]")
_ASCII = bytes(c if chr(c).isalnum() else 32 for c in range(128)).lower().ljust(256)

_ASKING_WORDS_IN = {
    "English": """
    a about an and any are as at be been but by can could did do does for from get had has have
    how i if in into is it its many me much my of on or our s should so some t than that the their
    them then there these they this to us was we were what when where which who whom whose why
    will with would you your""".split(),
    "French": """
    au aux avec ca ce comment combien d dans de des du elle en est et faire il j je l la le les ma
    mes mon ou par peut pour pourquoi puis qu quand que quel quelle quelles quels qui quoi sont
    sur un une""".split(),
    "German": """
    das dem den der ein eine einen fur gibt ich im ist kann mein meine mit sind und viele von wann
    warum welche welchem welchen welcher welches wer wie wird wo wurde wurden zu""".split(),
    "Spanish": """
    como con cual cuales cuando cuanto cuantos del donde el es las los mi para por puedo quien se
    una y""".split(),
}
# They are rare in a manual, so their rarity on the page would pass for importance.
ASKING_WORDS = frozenset().union(*_ASKING_WORDS_IN.values())
# These may help to rank, but a page that lacks them may well hold the answer.
_COMMON_WORDS = ASKING_WORDS | frozenset(
    """
    able actually after again all already also always am another anyone anything back because
    before being best better between both called cannot come d didn different doesn doing don done
    down during each else even ever every example examples explain few find first gets getting give
    go goes going good happen happens he her here him his instead isn just keep kind know less let
    like ll look lot made make makes making may mean means might more most must need needed needs
    never no not now off often once one ones only other out over own please possible put rather re
    really same say says see she show since someone something still such sure take tell thing things
    those through too try type under until up use used uses using ve very vs want way ways well
    whether while without won work works yet
    als auf aus bei durch einem einer eines haben hatte nach nicht oder sein seine sich uber um vom
    vor waren werden zum zur
    """.split()
)
_ASKING_PHRASES = re.compile(
    "为什么|什么时候|什么|怎么样|怎么|怎样|如何|多少|哪[一个些里种年]*|是否|[谁吗呢的了是]"
    "|อะไร|เท่าไร|เท่าใด|เมื่อไร|เมื่อใด|อย่างไร|ที่ไหน|ใคร|ทำไม"
)
_WITHOUT_SPACES = re.compile(f"[{_IDEOGRAPHS}{_UNSPACED}]")
_ENDING = re.compile(r"(?<=...)(?:(?<=([bgmnprt]))\1(?:ing|ed)|ings?|ie[sd]|ed|ly|e?s|e|y)$")
_STEM_CHARS = 6


def normal(text: str) -> str:
    """Lower-case words without accents, with one space around each."""
    if text.isascii():
        return f" {b' '.join(text.encode().translate(_ASCII).split()).decode()} "
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return f" {_PUNCTUATION.sub(' ', unicodedata.normalize('NFC', text)).strip()} "


def words(text: str) -> str:
    """The text as lower-case words without accents. Without spaces, each character is a word."""
    text = normal(text)
    return (
        text.strip() if text.isascii() else " ".join(_WITHOUT_SPACES.sub(r" \g<0> ", text).split())
    )


def question_words(question: str) -> list[tuple[str, bool]]:
    """Each with whether it stands between spaces. A script without spaces gives pieces."""
    words: list[tuple[str, bool]] = []
    for run in _RUNS.finditer(normal(question)):
        if run[1]:
            words += [(piece, False) for piece in (*run[0], *pieces(run[0], 2))]
        elif run[2]:
            words += [(piece, False) for piece in pieces(run[0], 4) or [run[0]]]
        else:
            words.append((run[0], True))
    return words[:_MAX_WORDS]


def pieces(word: str, size: int) -> list[str]:
    return [word[index : index + size] for index in range(len(word) - size + 1)]


def content_words(question: str) -> set[str]:
    return {word for word, _ in question_words(question)} - ASKING_WORDS


def distinctive_words(text: str) -> list[str]:
    """The words that say what a text is about. A script without spaces gives short pieces."""
    words = (
        word
        for word, spaced in question_words(_ASKING_PHRASES.sub(" ", text))
        if len(word) > 1 or (spaced and word.isdigit())
    )
    return [word for word in dict.fromkeys(words) if word not in _COMMON_WORDS]


def has_word(words: str, word: str) -> bool:
    """Whether the word is among these normal ones, with any ending."""
    return _any_form(word).search(words) is not None


def is_piece(word: str) -> bool:
    """Of a script without spaces, where words are not known."""
    return _WITHOUT_SPACES.match(word) is not None


@functools.lru_cache(1000)
def _any_form(word: str) -> re.Pattern[str]:
    if is_piece(word):
        return re.compile(re.escape(word))
    if word.isdigit():
        return re.compile(rf"{word}(?<!\d{word})(?!\d)")
    stem = _ENDING.sub("", word)[:_STEM_CHARS]
    last, escaped = re.escape(stem[-1]), re.escape(stem)
    if len(stem) > 4:  # also inside a compound or an identifier
        return re.compile(escaped)
    if len(stem) == 4:
        return re.compile(f" {escaped}")
    endings = f"e?s|e|y|ly|ie[sd]|{last}?(?:ed|ings?)|"
    return re.compile(f" {escaped}(?:{endings})(?![a-z])")


def language_of(words: str) -> str | None:
    """A guess from normal words: a script other than Latin, or a language by its small words."""
    letters = [each for each in words if each.isalpha()]
    scripts = Counter(unicodedata.name(each, "").partition(" ")[0] for each in letters)
    if 4 * (len(letters) - scripts.pop("LATIN", 0)) > len(letters):
        script = scripts.most_common(1)[0][0]
        return "CJK" if script in ("HIRAGANA", "KATAKANA") else script
    counts = Counter(word for word in words.split() if len(word) > 1)
    found = {name: sum(map(counts.__getitem__, own)) for name, own in _ASKING_WORDS_IN.items()}
    likeliest = max(found, key=found.__getitem__)
    return likeliest if 25 * found[likeliest] > counts.total() else None
