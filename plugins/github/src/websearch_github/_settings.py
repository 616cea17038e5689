"""The table [providers.github], and what the search and the reader both declare."""

from typing import Literal

from attrs import frozen

from websearch import setting


@frozen(kw_only=True)
class Settings:
    base_url: str = setting("https://api.github.com", description="The service's address.")
    scope: Literal["repositories", "issues"] = setting(
        "repositories", description="What to search. A query with is:issue or is:pr finds those."
    )
    raw_url: str = setting(
        "https://raw.githubusercontent.com", description="Where files are downloaded from."
    )
    read_with_token: bool = setting(
        False, description="Send the token when reading links, which opens private repositories."
    )


class Service:
    id = "github"
    label = "GitHub"
    collection = "GitHub repositories and issues"
    billing = "free"
    configuration_url = "https://github.com/settings/tokens"
    credential_hint = "Optional. Results include the private repositories that the token can read."
    # Not GITHUB_TOKEN, which is set for other work and would bring private results to an agent.
    api_key_env = "GITHUB_SEARCH_TOKEN"
    api_key_optional = True
    settings_class = Settings
