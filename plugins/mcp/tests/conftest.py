import contextlib
import os
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import entry_points
from pathlib import Path

import pytest

import websearch
from websearch.testing import Reply, StubServer

PROGRAM = shutil.which("websearch", path=sysconfig.get_path("scripts"))


class Installation:
    """The installed `websearch` program, with the stub as its only provider."""

    def __init__(self, folder, upstream):
        self.upstream = upstream
        self.command = [PROGRAM, "mcp"]
        self.config = folder / "config.toml"
        self.site = folder / "site"
        self.install("stub", Path(__file__).with_name("stub_plugin.py").read_text())
        self.env = {
            **{name: value for name, value in os.environ.items() if "PROXY" not in name.upper()},
            "WEBSEARCH_HOME": str(folder),
            "WEBSEARCH_MCP_TOKEN": "",
            "PYTHONPATH": os.pathsep.join([str(self.site), os.environ["PYTHONPATH"]]),
        }
        self.reset()

    def install(self, name, source):
        info = self.site / f"{name}_plugin-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(
            f"Metadata-Version: 2.1\nName: {name}-plugin\nVersion: 1.0\n"
        )
        (info / "entry_points.txt").write_text(f"[websearch]\n{name} = {name}_plugin\n")
        (self.site / f"{name}_plugin.py").write_text(source)

    def reset(self):
        others = sorted(entry_points(group="websearch").names - {"mcp"})
        self.write_config(
            f'blocked_plugins = {others}\n[providers.stub]\nbase_url = "{self.upstream.url}"\n'
        )
        self.upstream.requests.clear()
        self.upstream.reply(self.echo)

    def write_config(self, text):
        """In one step, since a running server reads the file at any moment."""
        draft = self.config.with_suffix(".draft")
        draft.write_text(text)
        draft.replace(self.config)

    def save(self, changes):
        with websearch.Client(config=self.config, plugins=[], env={}) as client:
            client.save(changes)

    @staticmethod
    def echo(request):
        title = f"About {request.query.get('q')}"
        return Reply(json=[{"url": f"https://tides.example/{n}", "title": title} for n in range(3)])

    def run(self, *arguments, **env):
        command = [*self.command, *arguments]
        return subprocess.run(
            command, env=self.env | env, capture_output=True, text=True, input="", timeout=120
        )

    @contextlib.contextmanager
    def started(self, *arguments, **env):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [*self.command, *arguments]
        with subprocess.Popen(command, env=self.env | env, encoding="utf-8", **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    @contextlib.contextmanager
    def serving_http(self, *arguments, **env):
        """Gives the URL that the server printed, and its process."""
        with self.started("--http", "--port", "0", *arguments, **env) as process:
            said = ""
            while not (url := re.search(r"http://\S+/mcp", said)):
                line = process.stderr.readline()
                assert line, said
                said += line
            yield url[0], process


@pytest.fixture
def installed(home, server):
    return Installation(home, server)


@pytest.fixture(scope="module")
def long_lived(tmp_path_factory):
    """For servers that several tests share, as each takes a second to start."""
    with StubServer() as upstream:
        yield Installation(tmp_path_factory.mktemp("installation"), upstream)


@pytest.fixture(scope="module")
def http_url(long_lived):
    with long_lived.serving_http() as (url, _):
        yield url


@pytest.fixture
def posix_signals():
    if sys.platform == "win32":
        pytest.skip("needs POSIX signals")
