"""Kills a process that writes settings, keys and state, and reads them back, again and again.

Prints how many searches were acknowledged.
"""

import itertools
import os
import random
import signal
import sys
import threading
import time
import traceback

import websearch


def write_forever(client, first, pipe):
    writers = {
        "config": lambda number: client.save({"providers.two.region": f"region-{number}"}),
        "key": lambda number: client.set_key("two", f"the-key-{number}"),
        "search": lambda number: client.search(f"query {number}"),
    }

    def keep_writing(name):
        try:
            for number in itertools.count(first):
                writers[name](number)
                os.write(pipe, f"{name} {number}\n".encode())
                time.sleep(0.001)  # lets the other writers have the lock
        except BaseException:
            traceback.print_exc()
            os._exit(1)

    for name in ("config", "key"):
        threading.Thread(target=keep_writing, args=[name]).start()
    keep_writing("search")


def acknowledged_before_a_kill(client, first):
    reading, writing = os.pipe()
    if not (child := os.fork()):
        write_forever(client, first, writing)
    os.close(writing)
    latest, searches = {}, []
    killed = False
    with os.fdopen(reading) as lines:
        for name, number in map(str.split, lines):
            latest[name] = int(number)
            searches += [number] if name == "search" else []
            if len(latest) == 3 and not killed:
                time.sleep(random.uniform(0, 0.02))
                os.kill(child, signal.SIGKILL)
                killed = True
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    return latest, searches


def main(rounds):
    random.seed(0)
    total = 0
    with websearch.Client() as client:
        client.search("loads all that a child needs")
        client.save({"providers.two.region": "region-0"})
    for first in range(1000, 1000 * (rounds + 1), 1000):
        latest, searches = acknowledged_before_a_kill(client, first)
        with client:
            context = websearch.AsyncClient(plugins=["stub"]).context("two")
            assert int(context.settings.region.rpartition("-")[2]) >= latest["config"]
            assert int(context.api_key.rpartition("-")[2]) >= latest["key"]
            assert all(client.search(f"query {number}").cached for number in searches)
        total += len(searches)
    print(total)


main(int(sys.argv[1]))
