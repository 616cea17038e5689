"""Opening a tunnel through a SOCKS5 proxy, which also resolves the name."""

from typing import Any

import httpx
from socksio import SOCKSError, socks5

from websearch._http.sockets import Socket


async def open_tunnel(socket: Socket, proxy: httpx.URL, host: str, port: int) -> None:
    protocol = socks5.SOCKS5Connection()

    async def ask(request: Any) -> object:
        protocol.send(request)
        socket.write(protocol.data_to_send())
        try:
            return protocol.receive_data(await socket.read())
        except SOCKSError:
            raise httpx.ProxyError("the proxy does not speak SOCKS5") from None

    methods = socks5.SOCKS5AuthMethod
    method = methods.USERNAME_PASSWORD if proxy.userinfo else methods.NO_AUTH_REQUIRED
    chosen = await ask(socks5.SOCKS5AuthMethodsRequest([method]))
    accepted = chosen == socks5.SOCKS5AuthReply(method)
    if accepted and proxy.userinfo:
        login = socks5.SOCKS5UsernamePasswordRequest(
            proxy.username.encode(), proxy.password.encode()
        )
        accepted = await ask(login) == socks5.SOCKS5UsernamePasswordReply(success=True)
    if not accepted:
        raise httpx.ProxyError("the proxy refused the login")
    reply = await ask(
        socks5.SOCKS5CommandRequest.from_address(socks5.SOCKS5Command.CONNECT, (host, port))
    )
    assert isinstance(reply, socks5.SOCKS5Reply)
    if reply.reply_code != socks5.SOCKS5ReplyCode.SUCCEEDED:
        raise httpx.ProxyError(f"the proxy answered {reply.reply_code.name}")
