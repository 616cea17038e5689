"""Reading an issue or a pull request with all its comments, in as few requests as it takes."""

from attrs import evolve

from websearch import FetchResult
from websearch_github._api import Api
from websearch_github._links import Link, parse_link
from websearch_github._thread_page import thread_page
from websearch_github._thread_replies import Comment, Event, Thread


async def read_thread(link: Link, api: Api) -> FetchResult:
    number = link.parts[0]
    kind = "pulls" if link.kind == "pull" else "issues"
    thread = api.read(await api.get(f"{link.api}/{kind}/{number}"), Thread)
    # If it has moved, each request to the old address would cost a redirect too.
    if (moved := parse_link(thread.html_url)) and moved.kind in ("issues", "pull"):
        link, number = moved, moved.parts[0]
    if thread.pull_request:
        thread = api.read(await api.get(f"{link.api}/pulls/{number}"), Thread)

    on_code: list[Comment] = []
    gaps = []
    if total := thread.review_comments:
        on_code, problem = await api.rows(f"{link.api}/pulls/{number}/comments", list[Comment], 0.4)
        if problem or len(on_code) < total:
            gaps.append(_gap(len(on_code), total, "review comments", problem))
    # It has the comments and the reviews, and also what closed the thread and what refers to it.
    events, problem = await api.rows(f"{link.api}/issues/{number}/timeline", list[Event], 0.8)
    count, total = sum(each.event == "commented" for each in events), thread.comments or 0
    if problem or count < total:
        gaps.append(_gap(count, total, "comments", problem))
    page = thread_page(link, thread, events, on_code)
    return evolve(page, warnings=gaps, truncated=bool(gaps))


def _gap(count: int, total: int, what: str, problem: str | None) -> str:
    if problem:
        return f"Part of the thread is missing: {count} of its {total} {what} were read. {problem}"
    return f"GitHub counts {total} {what}, but gave only {count}."
