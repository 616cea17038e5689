"""RSS and Atom."""

import pytest

ITEM = """<item><title>Dredging [live] &amp; tides</title><link>/news/1</link>
<pubDate>Tue, 03 Mar 2026 10:30:00 +0100</pubDate><dc:creator>Zoë</dc:creator>
<category>Works</category><enclosure url="https://example.org/1.mp3" type="audio/mpeg"/>
<description>The &lt;b&gt;channel&lt;/b&gt; closes.&lt;script&gt;x()&lt;/script&gt;</description>
</item>"""
ENTRY = """## Dredging \\[live\\] & tides

- link: [https://example.org/news/1](https://example.org/news/1)
- enclosure: [https://example.org/1.mp3](https://example.org/1.mp3)
- published: 2026-03-03 09:30 UTC
- author: Zoë
- categories: Works

The **channel** closes."""


def rss(items, start=""):
    return f"""{start}<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/"><channel>
    <title>Harbour news</title>{items}</channel></rss>"""


@pytest.mark.parametrize(
    "file",
    [
        rss(ITEM).encode(),
        rss(ITEM, '\n<?xml version="1.0"?><?xml-stylesheet href="a"?><!-- Hi -->').encode(),
        rss(ITEM, '<?xml version="1.0" encoding="ISO-8859-1"?>').encode("latin-1"),
        rss(ITEM, '<?xml version="1.0" encoding="UTF-16"?>').encode("utf-16"),
    ],
)
def test_an_entry_has_its_title_date_link_and_summary(convert, file):
    page = convert(file, "feed", links=True)
    assert (page.content, page.warnings) == (f"# Harbour news\n\n{ENTRY}", ())
    assert [(each.url, each.text) for each in page.links] == [
        ("https://example.org/news/1", "Dredging [live] & tides")
    ]


def test_atom_gives_an_entrys_whole_content_under_its_heading(convert):
    feed = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Releases</title><entry>
    <title>Vec&lt;T&gt; in 2.0</title><link href="javascript:x()"/><updated>soon</updated>
    <summary>Faster…</summary><content type="html">&lt;h1>New&lt;/h1>Faster pumps.</content>
    </entry></feed>"""
    expected = "# Releases\n\n## Vec\\<T> in 2.0\n\n- updated: soon\n\n### New\n\nFaster pumps."
    assert convert(feed, "feed").content == expected


def test_a_damaged_feed_gives_what_it_can_with_a_warning(convert):
    page = convert(rss(ITEM + "<item><title>Fish & chips</title></item>"), "feed")
    assert ENTRY in page.content
    assert "## Fish & chips" in page.content
    assert "damaged" in page.warnings[0]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (rss(""), None),
        ("<feed><hay>3 bales</hay></feed>", None),
        (rss(ITEM, '<!DOCTYPE rss [<!ENTITY a "ha">]>'), "declares entities"),
        (rss("<item/>" * 10_001), "over 10,000 entries"),
        (rss(ITEM + "<a>" * 200), "nested more than 100 levels"),
        (rss("<item><tags>x</tags><gml:pos>1 2</gml:pos></item>"), "the feed parser fails"),
    ],
    ids=range(6),
)
def test_any_other_comes_as_its_text(convert, text, said):
    page = convert(text, "feed")
    assert page.content == text
    assert said in page.warnings[0] if said else page.warnings == ()


def test_raw_gives_the_file(convert):
    assert convert(rss(ITEM), "feed", raw=True).content == rss(ITEM)
