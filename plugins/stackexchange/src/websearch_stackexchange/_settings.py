"""The table [providers.stackexchange], and what the search and the reader both declare."""

from attrs import frozen

from websearch import setting


@frozen(kw_only=True)
class Settings:
    base_url: str = setting("https://api.stackexchange.com", description="The service's address.")
    site: str = setting(
        "stackoverflow", description="The site to search, such as superuser, unix or math."
    )


class Service:
    id = "stackexchange"
    label = "Stack Exchange"
    collection = "Stack Exchange questions"
    billing = "free"
    pricing = "Free: 300 requests a day, or 10,000 with a free key"
    configuration_url = "https://stackapps.com"
    credential_hint = "Optional. The key of an application registered at stackapps.com."
    api_key_env = "STACKEXCHANGE_KEY"
    api_key_optional = True
    settings_class = Settings
