"""What the API says of an issue or a pull request, and of all that happens in one."""

from typing import Any

from attrs import frozen


@frozen
class Named:
    """A user, a label, a milestone, a team or a branch."""

    login: str | None = None
    name: str | None = None
    title: str | None = None
    label: str | None = None


@frozen
class Merge:
    merged_at: str | None = None


@frozen
class Thread:
    """An issue or a pull request. As an issue, a pull request has only `pull_request` to show."""

    html_url: str
    title: str
    state: str
    id: int | None = None
    body: str | None = None
    user: Named | None = None
    author_association: str | None = None
    created_at: str | None = None
    closed_at: str | None = None
    state_reason: str | None = None
    locked: bool | None = None
    labels: list[Named] | None = None
    assignees: list[Named] | None = None
    milestone: Named | None = None
    reactions: dict[str, Any] | None = None
    comments: int | None = None
    pull_request: Merge | None = None
    draft: bool | None = None
    merged_at: str | None = None
    head: Named | None = None
    base: Named | None = None
    review_comments: int | None = None
    changed_files: int | None = None


@frozen
class Hidden:
    reason: str | None = None


@frozen
class Comment:
    """With a `path`, it is about a place in the code. Its `line` is None once that has changed."""

    id: int | None = None
    html_url: str | None = None
    body: str | None = None
    user: Named | None = None
    author_association: str | None = None
    created_at: str | None = None
    reactions: dict[str, Any] | None = None
    minimized: Hidden | None = None
    path: str | None = None
    line: int | None = None
    start_line: int | None = None
    original_line: int | None = None
    original_start_line: int | None = None
    side: str | None = None
    subject_type: str | None = None
    diff_hunk: str | None = None
    in_reply_to_id: int | None = None
    pull_request_review_id: int | None = None


@frozen
class Reference:
    issue: Thread | None = None


@frozen
class Event(Comment):
    """A row of the timeline: a comment, a review, a commit, or a change to the thread."""

    event: str | None = None
    actor: Named | None = None
    state: str | None = None
    state_reason: str | None = None
    submitted_at: str | None = None
    commit_id: str | None = None
    sha: str | None = None
    message: str | None = None
    source: Reference | None = None
    rename: dict[str, Any] | None = None
    label: Named | None = None
    milestone: Named | None = None
    assignee: Named | None = None
    requested_reviewer: Named | None = None
    requested_team: Named | None = None
    comments: list[Comment] | None = None
