"""Writing a thread as Markdown: a section for each comment, then the events. Pure functions."""

from collections.abc import Iterator
from typing import Any

from websearch import FetchResult
from websearch_github._links import Link
from websearch_github._markdown import Page, day, escaped, facts, fenced, linked, quoted
from websearch_github._thread_replies import Comment, Event, Named, Thread

_ROLES = ("OWNER", "MEMBER", "COLLABORATOR", "CONTRIBUTOR")
_REACTIONS = ("+1", "-1", "laugh", "hooray", "confused", "heart", "rocket", "eyes")
_POSTS = ("commented", "reviewed", "line-commented", "commit-commented")
_NOT_ON_THE_PAGE = ("mentioned", "subscribed", "unsubscribed")
_HUNK_LINES = 4


def thread_page(
    link: Link, thread: Thread, events: list[Event], on_code: list[Comment]
) -> FetchResult:
    page, kind = Page(), "Pull request" if link.kind == "pull" else "Issue"
    page.add(f"# {escaped(thread.title)}")
    page.add(facts(f"{kind} {link.repository}#{link.parts[0]}", *_standing(thread, link)))
    opening = f"## Opened by {_author(thread)}, {day(thread.created_at)}"
    page.add(opening, [(0, f"issue-{thread.id}")])
    page.add(quoted(thread.body) or "No description.")
    page.add(_reactions(thread.reactions))
    for post in _posts(events, on_code):
        # A review without words of its own is cited by its first comment.
        review = (
            post.pull_request_review_id and f"pullrequestreview-{post.pull_request_review_id}"
        ) or ""
        page.add(f"## {_heading(post)}", [(0, _fragment(post)), (0, review)])
        page.add(quoted(_hunk(post)))
        page.add(quoted(post.body))
        page.add(_reactions(post.reactions))
    if changes := [each for each in events if each.event not in (*_POSTS, *_NOT_ON_THE_PAGE)]:
        page.add("## Events")
        for each in changes:
            page.add(f"- {_change(each)}", [(0, f"event-{each.id}")] if each.id else [])
    return page.result(url=link.url, title=thread.title, published_at=thread.created_at)


def _standing(thread: Thread, link: Link) -> Iterator[object]:
    ended = thread.merged_at or thread.closed_at
    yield f"State: {_state(thread)}" + (f", {day(ended)}" if ended else "")
    yield thread.locked and "Locked"
    yield thread.labels and f"Labels: {', '.join(map(_name, thread.labels))}"
    yield thread.assignees and f"Assigned to {', '.join(map(_name, thread.assignees))}"
    yield thread.milestone and f"Milestone: {_name(thread.milestone)}"
    if link.kind == "pull":
        yield f"From {_name(thread.head)} into {_name(thread.base)}"
        yield f"Files changed: {thread.changed_files}"
        yield f"The {linked('diff', link.url + '.diff')} and the checks are not included here"


def _state(thread: Thread) -> str:
    if (thread.pull_request or thread).merged_at:
        return "merged"
    if thread.state == "open":
        return "open, draft" if thread.draft else "open"
    if thread.pull_request or thread.head:
        return "closed without merging"
    return _words(thread.state) + (f" as {_words(thread.state_reason)}" * bool(thread.state_reason))


def _posts(events: list[Event], on_code: list[Comment]) -> list[Comment]:
    """By time, but each reply follows the comment on the code that it answers."""
    found: list[Comment] = [*on_code]
    for each in events:
        says_something = each.body or (each.state or "").lower() != "commented"
        if each.event == "commented" or (each.event == "reviewed" and says_something):
            found.append(each)
        found += each.comments or []
    # A comment on the code may be in both lists.
    posts = {each.html_url or index: each for index, each in enumerate(found)}.values()
    firsts = {each.id: each for each in on_code}

    def place(post: Comment) -> tuple[str, bool, int, str]:
        first = firsts.get(post.in_reply_to_id or 0, post)
        return _time(first), first.path is not None, first.id or 0, _time(post)

    return sorted(posts, key=place)


def _heading(post: Comment) -> str:
    by = f"by {_author(post)}, {day(_time(post))}"
    if post.minimized:
        by += f", hidden as {_words(post.minimized.reason) or 'unhelpful'}"
    if isinstance(post, Event) and post.event == "reviewed":
        return f"Review {by}: {_words(post.state)}"
    if post.path is None:
        return f"Comment {by}"
    return f"{'Reply' if post.in_reply_to_id else 'Review comment'} {by}, on {_place(post)}"


def _place(post: Comment) -> str:
    first, last = post.start_line, post.line
    if is_outdated := last is None:
        first, last = post.original_start_line, post.original_line
    if last is None or post.subject_type == "file":
        return escaped(post.path)
    lines = f"lines {first}-{last}" if first and first != last else f"line {last}"
    notes = " of the old version" * (post.side == "LEFT") + " (outdated)" * is_outdated
    return f"{escaped(post.path)}, {lines}{notes}"


def _hunk(post: Comment) -> str:
    """The code that a comment is about, which ends its hunk."""
    if not post.diff_hunk or post.in_reply_to_id:
        return ""
    span = (post.original_line or 0) - (post.original_start_line or post.original_line or 0)
    return fenced("\n".join(post.diff_hunk.splitlines()[-(span + _HUNK_LINES) :]), "diff")


def _change(event: Event) -> str:
    if event.sha:
        return f"Commit {escaped(event.sha[:10])}: {escaped(event.message)}"
    said = [f"{day(event.created_at)}:", _name(event.actor), _words(event.event)]
    objects = event.label, event.milestone, event.assignee, event.requested_reviewer
    said += [_name(each) for each in (*objects, event.requested_team) if each]
    if event.state_reason and event.event == "closed":
        said.append(f"as {_words(event.state_reason)}")
    if event.commit_id:
        said.append(f"in commit {escaped(event.commit_id[:10])}")
    if event.rename:
        said.append(f'from "{escaped(str(event.rename.get("from")))}"')
    if event.source and (other := event.source.issue):
        said.append(f"from {linked(other.title, other.html_url)} ({_state(other)})")
    return " ".join(said)


def _author(post: Thread | Comment) -> str:
    role = post.author_association
    return _name(post.user) + (f" ({_words(role)})" if role in _ROLES else "")


def _name(named: Named | None) -> str:
    """GitHub too calls a deleted account `ghost`."""
    return escaped(named.login or named.name or named.title or named.label) if named else "ghost"


def _reactions(counts: dict[str, Any] | None) -> str:
    given = [f"{name} ({counts[name]})" for name in _REACTIONS if counts and counts.get(name)]
    return facts(given and f"Reactions: {escaped(', '.join(given))}")


def _fragment(post: Comment) -> str:
    return (post.html_url or "").partition("#")[2]


def _time(post: Comment) -> str:
    return post.created_at or (post.submitted_at if isinstance(post, Event) else None) or ""


def _words(name: str | None) -> str:
    return escaped(name).lower().replace("_", " ")
