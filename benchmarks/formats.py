"""Files that are not prose: CPU and memory at a usual size and at ten times that, and the limits.

Each row is a process of its own. Give the path of a real API description to add a row for it.
"""

import argparse
import json
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from xml.sax.saxutils import escape

import yaml

import websearch

QUESTION = "the depth of gauge 7"
SENTENCE = "The gauge gives the depth of the water at the quay, every ten minutes. "


def description(count):
    def ref(n):
        return {"$ref": f"#/components/schemas/Gauge{n % count}"}

    def operation(n):
        body = {"content": {"application/json": {"schema": ref(n)}}}
        responses = {"200": {"description": "The gauge", **body}}
        return {"summary": f"Set gauge {n}", "requestBody": body, "responses": responses}

    def schema(n):
        fields = {f"depth{i}": {"type": "number", "description": SENTENCE} for i in range(12)}
        return {"required": ["depth0"], "properties": fields | {"next": ref(n + 1)}}

    paths = {f"/gauges/{n}": {"put": operation(n), "post": operation(n)} for n in range(count)}
    schemas = {f"Gauge{n}": schema(n) for n in range(count)}
    return {"openapi": "3.0.3", "paths": paths, "components": {"schemas": schemas}}


def records(count):
    return json.dumps([{"id": n, "name": f"gauge {n}", "note": SENTENCE} for n in range(count)])


def source(count):
    body = "".join(f"    depth += sound({n})  # {SENTENCE}\n" for n in range(6))
    return "".join(f"def gauge_{n}(depth):\n{body}    return depth\n\n\n" for n in range(count))


def feed(count):
    item = (
        "<item><title>Gauge {0}</title><link>https://example.org/{0}</link>"
        "<pubDate>Tue, 03 Mar 2026 10:30:00 GMT</pubDate><description>{1}</description></item>"
    )
    items = "".join(item.format(n, escape(f"<p>{SENTENCE * 4}</p>" * 5)) for n in range(count))
    return f'<rss version="2.0"><channel><title>Gauges</title>{items}</channel></rss>'


def multiplying_references():
    schemas = {f"S{n}": {"allOf": [{"$ref": f"#/x/S{(n + 1) % 500}"}] * 9} for n in range(500)}
    paths = {f"/{n}": {"get": {"requestBody": {"$ref": "#/x/S0"}}} for n in range(500)}
    return json.dumps({"openapi": "3.0.3", "paths": paths, "x": schemas})


# A file's name, what makes it, the usual count, and the library call that only parses it.
USUAL = {
    "OpenAPI in JSON": ("api.json", lambda n: json.dumps(description(n)), 100, "json"),
    "OpenAPI in YAML": ("api.yaml", lambda n: yaml.dump(description(n)), 100, "yaml"),
    "JSON": ("data.json", records, 3500, "json"),
    "Source": ("gauges.py", source, 200, "ast"),
    "RSS": ("feed.xml", feed, 100, "feedparser"),
}
ALIASES = "".join(f"x{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(50))
HARD = {
    "YAML aliases, 9 to the power of 50": (
        "a.yaml",
        lambda: f"openapi: 3.0.3\nx0: &a0 a\n{ALIASES}",
    ),
    "References, 9 to the power of 500": ("a.json", multiplying_references),
    "JSON, a million levels": ("a.json", lambda: "[" * 10**6 + "]" * 10**6),
    "YAML, a million levels": ("a.yaml", lambda: "openapi: 3.0.3\na:\n" + "- " * 10**6),
    "A feed, a million levels": ("a.xml", lambda: "<rss><item>" + "<a>" * 10**6),
    "A feed of 500,000 entries": ("a.xml", lambda: f"<rss>{'<item/>' * 500_000}</rss>"),
    "JSON, a million records": ("a.json", lambda: json.dumps([[]] * 10**6)),
    "Source, 400,000 definitions": ("a.py", lambda: "def a():\n b\n" * 400_000),
    "Source, 2,000 levels": ("a.js", lambda: "".join(" " * n + "class A {\n" for n in range(2000))),
    "6 MB of JSON": ("a.json", lambda: records(55_000)),
}


def cpu():
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def peak_mb():
    """Of this process or its converter's, whichever is larger."""
    # Its own `ru_maxrss` would begin at that of the process that made the files.
    own = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1])
    return max(own, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss) / 1024


def peer_seconds(peer, data):
    import ast
    import io

    import feedparser

    parse = {
        "json": json.loads,
        "yaml": lambda data: yaml.load(data, yaml.CSafeLoader),
        "ast": ast.parse,
        "feedparser": lambda data: feedparser.parse(io.BytesIO(data)),
    }[peer]
    started = time.process_time()
    parse(data)
    return time.process_time() - started


def measure(file, peer):
    data, url = file.read_bytes(), f"https://example.org/{file.name}"
    with websearch.Client(config={}, plugins=["http"], env={}) as client:
        for name, make, *_ in USUAL.values():  # so that imports are not counted
            small = client.convert(make(2).encode(), url=f"https://example.org/{name}")
            client.focus([small], QUESTION)
        started = cpu()
        try:
            page = client.convert(data, url=url)
        except websearch.WebError as error:
            return {"outcome": f"`{error.code}`", "read": cpu() - started, "peak": peak_mb()}
        read = cpu() - started
        client.focus([page], QUESTION, max_chars=4000)
    outcome = "Its text, with a warning" if page.warnings else f"{len(page.content):,} characters"
    row = {"outcome": outcome, "read": read, "focus": cpu() - started - read, "peak": peak_mb()}
    return row | {"peer": peer and peer_seconds(peer, data)}


def in_process(file, peer=""):
    command = [sys.executable, __file__, "--measure", str(file), "--peer", peer]
    row = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    return row | {"mb": file.stat().st_size / 1e6}


def show(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def compare_sizes(folder):
    show("Format", "MB", "Reading, CPU s", "A focus, CPU s", "Peak MB", "Parsing alone, CPU s")
    show(*["---"] * 6)
    for label, (name, make, count, peer) in USUAL.items():
        rows = []
        for times in (1, 10):
            (folder / name).write_text(make(count * times), encoding="utf-8")
            rows.append(in_process(folder / name, peer))
        formats = {"mb": ".2f", "read": ".2f", "focus": ".2f", "peak": ".0f", "peer": ".3f"}
        cells = [" / ".join(format(row[key], how) for row in rows) for key, how in formats.items()]
        show(label, *cells[:-1], f"{peer} {cells[-1]}")
    print()


def try_limits(folder, real):
    show("File", "MB", "Outcome", "Reading, CPU s", "A focus, CPU s", "Peak MB")
    show(*["---"] * 6)
    files = {}
    for number, (label, (name, make)) in enumerate(HARD.items()):
        files[label] = folder / f"{number}{name}"
        files[label].write_text(make(), encoding="utf-8")
    for label, file in (files | {each.name: each for each in real}).items():
        row = in_process(file)
        focus = f"{row['focus']:.2f}" if "focus" in row else ""
        cells = f"{row['mb']:.2f}", row["outcome"], f"{row['read']:.2f}", focus
        show(label, *cells, f"{row['peak']:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("--peer", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.measure:
        print(json.dumps(measure(args.measure, args.peer)))
        return
    with tempfile.TemporaryDirectory() as folder:
        compare_sizes(Path(folder))
        try_limits(Path(folder), args.files)


if __name__ == "__main__":
    main()
