"""Run in a fresh environment: the named plugins load, and the program searches and fetches."""

import json
import os
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.metadata import entry_points
from pathlib import Path


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer("text/html", "<title>Tides</title><p>High water comes twice a day.</p>")

    def do_POST(self):
        hit = {"url": f"http://{self.headers['Host']}/tides", "title": "Tides"}
        self.answer("application/json", json.dumps({"results": [hit]}))

    def answer(self, content_type, text):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.send_response_only(200)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(text.encode())


def websearch(*arguments):
    program = Path(sys.executable).with_name("websearch")
    return subprocess.run([program, *arguments], stdout=subprocess.PIPE, check=True).stdout.decode()


def check(plugins):
    assert {point.name for point in entry_points(group="websearch")} == plugins
    rows = json.loads(websearch("providers", "--json"))
    assert not [row for row in rows if row["status"] in ("broken", "conflict")], rows
    assert {row["id"] for row in rows if row["inUse"]} == {"duckduckgo", "http"}
    assert {"mcp", "ui", "cache"} <= set(websearch("--help").split())

    server = HTTPServer(("127.0.0.1", 0), Site)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    root = f"http://127.0.0.1:{server.server_port}"
    websearch("config", "set", "providers.searxng.base_url", root)
    websearch("config", "set", "providers.http.allow_networks", "127.0.0.0/8")
    websearch("use", "searxng")
    (source,) = json.loads(websearch("search", "tides", "--json"))["sources"]
    assert "twice a day" in websearch("fetch", source["url"])
    print(f"{len(plugins)} plugins load; search and fetch work.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["WEBSEARCH_HOME"] = home
        check(set(sys.argv[1:]))
