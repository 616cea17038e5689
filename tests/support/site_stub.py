"""One loopback server in the place of a site and its API.

It is the plain reader's proxy, and so the claimant's too. An https:// link that reaches the plain
reader fails there, and an http:// link gives `PLAIN`.
"""

import uuid

from websearch import Client
from websearch.testing import Reply

PLAIN = "The plain page."


class Site:
    """`replies` has the API's, by path. `asked` is its requests, and `paths` theirs."""

    def __init__(self, server, provider, missing):
        self.replies, self.asked, self.paths = {}, [], []
        self._server, self._provider, self._missing = server, provider, missing
        # A cooldown is kept by address, and the port may be another test's next.
        self._folder = f"/{uuid.uuid4().hex}"
        self.root = server.url + self._folder
        self.table = {"base_url": self.root}
        server.reply(self._answer)

    def client(self, *plugins, http=(), env=(), state_dir=None, **table):
        tables = {"http": {"proxy": self._server.url, **dict(http)}}
        config = {"providers": tables | {self._provider: self.table | table}}
        plugins = ["http", self._provider, *plugins]
        return Client(plugins=plugins, config=state_dir or {}, overrides=config, env=dict(env))

    def fetch(self, url, table=(), **options):
        with self.client(**dict(table)) as client:
            return client.fetch(url, **options)

    def _answer(self, request):
        if request.method == "CONNECT":
            return Reply(status=502)
        if not request.path.startswith(self._folder):
            return Reply(body=PLAIN, headers={"Content-Type": "text/plain"})
        self.asked.append(request)
        self.paths.append(request.path.removeprefix(self._folder))
        reply = self.replies.get(self.paths[-1], self._missing)
        if callable(reply):
            reply = reply(request)
        return reply if isinstance(reply, Reply) else Reply(json=reply)
