"""When an account's next request may leave: after any cooldown, and in its turn."""

import asyncio
import contextlib
import functools
import math
import threading
import time
import weakref
from collections.abc import AsyncIterator
from datetime import UTC, datetime

from attrs import define, field, frozen

from websearch._errors import ErrorCode, WebError
from websearch._messages import Message
from websearch._protocols import SharedState

# A request is worth sending only with this long left to answer it.
ANSWER_SECONDS = 0.25
_POLL_SECONDS = 0.02
_LONGEST_BACK_OFF = 3600
_LONGEST_COOLDOWN = 32 * 86_400
_LIMITS = (ErrorCode.PROVIDER_RATE_LIMITED, ErrorCode.PROVIDER_QUOTA)


@frozen(kw_only=True)
class Cooldown:
    """A pause in requests to one account, after the error `code`, `until` a Unix time."""

    provider: str
    account: str
    until: float
    code: str

    def describe(self, *, is_shared: bool = True) -> Message:
        """The message for the user. Only a shared cooldown can be ended by a command."""
        cause = Message("pace.rate-limit", "a rate limit")
        return Message(
            "pace.cooldown" if is_shared else "pace.own-cooldown",
            "{id} is in a cooldown after {cause} until {time} UTC.",
            'Wait, or run "websearch resume {id}".' if is_shared else "Wait until then.",
            id=self.provider,
            cause=Message("pace.quota", "a spent quota")
            if self.code == ErrorCode.PROVIDER_QUOTA
            else cause,
            time=f"{datetime.fromtimestamp(math.ceil(self.until), UTC):%Y-%m-%d %H:%M:%S}",
        )


@define(eq=False, repr=False)
class _Queue:
    """The callers on one event loop. Only the first asks for a turn."""

    head: asyncio.Lock = field(factory=asyncio.Lock)
    length: int = 0


class Turns:
    """When one line of requests last had a turn in this process."""

    def __init__(self, name: str) -> None:
        self.name, self.last, self.held = name, -math.inf, False
        self.lock = threading.Lock()
        self.queues = weakref.WeakValueDictionary[asyncio.AbstractEventLoop, _Queue]()


@functools.cache
def turns_of(name: str, process: int) -> Turns:
    return Turns(name)


@frozen(eq=False, repr=False)
class Pace:
    """Spaces the requests to `name`, and holds them back during a cooldown.

    The core's pace is shared through the state plugin, and refuses to wait past the deadline.
    """

    name: str
    _account: str = ""
    _turns: Turns = field(factory=lambda: Turns(""))
    _unshared: dict[tuple[str, str], Cooldown] = field(factory=dict)
    _shared: SharedState | None = None
    _deadline: float = math.inf

    async def wait(self, seconds: float = 0) -> None:
        """Wait for any cooldown to end, and until `seconds` after the last turn began."""
        await (self._take_turn(seconds, alone=False) if seconds else self._cool_down())

    @contextlib.asynccontextmanager
    async def turn(self, seconds: float = 0, *, alone: bool = False) -> AsyncIterator[None]:
        """As `Context.turn`."""
        await (self._take_turn(seconds, alone=True) if alone else self.wait(seconds))
        try:
            yield
        except WebError as error:
            self._note(error)
            raise
        finally:
            if alone:
                self._turns.last, self._turns.held = time.monotonic(), False
            if alone and seconds and self._shared:
                await self._shared.take_turn(self._turns.name, 0)
            await self._share()

    def back_off(self, seconds: float) -> None:
        """As `Context.back_off`."""
        self._begin(min(seconds, _LONGEST_BACK_OFF), ErrorCode.PROVIDER_RATE_LIMITED)

    def _note(self, error: WebError) -> None:
        if not error.retry_after or error.message.id.startswith("pace."):
            return
        if self._shared and error.code in _LIMITS:
            self._begin(min(error.retry_after, _LONGEST_COOLDOWN), error.code)
        elif error.code == ErrorCode.PROVIDER_RATE_LIMITED:
            # Without `websearch resume`, added credit could not end a quota's cooldown.
            self.back_off(error.retry_after)

    def _begin(self, seconds: float, code: str) -> None:
        key, until = (self.name, self._account), time.time() + seconds
        if seconds > 0 and (key not in self._unshared or self._unshared[key].until < until):
            self._unshared[key] = Cooldown(provider=key[0], account=key[1], until=until, code=code)

    async def _share(self) -> Cooldown | None:
        """Hand a cooldown to the shared state, where it can be ended. Returns one that stays."""
        own = self._unshared.get(key := (self.name, self._account))
        if own is None:
            return None
        if own.until > time.time() and not (
            self._shared and await self._shared.begin_cooldown(own)
        ):
            return own
        if self._unshared.get(key) is own:
            self._unshared.pop(key, None)
        return None

    async def _cool_down(self) -> None:
        while True:
            own = await self._share()
            cooldown = own or (
                self._shared and await self._shared.cooldown(self.name, self._account)
            )
            if not cooldown or (wait := cooldown.until - time.time()) <= 0:
                return
            if not self._has_time(wait):
                message = cooldown.describe(is_shared=not own)
                raise WebError(cooldown.code, message, provider=self.name, retry_after=wait)
            await asyncio.sleep(wait)

    async def _take_turn(self, seconds: float, *, alone: bool) -> None:
        """A turn is taken when it has come, never ahead, so a cancelled call leaves no gap."""
        queue = self._turns.queues.setdefault(asyncio.get_running_loop(), _Queue())
        if queue.length and not self._has_time(queue.length * seconds):
            raise self._no_turn(queue.length * seconds)
        queue.length += 1
        try:
            async with queue.head:
                while wait := await self._try_turn(seconds, alone=alone):
                    if not self._has_time(wait):
                        raise self._no_turn(wait)
                    await asyncio.sleep(wait)
        finally:
            queue.length -= 1

    async def _try_turn(self, seconds: float, *, alone: bool) -> float:
        """0 if the turn is taken, or else how long to wait."""
        await self._cool_down()
        turns, taken = self._turns, False
        with turns.lock:
            if (wait := turns.last + seconds - time.monotonic()) > 0 or turns.held:
                return max(wait, _POLL_SECONDS if turns.held else 0)
            turns.held = True
        try:
            if (
                seconds
                and self._shared
                and (left := await self._shared.take_turn(turns.name, seconds))
            ):
                return left
            turns.last, taken = time.monotonic(), True
            return 0
        finally:
            turns.held = taken and alone

    def _has_time(self, wait: float) -> bool:
        return time.monotonic() + wait + ANSWER_SECONDS < self._deadline

    def _no_turn(self, wait: float) -> WebError:
        cause = "{id} was not asked: its pace leaves no turn before the deadline."
        message = Message("pace.no-turn", cause, "Make fewer calls at once.", id=self.name)
        code = ErrorCode.PROVIDER_RATE_LIMITED
        return WebError(code, message, provider=self.name, retry_after=wait)
