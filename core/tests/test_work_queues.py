"""Who gets the next turn, and who is refused."""

import asyncio
import sys

import pytest
from fake_plugins import async_client_with, raises

from websearch import WorkQueue


class Jobs:
    """Each notes its name in `begun`, and holds its turn until `finish`."""

    def __init__(self, **limits):
        self.queue, self.client = WorkQueue("pages", **limits), async_client_with()
        self.begun, self.tasks, self._finished = [], {}, asyncio.Event()

    async def add(self, name, size=1, caller=None, time_left=600):
        async def job():
            async with self.queue.turn(size, time_left):
                self.begun.append(name)
                await self._finished.wait()

        with self.client.on_behalf_of(caller):
            self.tasks[name] = asyncio.create_task(job())
        await asyncio.sleep(0)

    async def finish(self):
        self._finished.set()
        await asyncio.gather(*self.tasks.values(), return_exceptions=True)
        return "".join(self.begun)


async def test_small_jobs_pass_large_ones_and_others_keep_their_order():
    jobs = Jobs(at_once=1)
    for name, size in zip("abcd", (900, 901, 900, 10), strict=True):
        await jobs.add(name, size)
    assert await jobs.finish() == "adbc"


async def test_callers_take_turns():
    jobs = Jobs(at_once=1)
    for name in "aaaabb":
        await jobs.add(name, caller=name)
        jobs.tasks[object()] = jobs.tasks[name]
    assert await jobs.finish() == "ababaa"


async def test_sizes_stay_within_the_capacity_but_any_job_may_run_alone():
    jobs = Jobs(capacity=100)
    for name, size in zip("abcd", (60, 60, 500, 30), strict=True):
        await jobs.add(name, size)
    assert jobs.begun == ["a", "d"]
    assert await jobs.finish() == "adbc"


async def test_a_cancelled_job_gives_up_its_place_whether_it_runs_or_waits():
    jobs = Jobs(at_once=1)
    for name in "abcd":
        await jobs.add(name)
    jobs.tasks["a"].cancel()
    jobs.tasks["b"].cancel()
    assert await jobs.finish() == "acd"
    assert not jobs.queue.is_full


async def test_without_a_server_any_number_wait():
    jobs = Jobs(at_once=1, backlog=1)
    for name in "abcd":
        await jobs.add(name, time_left=0)
    assert await jobs.finish() == "abcd"


async def test_a_server_refuses_past_the_backlog_but_not_smaller_jobs_or_other_callers():
    jobs = Jobs(at_once=1, backlog=100)
    with jobs.client.refusing_when_busy():
        for name in "abcd":
            await jobs.add(name, 50, "ada")
        await jobs.add("e", 5, "ada")
        await jobs.add("f", 50, "bo")
    refusal = jobs.tasks["d"].exception()
    assert (refusal.code, refusal.retry_after) == ("WEB_SERVER_BUSY", 5)
    assert "too many pages" in refusal.message
    assert await jobs.finish() == "aefbc"


async def test_a_server_refuses_a_job_that_has_no_time_left_to_wait():
    jobs = Jobs(at_once=1)
    with jobs.client.refusing_when_busy():
        await jobs.add("a", time_left=0)
        await jobs.add("b", time_left=0)
    with raises("WEB_SERVER_BUSY"):
        await jobs.tasks["b"]
    assert await jobs.finish() == "a"


async def test_a_slow_job_hands_the_interpreter_back_sooner_only_while_it_works():
    def work(left):
        for _ in range(6000):
            if sys.getswitchinterval() < usual / 10:
                raise LookupError
            left.wait(0.01)

    queue, usual = WorkQueue("pages", at_once=1), sys.getswitchinterval()
    with pytest.raises(LookupError):
        await queue.in_thread(work)
    assert sys.getswitchinterval() == usual
