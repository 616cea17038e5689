"""Which addresses a caller-chosen URL may reach. Pure functions."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from attrs import frozen

from websearch._errors import ErrorCode, WebError
from websearch._messages import Message

Address = IPv4Address | IPv6Address
Network = IPv4Network | IPv6Network

_FAKE_IP = ip_network("198.18.0.0/15")
_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# `is_global` is wrong about these on some supported Python versions.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "3fff::/20")))
_PRIVATE_ENDINGS = (
    "arpa corp home internal intranet lan local localdomain localhost onion private svc test"
).split()


def literal_address(host: str) -> Address | None:
    """The address that a host spells, in any form a resolver takes (`0x7f.1`, `2130706433`)."""
    host = host.strip("[]").rstrip(".")
    try:
        return ip_address(host) if ":" in host else IPv4Address(socket.inet_aton(host))
    except (ValueError, OSError):
        return None


def is_loopback(host: str) -> bool:
    address = literal_address(host)
    return host.rstrip(".") == "localhost" if address is None else _unwrapped(address).is_loopback


def is_private_host(host: str) -> bool:
    """Whether its spelling shows that a host is not on the public web, as `wiki.internal` does."""
    if address := literal_address(host):
        return not _is_public(_unwrapped(address))
    domain, _, ending = host.lower().rstrip(".").rpartition(".")
    return not domain or ending in _PRIVATE_ENDINGS


def _unwrapped(address: Address) -> Address:
    """The IPv4 address that an IPv6 address leads to, if it wraps one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(int(address) & 0xFFFFFFFF)
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: Address) -> bool:
    return (
        address.is_global
        and not address.is_multicast
        and (address.version == 4 or address in _GLOBAL_UNICAST)
        and not any(address in network for network in _SPECIAL)
    )


@frozen
class Guard:
    """Lets through public addresses and the networks that the user opened."""

    provider: str
    allowed: tuple[Network, ...] = ()

    def check_host(self, host: str) -> None:
        """Refuse what can be told without a look-up. Behind a proxy this is the only check."""
        address = literal_address(host)
        if address is None:
            if host.rstrip(".").rpartition(".")[2] == "localhost":
                self.check_resolved(host, [IPv4Address("127.0.0.1")])
        elif _unwrapped(address) in _FAKE_IP:
            cause = f"{host} is in {_FAKE_IP}, which is open only to host names."
            raise WebError(ErrorCode.BLOCKED_URL, cause, remedy="Use the site's name.")
        else:
            self.check_resolved(host, [address])

    def check_resolved(self, host: str, addresses: Iterable[Address]) -> None:
        """Refuse the host if any one of its addresses is closed."""
        for address in map(_unwrapped, addresses):
            if not _is_public(address) and not any(address in net for net in self.allowed):
                raise self._refusal(host, address)

    def _refusal(self, host: str, address: Address) -> WebError:
        id_, cause = "address.private", "{host} is not a public address."
        if host != str(address):
            id_, cause = "host.private", "{host} leads to {address}, which is not a public address."
        case, network = "To allow it", ip_network(address.packed)
        if address in _FAKE_IP:
            id_, case, network = "host.fake-ip", "If a proxy with fake-IP DNS is in use", _FAKE_IP
        remedy = case + ", add {network} to providers.{id}.allow_networks in the settings."
        values = {"host": host, "address": address, "network": network, "id": self.provider}
        return WebError(ErrorCode.BLOCKED_URL, Message(id_, cause, remedy, **values))
