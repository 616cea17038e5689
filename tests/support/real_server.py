"""The `websearch` program as a team's server, with a stub in place of the web."""

import contextlib
import os
import subprocess
import sys
import time

import websearch
from websearch.testing import Reply

URL, GONE = "https://kelp.example/growth", "https://kelp.example/gone"
SNIPPET, TEXT = "Kelp grows fast.", "# Kelp\n\nIt grows half a metre in a day."


def as_tavily(request, gone=GONE):
    """The upstream for both searches and pages, so that no page's host is ever looked up."""
    if request.path == "/search":
        hit = {"url": URL, "title": "Kelp", "content": SNIPPET, "published_date": "2026-03-04"}
        return Reply(json={"results": [hit, {"url": GONE}]})
    if request.path == "/usage":
        return Reply(json={"account": {"plan_usage": 1, "plan_limit": 1000}, "key": {"usage": 1}})
    if request.path != "/extract":
        return Reply(status=404)
    urls = request.json["urls"]
    url = urls if isinstance(urls, str) else urls[0]
    if url == gone:
        return Reply(json={"results": [], "failed_results": [{"url": url, "error": "Not found"}]})
    return Reply(json={"results": [{"url": url, "title": "Kelp", "raw_content": TEXT}]})


class Owner:
    """Whoever runs the servers."""

    def __init__(self, home, upstream):
        self.home, self.upstream = home, upstream
        self._started = 0
        upstream.reply(as_tavily)
        self.save(
            {
                "search.order": ["tavily"],
                "fetch.order": ["tavily"],
                "providers.tavily.base_url": upstream.url,
                "providers.tavily.api_key": "the-owners-key",
            }
        )

    def save(self, changes):
        with websearch.Client(config=self.home, plugins=["tavily", "state"], env={}) as client:
            client.save(changes)

    def _options(self):
        env = {
            name: value
            for name, value in os.environ.items()
            if not name.upper().endswith(("_PROXY", "_STATE_URL", "_MCP_TOKEN"))
        }
        return {"env": env | {"WEBSEARCH_HOME": str(self.home)}, "text": True}

    def run(self, *arguments):
        command = [sys.executable, "-m", "websearch", *arguments]
        return subprocess.check_output(command, **self._options()).strip()

    @contextlib.contextmanager
    def serving(self, *arguments):
        """Gives the address that it printed, its process and the path of its log."""
        self._started += 1
        log = self.home / f"server-{self._started}.log"
        command = [sys.executable, "-m", "websearch", *arguments, "--port", "0"]
        with (
            log.open("w") as file,
            subprocess.Popen(command, stderr=file, **self._options()) as one,
        ):
            try:
                while not (said := log.read_text().partition("Serving")[2]).endswith("\n"):
                    assert one.poll() is None, log.read_text()
                    time.sleep(0.02)
                yield said.splitlines()[0].split()[-1], one, log
            finally:
                one.kill()
