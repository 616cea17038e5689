"""A redis-server for the tests to start, kill and start again."""

import contextlib
import socket
import subprocess
import time

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry


class RedisServer:
    """A real server on loopback, which keeps an append-only file."""

    def __init__(self, program, folder):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.folder = folder
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis(port=port, host="127.0.0.1", retry=Retry(NoBackoff(), 0))
        self._command = [program, "--bind", "127.0.0.1", "--port", str(port), "--dir", folder]
        self._command += ["--save", "", "--appendonly", "yes"]
        self.process = None

    def start(self):
        if self.process is None:
            self.process = subprocess.Popen(self._command, stdout=subprocess.DEVNULL)
        while True:
            assert self.process.poll() is None, "redis-server did not start"
            with contextlib.suppress(redis.ConnectionError):
                return self.client.ping()
            time.sleep(0.01)

    def kill(self):
        if self.process is not None:
            self.process.kill()
            self.process.wait()
            self.process = None
