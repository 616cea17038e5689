import hashlib

import pytest

import websearch
from websearch._cli.main import main
from websearch.testing import Reply


class Site:
    """Markdown pages by path, under `/docs/`. The front page links to all of them."""

    def __init__(self, server):
        self.server, self.url, self.pages, self.status = server, f"{server.url}/docs/", {}, 200
        server.reply(self.answer)

    def answer(self, request):
        front = "# Manual\n\n" + "".join(f"- [{name}]({self.url}{name})\n" for name in self.pages)
        text = {"": front, **self.pages}.get(request.path.removeprefix("/docs/"))
        if text is None or self.status != 200:
            return Reply(status=404 if text is None else self.status)
        tag = f'"{hashlib.sha256(text.encode()).hexdigest()}"'
        if request.headers.get("if-none-match") == tag:
            return Reply(status=304)
        return Reply(body=text, headers={"Content-Type": "text/markdown", "ETag": tag})


@pytest.fixture
def site(server):
    with websearch.Client() as client:
        client.save({"providers.http.allow_networks": ["127.0.0.1/32"]})
    return Site(server)


@pytest.fixture
def index(capsys):
    """Runs `websearch index`, and gives its status, its output and its messages."""

    def run(*arguments):
        capsys.readouterr()
        return main(["index", *map(str, arguments)]), *capsys.readouterr()

    return run


@pytest.fixture
def manual(index, tmp_path):
    """Writes files into a folder, and adds that under the address given."""

    def add(files, url="https://docs.example/v1/", *options):
        folder = tmp_path / hashlib.sha256(url.encode()).hexdigest()[:8]
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        status, _, said = index("add", folder, "--url", url, *options)
        assert status == 0, said
        return folder

    return add


class Web:
    """The usual search provider."""

    id, billing, default = "web", "free", True

    def __init__(self):
        self.queries = []

    async def search(self, request, context):
        self.queries.append(request.query)
        return websearch.SearchResult(sources=[websearch.Source(url="https://docs.example/v1/web")])

    @websearch.hookimpl
    def websearch_search_providers(self):
        return [self]


@pytest.fixture
def web():
    return Web()


@pytest.fixture
def client(web):
    with websearch.Client(plugins=["index", "http", web]) as client:
        yield client
