"""How often a focused fetch holds the answer or admits a miss, and what it costs.

See docs/benchmarks.md. Every third page is held out: tune on the others.
"""

import argparse
import functools
import json
import math
import re
import runpy
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import attrs
import encyclopedia

import websearch
from websearch.tools import BlockingTools

ROOT = Path(__file__).parents[1]
QUESTIONS, XQUAD = (ROOT.parent / "shared" / name for name in ("questions", "passages"))
SETS = ("manuals", "web", "papers", "encyclopedia")
BUDGETS = (1000, 2000, 4000)
URL = "https://docs.example.org/en/stable/reference/manual.html"
CHUNK_CHARS = 500
# Headings, gap marks, and the lines that give a passage's link.
FRAME = re.compile(rf"(?m)^#+ .*\n+|\[…\]\s*|^(?:At <|Best match|Links to|- \[.*\({URL}#).*\n+")


class OnePage:
    id = "page"
    page = None

    async def fetch(self, request, context):
        return attrs.evolve(self.page, url=request.url)

    @websearch.hookimpl
    def websearch_fetch_providers(self):
        return [self]


class Reader:
    def __init__(self, ranker):
        self._page = OnePage()
        config, plugins = {"limits": {"timeout": 120}}, [self._page]
        if ranker != "lexical":
            table = {"multilingual": ranker == "multilingual"}
            config |= {"focus": {"ranker": "semantic"}, "providers": {"semantic": table}}
            plugins.append("semantic")
        self._client = websearch.Client(config=config, plugins=plugins, env={})

    def fetch(self, page, **options):
        self._page.page = page
        return self._client.fetch(URL, **options)

    def ask(self, page, question, budget=2000):
        result = self.fetch(page, focus=question, max_chars=budget)
        for warning in result.warnings:
            if "ranked by lexical" in warning and "cannot read this script" not in warning:
                sys.exit(warning)
        assert len(result.content) <= budget
        return result

    def reply(self, page, question):
        """As a model gets it."""
        self._page.page = page
        return BlockingTools(self._client).call("web_fetch", {"url": URL, "focus": question})


# One for all parts, so that a page is embedded once.
reader_for = functools.cache(Reader)


