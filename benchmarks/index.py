"""How often the index finds the answer on a whole site, and what that costs, beside its peers.

On four Debian manuals and four guides, served on loopback. A third of the questions is held out.
"""

import argparse
import contextlib
import functools
import gzip
import json
import random
import re
import runpy
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from crawl import CONFIG, DOCS, measured, served
from focus import row, shares, table
from markdown_it import MarkdownIt

import websearch
from websearch.text import distinctive_words
from websearch_crawl import crawl

SHARED = Path(__file__).parents[2] / "shared"
# By package: the folder that is served, and its front page.
MANUALS = {
    "python3.11-doc": ("python3.11/html", ""),
    "git-doc": ("git-doc", "git.html"),
    "sqlite3-doc": ("sqlite3", ""),
    "apache2-doc": ("apache2-doc/manual/en", ""),
}
BUDGET, READ = 4000, 5
UNPACED = ("--delay", "0", "--concurrency", "8")
PAGEFIND = """
import { readFileSync } from "node:fs";
const [folder, url] = process.argv.slice(1);
const pagefind = await import(`${folder}/pagefind.js`);
await pagefind.options({ basePath: url, baseUrl: "/" });
const found = [];
for (const query of JSON.parse(readFileSync(0))) {
  const best = (await pagefind.search(query)).results.slice(0, 5);
  found.push(await Promise.all(best.map(async (each) => (await each.data()).url)));
}
console.log(JSON.stringify(found));
"""


class Question(NamedTuple):
    site: str
    text: str
    page: str
    labels: dict
    held_out: bool


def manual_questions():
    rows = json.loads((SHARED / "questions/manuals.json").read_bytes())
    for number, page in enumerate(rows):
        package, path = page["source"].split(": ")
        for each in page["questions"] if page["language"] == "en" else ():
            yield Question(package, each["question"], path, each, held_out=number % 3 == 2)


@functools.cache
def guides():
    files = sorted((SHARED / "sites").glob("*.json.gz"))
    return {
        f.name.removesuffix(".json.gz"): json.loads(gzip.decompress(f.read_bytes())) for f in files
    }


def guide_questions():
    pairs = [(name, each) for name, guide in guides().items() for each in guide["questions"]]
    for number, (name, each) in enumerate(pairs):
        yield Question(name, each["question"], each["page"], each, held_out=number % 3 == 2)


class Sites:
    """All eight under one server, and one index of them, which is made unless `work` has it."""

    def __init__(self, work, url):
        self.work, self.url = work, url
        self.fronts = {name: front for name, (_, front) in MANUALS.items()}
        self.fronts |= dict.fromkeys(guides(), "index.md")
        for name in self.fronts:
            if not (work / "index" / f"{name}.db").exists():
                add(work / "index", self.front(name), "--name", name, *UNPACED)

    def front(self, name):
        return f"{self.url}/{name}/{self.fronts[name]}"

    def client(self, ranker="lexical"):
        config = {
            "providers": CONFIG["providers"] | {"index": {"folder": str(self.work / "index")}}
        }
        config |= {"focus": {"ranker": ranker}, "limits": {"timeout": 120}}
        plugins = ["index", "http", *(["semantic"] if ranker == "semantic" else [])]
        return websearch.Client(config=config, plugins=plugins, env={})


def write_sites(root):
    for name, (folder, _) in MANUALS.items():
        (root / name).symlink_to(DOCS / folder)
    for name, guide in guides().items():
        (root / name).mkdir()
        for file, text in guide["pages"].items():
            (root / name / file).write_text(text, encoding="utf-8")


def add(folder, *arguments):
    command = [sys.executable, "-m", "websearch", "index", "add", *map(str, arguments)]
    return measured("env", f"WEBSEARCH_INDEX_FOLDER={folder}", *command)


def ask(client, question, site=None, **options):
    place = f"127.0.0.1/{site or question.site}/"
    return client.search(question.text, include_domains=[place], provider="index", **options)


def by_index(sites, ranker):
    client = sites.client(ranker)

    def method(questions):
        for question in questions:
            result = ask(client, question, read=READ, max_chars=BUDGET)
            if failed := [each for each in result.warnings if "ranked by lexical" in each]:
                sys.exit(failed[0])
            yield [(each.url, each.content or "") for each in result.sources[:READ]]

    return method


