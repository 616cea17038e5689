"""A free provider takes the calls that are about its own sites."""

import pytest
from fake_plugins import (
    Fake,
    Getter,
    client_with,
    failure,
    fetcher,
    found,
    free_default,
    keyed,
    raises,
)

from websearch import SearchResult
from websearch.testing import Reply, StubServer
from websearch.tools import BlockingTools

TICKET = "https://tickets.example/t/1"


def shelf(answer=None, **attributes):
    return Fake(
        "shelf",
        answer,
        **{
            "billing": "free",
            "local": True,
            "collection": "the shelf",
            "claims": lambda request, _: request.include_domains == ("shelf.example",),
            "claimed_sites": lambda _: ["shelf.example"],
        }
        | attributes,
    )


def tickets(answer=None, **attributes):
    return fetcher(
        "tickets",
        answer,
        billing="free",
        claims=lambda request, _: "/t/" in request.url,
        claimed_sites=lambda _: ["tickets.example"],
        **attributes,
    )


def reader(answer=None):
    return fetcher("reader", answer, billing="free", default=True)


def ask(client, **options):
    return client.search("tides", include_domains=["shelf.example"], **options)


def asked(result):
    return [(each.provider, each.selected_by) for each in result.attempts]


def test_a_claimed_search_reaches_no_other_provider_and_the_rest_go_where_they_went():
    paid = keyed("paid")
    config = {"search": {"order": ["gone", "paid"]}}
    client = client_with(shelf(), paid, config=config, env={"PAID_API_KEY": "a-key"})
    result = ask(client)
    assert (asked(result), result.warnings, paid.requests) == ([("shelf", "claim")], (), [])
    assert asked(client.search("tides")) == [("paid", "order")]
    assert asked(client.search("tides", include_domains=["paid.example"])) == [("paid", "order")]


@pytest.mark.parametrize(
    ("answer", "said"), [(failure(), "It went wrong."), (SearchResult(), "shelf found nothing.")]
)
def test_after_a_failure_or_nothing_the_usual_choice_serves_with_a_warning(answer, said):
    result = ask(client_with(shelf(answer), free_default()))
    assert asked(result) == [("shelf", "claim"), ("free", "default")]
    assert f"{said} So free was asked." in result.warnings[0]


@pytest.mark.parametrize(
    "site", ["wiki.internal", "notes.corp/team/", "localhost", "10.0.0.7", "127.0.0.1/docs/"]
)
def test_a_search_about_a_private_site_goes_no_further_than_its_claimant(site):
    def search(answer):
        client = client_with(shelf(answer, claims=lambda *_: True), usual)
        return client.search("project zebra", include_domains=["shelf.example", site])

    usual = free_default()
    result = search(SearchResult(warnings=["No page has zebra."]))
    assert (result.sources, result.warnings) == ((), ("No page has zebra.",))
    with raises("WEB_PROVIDER_ERROR", "It went wrong."):
        search(failure())
    assert usual.requests == []


def test_when_both_fail_the_error_has_both_causes():
    client = client_with(tickets(failure("WEB_PROVIDER_QUOTA")), reader(failure()))
    with raises("WEB_PROVIDER_ERROR", "tickets failed (WEB_PROVIDER_QUOTA)") as caught:
        client.fetch(TICKET)
    assert asked(caught.error) == [("tickets", "claim"), ("reader", "default")]


def test_a_named_provider_and_a_restriction_outrank_a_claim():
    client = client_with(shelf(), free_default())
    assert ask(client, provider="free").provider == "free"
    with client.select(search="free"):
        assert ask(client).provider == "free"
        assert client.selection().claimed_sites == ()
    with client.restricted_to(["free"]):
        assert asked(ask(client)) == [("free", "default")]


def test_disabling_outranks_a_claim():
    client = client_with(shelf(), free_default())
    client.disable("shelf")
    assert asked(ask(client)) == [("free", "default")]
    assert [row.claims for row in client.providers()] == [(), ()]
    for off in ({"enabled": False}, {"order": []}):
        with raises("WEB_DISABLED"):
            ask(client_with(shelf(), free_default(), config={"search": off}))


def test_a_local_claim_serves_when_the_usual_choice_cannot():
    client = client_with(shelf(), keyed("paid"), config={"search": {"order": ["paid"]}})
    assert asked(ask(client)) == [("shelf", "claim")]
    with raises("WEB_PROVIDER_CONFIGURED_UNAVAILABLE"):
        client.search("tides")


def test_a_chosen_provider_is_not_asked_twice_for_its_own_claim():
    client = client_with(shelf(SearchResult()), config={"search": {"order": ["shelf"]}})
    assert asked(ask(client)) == [("shelf", "order")]


def test_a_claim_over_the_network_stands_in_only_for_the_free_default():
    client = client_with(tickets(), reader(), fetcher("vendor"))
    assert client.fetch(TICKET).provider == "tickets"
    assert client.fetch("https://tickets.example/about").provider == "reader"
    assert {row.id: row.claims for row in client.providers()}["tickets"] == ("tickets.example",)
    client.use("vendor", kind="fetch")
    assert client.fetch(TICKET).provider == "vendor"
    assert not any(row.claims for row in client.providers())


@pytest.mark.parametrize("allows", [lambda _: False, lambda _: 1 / 0])
def test_a_default_that_the_user_has_restricted_keeps_its_calls(allows):
    strict = fetcher("reader", None, billing="free", default=True, allows_claims=allows)
    client = client_with(tickets(), strict)
    assert client.fetch(TICKET).provider == "reader"
    assert not any(row.claims for row in client.providers())


def test_a_claim_takes_the_proxy_of_the_provider_that_it_stands_in_for():
    claimant = Getter()
    claimant.public_addresses_only, claimant.claims = False, lambda *_: True
    with StubServer(Reply(body="through the proxy")) as proxy:
        config = {"providers": {"reader": {"proxy": proxy.url}}}
        page = client_with(claimant, reader(), config=config).fetch("http://tickets.example/t/1")
    assert (page.provider, page.content) == ("getter", "through the proxy")


@pytest.mark.parametrize("option", ["raw", "links"])
def test_a_claimant_is_not_asked_for_what_it_cannot_give(option):
    assert client_with(tickets(), reader()).fetch(TICKET, **{option: True}).provider == "reader"


def test_each_page_that_a_search_reads_may_be_claimed():

    search = free_default(answer=found(TICKET, "https://other.example/"))
    result = client_with(search, tickets(), reader()).search("page", read=2)
    assert [each.content for each in result.sources] == [
        "A page read by tickets.",
        "A page read by reader.",
    ]


def test_a_provider_that_may_bill_cannot_claim():
    client = client_with(shelf(billing="request"), free_default())
    assert ask(client).provider == "free"
    assert 'needs billing = "free"' in client.providers()[1].warnings[0]


def test_a_check_that_crashes_does_not_fail_the_call():
    assert ask(client_with(shelf(claims=lambda *_: 1 / 0), free_default())).provider == "free"


def test_a_model_is_told_of_the_claimed_sites():
    def description(client):
        return BlockingTools(client).schemas("mcp")[0]["description"]

    assert "Indexed sites: shelf.example." in description(client_with(shelf(), free_default()))
    many = shelf(claimed_sites=lambda _: [f"s{n}.example" for n in range(25)])
    assert "s19.example and 5 more." in description(client_with(many, free_default()))