class Chunks:
    """The peer: BM25 over the words of runs of 500 characters, as a first attempt would be."""

    def ask(self, page, question, budget=2000):
        text = re.sub(r"\]\([^()\s]*\)", "]", page.content)
        chunks = re.findall(rf"(?s).{{1,{CHUNK_CHARS - 1}}}(?:\s|$)|.{{{CHUNK_CHARS}}}", text)
        counts = [Counter(re.findall(r"\w+", chunk.lower())) for chunk in chunks]
        scores = [0.0] * len(chunks)
        for word in set(re.findall(r"\w+", question.lower())):
            found = [index for index, count in enumerate(counts) if word in count]
            rarity = math.log(1 + (len(chunks) - len(found) + 0.5) / (len(found) + 0.5))
            for index in found:
                scores[index] += rarity * counts[index][word] / (counts[index][word] + 1.2)
        best = sorted(range(len(chunks)), key=lambda index: -scores[index])[: budget // CHUNK_CHARS]
        return attrs.evolve(page, content="".join(chunks[index] for index in sorted(best)))


def page_of(text):
    return websearch.FetchResult(url=URL, content=text)


@functools.cache
def question_set(name):
    """Each page, as the default provider reads it from a loopback server, and its questions."""
    from websearch.testing import Reply, StubServer

    if name == "encyclopedia":
        sources = encyclopedia.pages()
    else:
        sources = runpy.run_path(QUESTIONS / "score.py")["pages"](QUESTIONS / f"{name}.json")
    config, pages = {"providers": {"http": {"allow_networks": ["127.0.0.0/8"]}}}, []
    with StubServer() as server, websearch.Client(config=config, plugins=["http"], env={}) as web:
        for body, questions in sources:
            server.reply(Reply(body=body, headers={"Content-Type": "text/html"}))
            pages.append((web.fetch(server.url, whole=True), questions))
    return pages


def split(name, held_out):
    return [each for number, each in enumerate(question_set(name)) if (number % 3 == 2) == held_out]


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def table(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def real_questions(args):
    answers, reader = runpy.run_path(QUESTIONS / "score.py")["answers"], reader_for(args.ranker)

    def outcomes(asked, pages):
        return [
            [answers(asked.ask(page, each["question"], size).content, each) for size in BUDGETS]
            for page, questions in pages
            for each in questions
        ]

    table("Set", "Questions", "All: 1,000 / 2,000 / 4,000", "Tuned on", "Held out", "Peer")
    for name in args.sets:
        pages = [] if args.held_out else split(name, False), split(name, True)
        tuned, held_out = (outcomes(reader, each) for each in pages)
        peer = outcomes(Chunks(), pages[0] + pages[1])
        row(name, len(peer), *map(shares, (tuned + held_out, tuned, held_out, peer)))


def misses(args):
    """Each page is asked its own questions, another page's of its set, and one's of another set."""
    reader = reader_for(args.ranker)
    table(
        "Pages", "Questions of", "Count", "Weak or none", "Reply, characters", "Frame", "Over 25%"
    )
    for held_out in (True,) if args.held_out else (False, True):
        replies = {"the page": [], "its set": [], "another set": []}
        for name in args.sets:
            pages = split(name, held_out)
            others = split(SETS[(SETS.index(name) + 2) % len(SETS)], held_out)
            for number, (page, own) in enumerate(pages):
                near = pages[(number + len(pages) // 2) % len(pages)][1]
                far = others[number % len(others)][1][: len(own)]
                for found, questions in zip(replies.values(), (own, near, far), strict=True):
                    found += [
                        reader.reply(page, each["question"]) for each in questions[:: args.every]
                    ]
        for kind, found in replies.items():
            missed = shares([[each.result.match in ("weak", "none")] for each in found])
            size = statistics.mean(len(each.text) for each in found)
            frames = [len("".join(FRAME.findall(each.text))) / len(each.text) for each in found]
            frame = f"{statistics.mean(frames):.2f}", shares([[each > 0.25] for each in frames])
            row(
                "held out" if held_out else "tuned on",
                kind,
                len(found),
                missed,
                f"{size:.0f}",
                *frame,
            )


def shares(outcomes):
    return " / ".join(f"{statistics.mean(each):.3f}" for each in zip(*outcomes, strict=True))


def languages(args):
    data = {path.stem: json.loads(path.read_bytes()) for path in sorted(XQUAD.glob("*.json"))}
    reader = reader_for(args.ranker)
    table(
        "XQuAD page", "Asked in", "Questions", "Within 2,000", "Weak or none", "Of other articles"
    )
    for language, asked in [*((each, each) for each in data), ("de", "en"), ("zh", "en")]:
        articles = [
            "\n\n".join([f"## {section['title']}", *section["paragraphs"]])
            for section in data[language]["sections"]
        ]
        pairs = list(zip(data[asked]["questions"], data[language]["questions"], strict=True))
        pairs = pairs[:: args.every if asked == language else max(args.every, 4)]
        page, found, unrelated = page_of("\n\n".join(articles)), [], []
        for question, known in pairs:
            result = reader.ask(page, question["question"])
            found.append([known["answer"] in result.content, result.match != "strong"])
        # The questions are in the order of the articles, so the last third is not about these.
        page = page_of("\n\n".join(articles[: len(articles) // 3]))
        for question, _ in pairs[-len(pairs) // 3 :]:
            unrelated.append([reader.ask(page, question["question"]).match != "strong"])
        row(language, asked, len(found), *shares(found).split(" / "), shares(unrelated))


def joined_manuals(size):
    return "\n\n".join(page.content for page, _ in question_set("manuals"))[:size]


def cost(args):
    """Each in a new process, on the start of the manuals joined into one page."""
    questions = [each["question"] for _, own in question_set("manuals")[:2] for each in own]
    table(
        "Ranker", "Characters", "CPU s, first question", "CPU s, next", "Peak MB", "Next / peer's"
    )
    for size in (100_000, 1_000_000):
        job, figures = json.dumps([joined_manuals(size), questions]), {}
        for name in ("peer", args.ranker):
            command = [sys.executable, __file__, "--child", name]
            figures[name] = subprocess.check_output(command, input=job, text=True).split()
            ratio = float(figures[name][1]) / float(figures["peer"][1])
            row(name, f"{size:,}", *figures[name], f"{ratio:.1f}")


def looking(_):
    """`find` and `outline` on a usual page and on one of ten times its size."""
    reader, usual = Reader("lexical"), joined_manuals(200_000)
    table("Call", "CPU s, 200,000 characters", "2,000,000", "Ratio")
    for options in ({"find": "the"}, {"find": "no such words"}, {"outline": True}):
        seconds = []
        for page in (page_of(usual), page_of("\n\n".join([usual] * 10))):
            call = functools.partial(reader.fetch, page, max_chars=4000, **options)
            seconds.append(min(cpu_seconds(call) for _ in range(5)))
        row(options, *(f"{each:.3f}" for each in seconds), f"{seconds[1] / seconds[0]:.1f}")


def cpu_seconds(call):
    started = time.process_time()
    call()
    return time.process_time() - started


def child(name):
    text, questions = json.load(sys.stdin)
    reader = Chunks() if name == "peer" else Reader(name)
    seconds = [cpu_seconds(functools.partial(reader.ask, page_of(text), q)) for q in questions]
    kilobytes = Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]
    print(f"{seconds[0]:.3f} {statistics.median(seconds[1:]):.3f} {int(kilobytes) // 1024}")


PARTS = {
    "questions": real_questions,
    "misses": misses,
    "languages": languages,
    "cost": cost,
    "looking": looking,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("--ranker", choices=["lexical", "semantic", "multilingual"], default="lexical")
    option("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    option("--sets", nargs="+", choices=SETS, default=SETS)
    option(
        "--every", type=int, default=1, metavar="N", help="ask every Nth, in misses and languages"
    )
    option("--held-out", action="store_true", help="ask only the pages that were held out")
    option("--child", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        child(args.child)
    elif not (QUESTIONS.exists() and XQUAD.exists()):
        print("Focus: skipped, as the optional data ../shared/questions or passages is absent.")
    else:
        for part in args.only:
            PARTS[part](args)


if __name__ == "__main__":
    main()