def by_crawl(sites):
    """With its default of 50 pages."""

    def method(questions):
        with sites.client() as client:
            for question in questions:
                options = {"max_chars": BUDGET, "delay": 0, "client": client}
                pages = crawl(sites.front(question.site), focus=question.text, **options)
                yield [(each.url, each.result.content) for each in pages if each.result]

    return method


def by_pagefind(sites):
    """It needs every word, so it is given the distinctive ones. Our `focus` cuts its five pages."""
    client = sites.client()

    @functools.cache
    def bundle(site):
        source, output = sites.work / "root" / site, sites.work / "root" / "pagefind" / site
        if site in guides():
            (source := sites.work / "html" / site).mkdir(parents=True, exist_ok=True)
            for file, text in guides()[site]["pages"].items():
                page = f'<html lang="en"><body>{MarkdownIt().enable("table").render(text)}'
                (source / f"{file}.html").write_text(f"{page}</body></html>", encoding="utf-8")
        options = ["--site", source, "--output-path", output, "--force-language", "en", "--silent"]
        subprocess.run(["npx", "--yes", "pagefind@1", *options], check=True, cwd=sites.work)
        (output / "package.json").write_text('{"type": "module"}')
        return output

    def method(questions):
        for question in questions:
            site, query = question.site, " ".join(distinctive_words(question.text))
            command = ["node", "--input-type=module", "-e", PAGEFIND, bundle(site)]
            command.append(f"{sites.url}/pagefind/{site}/")
            (paths,) = json.loads(
                subprocess.check_output(command, input=json.dumps([query]).encode())
            )
            urls = (f"{sites.url}/{site}{path}".replace(".md.html", ".md") for path in paths)
            pages = [client.fetch(url, whole=True) for url in urls]
            cut = client.focus(pages, question.text, max_chars=BUDGET)
            yield [(each.url, each.content) for each in cut]

    return method


def answers(sites, args):
    is_answered = runpy.run_path(SHARED / "questions/score.py")["answers"]
    methods = {
        "index": lambda: by_index(sites, "lexical"),
        "semantic": lambda: by_index(sites, "semantic"),
        "pagefind": lambda: by_pagefind(sites),
        "crawl": lambda: by_crawl(sites),
    }

    def answered(question, found):
        return [is_answered("\n".join(text for _, text in found), question.labels)]

    def placed(question, found):
        pages = [url.partition("#")[0].rpartition("/")[2] for url, _ in found]
        return [question.page in pages[:1], question.page in pages[:READ]]

    table("Method", "Measure", "Questions", "All", "Tuned on", "Held out")
    for name in args.methods:
        method = methods[name]()
        for measure, questions, judge in (
            ("Manuals: answered", manual_questions(), answered),
            ("Guides: first / in five", guide_questions(), placed),
        ):
            questions = [each for each in questions if not (args.tuning and each.held_out)]
            outcomes = list(map(judge, questions, method(questions)))
            pairs = list(zip(questions, outcomes, strict=True))
            parts = ([o for q, o in pairs if q.held_out == held] for held in (False, True))
            row(name, measure, len(questions), shares(outcomes), *map(shares, parts))


def misses(sites, args):
    """Each question is also put to another manual, and each manual gets questions on web pages."""
    client, names = sites.client(), list(MANUALS)
    own = [*manual_questions(), *guide_questions()]
    pages = json.loads((SHARED / "questions/web.json").read_bytes())
    sets = {
        "its own site": own,
        "another manual": [
            each._replace(site=names[(names.index(each.site) + 1) % len(names)])
            for each in manual_questions()
        ],
        "no manual": [
            Question(names[number % len(names)], each["question"], "", each, number % 3 == 2)
            for number, page in enumerate(pages)
            for each in page["questions"]
        ],
    }
    table("A question about", "Reported as a miss: tuned on", "Held out")
    for name, questions in sets.items():
        figures = [
            shares(
                [all(source.match != "strong" for source in ask(client, each).sources)]
                for each in questions
                if each.held_out == held_out
            )
            for held_out in ((False,) if args.tuning else (False, True))
        ]
        row(name, *figures)


def median_ms(work, items):
    def timed(item):
        started = time.perf_counter()
        work(item)
        return 1000 * (time.perf_counter() - started)

    work(items[0])
    return statistics.median(map(timed, items))


