"""What the API says of a question and its answers. All of its texts are HTML."""

from attrs import field, frozen

from websearch_stackexchange._api import Wrapper

# What the reader needs beyond the default filter's fields.
FIELDS = (
    "answer.body;answer.comments;comment.body;question.answers;question.body;"
    "question.closed_details;question.comments;question.notice;"
    "closed_details.description;closed_details.original_questions;notice.body;"
    "original_question.question_id;original_question.title"
)


@frozen
class User:
    display_name: str | None = None
    link: str | None = None


@frozen(kw_only=True)
class Contribution:
    body: str | None = None
    owner: User | None = None
    score: int | None = None
    creation_date: int | None = None
    content_license: str | None = None


@frozen(kw_only=True)
class Comment(Contribution):
    comment_id: int | None = None


@frozen(kw_only=True)
class Post(Contribution):
    body: str
    question_id: int
    last_edit_date: int | None = None
    community_owned_date: int | None = None
    comments: list[Comment] = field(factory=list)


@frozen(kw_only=True)
class Answer(Post):
    answer_id: int
    is_accepted: bool | None = None


@frozen
class Original:
    question_id: int
    title: str


@frozen
class Closure:
    description: str | None = None
    original_questions: list[Original] = field(factory=list)


@frozen
class Notice:
    body: str | None = None


@frozen
class Site:
    site_url: str


@frozen
class Migration:
    question_id: int
    other_site: Site


@frozen(kw_only=True)
class Question(Post):
    link: str
    title: str
    answer_count: int
    answers: list[Answer] = field(factory=list)
    tags: list[str] = field(factory=list)
    closed_date: int | None = None
    closed_reason: str | None = None
    closed_details: Closure | None = None
    locked_date: int | None = None
    notice: Notice | None = None
    migrated_to: Migration | None = None


@frozen
class Questions(Wrapper):
    items: list[Question]


@frozen
class Answers(Wrapper):
    items: list[Answer]
