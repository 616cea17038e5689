"""The installed `websearch` program, in surroundings that only a real process has."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from websearch.testing import Reply

PROGRAM = shutil.which("websearch", path=Path(sys.executable).parent)
TEXT = "潮汐 Gezeiten für 🌊\n"


@pytest.fixture
def page(server, home):
    (home / "config.toml").write_text('[providers.http]\nallow_networks = ["127.0.0.0/8"]')
    server.reply(Reply(body=TEXT * 9000, headers={"Content-Type": "text/plain; charset=utf-8"}))
    return server.url


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_no_console_encoding_crashes_it(page, encoding):
    def run(*options):
        env = {**os.environ, "PYTHONIOENCODING": encoding}
        return subprocess.check_output([PROGRAM, "fetch", page, *options], env=env)

    assert b"Gezeiten" in run()
    assert json.loads(run("--json"))["content"].startswith(TEXT)


def test_a_closed_pipe_is_no_error(page):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([PROGRAM, "fetch", page], **pipes) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert process.returncode == 0


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_on_a_terminal_the_key_prompt_does_not_echo(home):
    leader, follower = os.openpty()
    terminal = {"stdin": follower, "stdout": follower, "stderr": follower}
    command = [PROGRAM, "keys", "set", "brave"]
    with subprocess.Popen(command, **terminal, start_new_session=True):
        screen = b""
        while b"(hidden): " not in screen:
            screen += os.read(leader, 1000)
        os.write(leader, b"typed-key\n")
        while b"Stored" not in screen:
            screen += os.read(leader, 1000)
    os.close(leader)
    os.close(follower)
    assert b"typed-key" not in screen
    assert "typed-key" in (home / "credentials.toml").read_text()


def test_listing_the_providers_loads_no_heavy_library():
    code = "import sys, websearch._cli.main as m; m.main(['providers']); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "websearch_mcp" in loaded
    assert not loaded & {"mcp", "starlette", "uvicorn", "turbohtml", "pypdfium2", "redis", "pytest"}
