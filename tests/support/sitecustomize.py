"""Refuses, and records, any connection or name look-up that is not loopback.

The root conftest.py imports this and puts its folder on PYTHONPATH, so that it also holds in
the Python programs that tests start.
"""

import ipaddress
import os
import sys

LOG_VARIABLE = "WEBSEARCH_TEST_NETWORK_LOG"


def is_loopback(host):
    host = host.decode() if isinstance(host, bytes) else host
    if host in (None, "", "localhost"):
        return True
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return False
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


def refuse_outside(event, arguments):
    if event in ("socket.connect", "socket.sendto"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if (log := os.environ.get(LOG_VARIABLE)) and not is_loopback(host):
        with open(log, "a") as file:  # noqa: PTH123
            file.write(f"{event} {host}\n")
        raise OSError(f"tests may reach only loopback, not {host}")


sys.addaudithook(refuse_outside)