def speed(sites, _):
    """The bare query joins all the question's words by OR, on the same table and an open file."""
    site, client = "python3.11-doc", sites.client()
    questions = [each for each in manual_questions() if each.site == site]
    database = sqlite3.connect(sites.work / "index" / f"{site}.db")

    def bare(question):
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question.text))
        query = "SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT 8"
        database.execute(query, [match]).fetchall()

    def crawled(question):
        list(crawl(sites.front(site), focus=question.text, max_chars=BUDGET, client=client))

    figures = [
        median_ms(bare, questions),
        median_ms(functools.partial(ask, client), questions),
        median_ms(functools.partial(ask, client, read=READ, max_chars=BUDGET), questions),
        median_ms(crawled, questions[::7]),
    ]
    table(
        "Bare FTS5, ms", "Search", "With read=5", "crawl --focus", "Search / bare", "Crawl / read"
    )
    ratios = figures[1] / figures[0], figures[3] / figures[2]
    row(*(f"{each:.1f}" for each in (*figures, *ratios)))


def adding(sites, _):
    table("Command", "Pages", "Seconds", "CPU seconds", "Peak MB")
    front = sites.front("python3.11-doc")
    for pages in (50, 5000):
        options = (front, *UNPACED, "--max-pages", str(pages))
        lines, *crawled = measured(sys.executable, "-m", "websearch", "crawl", *options, "--json")
        with tempfile.TemporaryDirectory() as folder:
            _, *added = add(folder, *options)
        for name, figures in (("crawl", crawled), ("index add", added)):
            row(name, len(lines), *(f"{each:.1f}" for each in figures))
        row("Ratio", "", *(f"{a / b:.2f}" for a, b in zip(added, crawled, strict=True)))


def scale(sites, _):
    """Pages of about 4,000 characters, each made of paragraphs drawn from the guides."""
    texts = (text for guide in guides().values() for text in guide["pages"].values())
    paragraphs = [each for text in texts for each in text.split("\n\n") if 100 < len(each) < 800]
    questions, chance = list(guide_questions()), random.Random(1)
    table("Pages", "Adding, seconds", "Peak MB", "File, MB", "Search, ms", "With read=5")
    for count in (2000, 20_000):
        with tempfile.TemporaryDirectory() as work:
            (pages := Path(work, "pages")).mkdir()
            for number in range(count):
                parts = (
                    f"## Part {n}\n\n" + "\n\n".join(chance.sample(paragraphs, 3)) for n in range(4)
                )
                (pages / f"{number}.md").write_text("\n\n".join(parts), encoding="utf-8")
            url = f"{sites.url}/many/"
            _, seconds, _, peak = add(work, pages, "--url", url, "--max-pages", count)
            config = {"providers": {"index": {"folder": work}}}
            client = websearch.Client(config=config, plugins=["index"], env={})
            search = functools.partial(ask, client, site="many")
            times = [median_ms(functools.partial(search, read=n), questions) for n in (0, READ)]
            size = next(Path(work).glob("*.db")).stat().st_size / 1e6
            row(f"{count:,}", *(f"{each:.1f}" for each in (seconds, peak, size, *times)))


# A child process starts with this one's peak memory, so the parts that weigh one come first.
PARTS = {"adding": adding, "scale": scale, "answers": answers, "misses": misses, "speed": speed}
METHODS = ("index", "semantic", "pagefind", "crawl")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    option("--methods", nargs="+", choices=METHODS, default=METHODS[:1], help="for answers")
    option("--tuning", action="store_true", help="leave out the questions that are held out")
    option("--keep", type=Path, metavar="DIR", help="keep the index there, for the next run")
    args = parser.parse_args()
    needed = [SHARED / "sites", *(DOCS / folder / "index.html" for folder, _ in MANUALS.values())]
    if absent := [str(each) for each in needed if not each.exists()]:
        print(f"Index: skipped, for lack of {', '.join(absent)}.")
        return
    with contextlib.ExitStack() as stack:
        work = (args.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))).resolve()
        shutil.rmtree(root := work / "root", ignore_errors=True)
        root.mkdir(parents=True)
        write_sites(root)
        sites = Sites(work, stack.enter_context(served(root)))
        for part in filter(args.only.__contains__, PARTS):
            PARTS[part](sites, args)


if __name__ == "__main__":
    main()
