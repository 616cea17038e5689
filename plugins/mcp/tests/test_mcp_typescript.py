"""The server under the official TypeScript client, which DeepSeek Harness uses."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from websearch.testing import Reply

SDK = "@modelcontextprotocol/sdk@1"


@pytest.fixture(scope="module")
def client_command(program, tmp_path_factory):
    node, npm = program("node"), program("npm")
    folder = tmp_path_factory.mktemp("typescript")
    flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline"]
    subprocess.run([npm, "install", "--prefix", folder, *flags, SDK], check=True, timeout=240)
    return [node, shutil.copy(Path(__file__).with_name("client.mjs"), folder)]


def test_it_lists_and_calls_both_tools_over_both_transports(client_command, installed, server):
    with installed.serving_http() as (url, _):
        for target in (installed.command, [url]):
            server.reply(installed.echo, Reply(body="High water is at noon."))
            command = [*client_command, *target]
            seen = json.loads(subprocess.check_output(command, env=installed.env, timeout=120))
            assert seen["tools"] == ["web_search", "web_fetch"]
            assert "[About tides](https://tides.example/0)" in seen["search"]["content"][0]["text"]
            assert seen["fetch"]["structuredContent"]["content"] == "High water is at noon."
            assert seen["failure"]["isError"]
            assert "WEB_INVALID_URL" in seen["failure"]["content"][0]["text"]
            assert seen["protocolErrors"] == []
