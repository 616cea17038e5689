"""Parts that mean something only in their place: tabs, standfirsts, captions, frames and cards."""

import html
import re

import pytest

from websearch import WebError
from websearch_http import to_markdown

URL = "https://example.org/dairy/cheese"
STORY = "<meta property=og:type content=article>"
TEXT = "".join(
    f"<p>The {cheese} cheese is turned every morning, and brushed with brine once a week. It stays "
    "on its spruce board until the rind is dry and sounds hollow under a knuckle.</p>"
    for cheese in ("hard", "blue", "soft", "smoked", "spiced", "young")
)
LAYOUTS = {
    "main": "<main><h1>Cheese</h1>{}</main>",
    "divs": "<div><h1>Cheese</h1>{}</div>",
    "story": STORY + "<article><h1>Cheese</h1>{}</article>",
}


@pytest.fixture(params=LAYOUTS)
def read(request):
    return lambda part: to_markdown(LAYOUTS[request.param].format(f"{TEXT}{part}<p>End.</p>"), URL)


def both(template):
    return "".join(template.format(name=name, n=n) for n, name in enumerate(("Cow", "Goat")))


CODE = "<pre>curdle {n}</pre>"
TABS = {
    "by order": f"<ul role=tablist>{both('<li role=tab>{name}')}</ul>"
    f"<div>{both(f'<div role=tabpanel hidden>{CODE}</div>')}</div>",
    "by reference": "<nav><button role=tab aria-controls=p1>Goat</button>"
    f"<button role=tab aria-controls=p0>Cow</button></nav>{both(f'<div id=p{{n}}>{CODE}</div>')}",
    "labelled by": both("<div><div><b role=tab id=t{n}>{name}</b></div></div>")
    + both(f"<section role=tabpanel aria-labelledby=t{{n}}>{CODE}</section>"),
    "links": f"<ul class=nav-tabs>{both('<li><a href=#p{n}>{name}</a>')}</ul>"
    + both(f"<div class=tab-pane id=p{{n}}>{CODE}</div>"),
    "radio buttons": f"<div class=tabbed-set>{both('<input type=radio id=r{n}>')}"
    f"<div class=tabbed-labels>{both('<label for=r{n}>{name}</label>')}</div>"
    f"<div>{both(f'<div class=tabbed-block>{CODE}</div>')}</div></div>",
    "in turns": "<div class=tabs>"
    + both(f"<input type=radio id=r{{n}}><label for=r{{n}}>{{name}}</label><div>{CODE}</div>")
    + "</div>",
    "buttons": f"<div class=tab>{both('<button onclick=go()>{name}</button>')}</div>"
    + both(f"<div class=tabcontent style=display:none>{CODE}</div>"),
    "plain items": f"<ul class=tab-list>{both('<li>{name}')}</ul>"
    + both(f"<div class=tab-panel>{CODE}</div>"),
    "own label": both(f"<div role=tabpanel data-title={{name}}>{CODE}</div>"),
}


@pytest.mark.parametrize("kind", TABS)
def test_a_tabs_label_heads_its_panel(read, kind):
    markdown = read(TABS[kind])
    assert "**Cow**\n\n```\ncurdle 0\n```\n\n**Goat**\n\n```\ncurdle 1\n```" in markdown
    assert markdown.count("Cow") == 1


def test_the_only_panel_on_the_page_gets_the_chosen_tabs_label(read):
    tabs = "<div><b role=tab>Cow</b><b role=tab aria-selected=true>Goat</b></div>"
    assert "**Goat**\n\nWarm it." in read(f"{tabs}<div role=tabpanel><p>Warm it.</p></div>")


def test_a_panel_that_only_a_click_would_load_says_so(read):
    tabs = both("<button role=tab aria-controls=p{n}>{name}</button>")
    panels = "<div role=tabpanel id=p0><p>Warm it.</p></div><div role=tabpanel id=p1 hidden></div>"
    markdown = read(f"<div role=tablist>{tabs}</div>{panels}")
    assert "Warm it.\n\n**Goat**\n\n(Not in the page until this tab is clicked.)" in markdown


def test_panels_that_say_the_same_are_both_kept(read):
    panels = both("<div role=tabpanel><p>Warm the milk slowly, and stir it all the time.</p></div>")
    assert read(f"<div>{both('<b role=tab>{name}</b>')}</div>{panels}").count("Warm the milk") == 2


def test_a_label_is_left_out_only_if_the_panel_has_it_as_its_title(read):
    panels = "<div role=tabpanel><p>Cowslips.</p></div><div role=tabpanel><h3>Goat</h3>Hay.</div>"
    markdown = read(f"<div>{both('<b role=tab>{name}</b>')}</div>{panels}")
    assert "**Cow**\n\nCowslips.\n\n### Goat" in markdown


def test_buttons_are_not_paired_with_unrelated_blocks(read):
    buttons = f"<div class=tabs>{both('<button>{name}</button>')}</div>"
    assert "**" not in read(f"<div>{buttons}{both('<div><p>Batch {n} is ready.</p></div>')}</div>")


LEAD = "A cellar in the hills still ripens its cheese by hand, and sells out by May"


@pytest.mark.parametrize(
    "page",
    [
        "<article><header><h1>Cheese</h1><p>{}.</p></header><div>{}</div></article>",
        "<div><h1>Cheese</h1><h2>{}</h2></div><div><div>{}</div></div>",
        "<header><h1>Cheese</h1><div class=c-Dek>{}</div></header><main>{}</main>",
        "<main><div><h1>Cheese</h1></div><div class=standfirst><p>{}</p></div><div>{}</div></main>",
        "<article><h1>Cheese</h1><p class=lead>{}</p>{}</article>",
    ],
)
def test_the_standfirst_follows_the_headline_once(page):
    markdown = to_markdown(STORY + page.format(LEAD, TEXT * 2), URL)
    assert re.match(rf"# Cheese\n\n(## )?{LEAD}\.?\n\nThe hard cheese", markdown)


def test_a_byline_is_no_standfirst():
    byline = "<p>By <a href=/ann>Ann Curd</a>, who writes for us on farming and on food.</p>"
    page = f"{STORY}<header><h1>Cheese</h1>{byline}</header><main>{TEXT * 2}</main>"
    assert "Ann Curd" not in to_markdown(page, URL)


@pytest.mark.parametrize(
    "figure",
    [
        "<figure><img src=/c.jpg alt=''><figcaption>{}</figcaption></figure>",
        "<figure><a href=/big.jpg><img src=/c.jpg></a><figcaption>{}</figcaption></figure>",
        "<div class=wp-caption><img src=/c.jpg><p class=wp-caption-text>{}</p></div>",
        "<div><img src=/c.jpg><span class=image-caption>{}</span></div>",
    ],
)
@pytest.mark.parametrize(
    "page",
    [
        "<article><h1>Cheese</h1>{text}{figure}<p>End.</p></article>",
        "<article><header><h1>Cheese</h1>{figure}</header><div>{text}</div></article>",
        "<article><h1>Cheese</h1><div>{text}</div>{figure}</article>",
    ],
    ids=["in the body", "in the header", "after the body"],
)
def test_a_photographs_caption_describes_it(page, figure):
    figure = figure.format("The cellar holds 10<sup>3</sup> wheels.")
    markdown = to_markdown(STORY + page.format(text=TEXT, figure=figure), URL)
    assert markdown.count("![The cellar holds 10^3 wheels.](https://example.org/c.jpg)") == 1


def test_a_caption_is_added_to_the_pictures_own_description():
    figure = "<figure><img src=/c.jpg alt=Shelves><figcaption>Our cellar.</figcaption></figure>"
    assert "![Shelves — Our cellar.]" in to_markdown(f"{STORY}<div>{TEXT}{figure}</div>", URL)


def framed(document, attributes=""):
    return f'<iframe {attributes} srcdoc="{html.escape(document)}"></iframe>'


def test_a_frames_own_document_is_read_in_its_place(read):
    inner = framed("<p>Salt it <a href=salt>well</a>.")
    markdown = read(framed(f"<title>Demo</title><main>Cut the curd.{inner}<script>go()</script>"))
    assert markdown.endswith(
        "Cut the curd.\n\nSalt it [well](https://example.org/dairy/salt).\n\nEnd."
    )


@pytest.mark.parametrize("attributes", ["hidden", "width=1 height=1"])
def test_an_unseen_frames_document_is_not(read, attributes):
    assert "curd" not in read(framed("Cut the curd.", attributes))


def test_frames_documents_count_towards_the_limit_on_elements():
    with pytest.raises(WebError, match="250,000 elements"):
        to_markdown(framed("<p>x" * 13_000) * 20, URL)


CARDS = "".join(
    f"<div><img src={n}.jpg><h3><a href=/farm/{n}>Farm {n}</a></h3>"
    f"<p>Open on day {n}, for tastings</p></div>"
    for n in range(4)
)


@pytest.mark.parametrize(
    "page",
    [
        "<article><h1>Farms</h1>{text}<div>{cards}</div></article>",
        "<main><h1>Farms</h1>{text}<h2>Our choice</h2><div><div>{cards}</div></div>{text}</main>",
        "<article><h1>Farms</h1><div>{text}</div><section>{cards}</section></article>",
        "<div><h1>Farms</h1><div>{text}</div><div>{cards}</div></div>",
        "<main><article><h1>Farms</h1>{text}</article><section>{cards}</section></main>",
    ],
)
def test_the_cards_that_an_article_lists_are_kept(page):
    markdown = to_markdown(STORY + page.format(text=TEXT, cards=CARDS), URL)
    assert "[Farm 3](https://example.org/farm/3)\n\nOpen on day 3" in markdown
    assert "hard cheese" in markdown


@pytest.mark.parametrize(
    "page",
    [
        "<article><h1>Cheese</h1>{text}<h2>You may also like</h2><div>{cards}</div></article>",
        "<main><article><h1>Cheese</h1>{text}</article><div>{cards}</div></main>",
        "<article><h1>Cheese</h1>{text}<h3>More stories</h3><ul><li>See <a href=/a>Farm 3</a></ul>",
    ],
)
def test_teasers_are_dropped_with_their_title(page):
    assert to_markdown(STORY + page.format(text=TEXT * 2, cards=CARDS), URL).endswith("a knuckle.")


@pytest.mark.parametrize(
    "block",
    [
        "<pre><div><span>8</span><div>if ripe:</div></div>"
        "<div><span>9</span><div>  sell()</div></div></pre>",
        "<pre><code><span><span class=select-none>1</span><span>if ripe:</span></span>\n"
        "<span><span class=select-none>2</span><span>  sell()</span></span></code></pre>",
        "<div class=code-block data-lang=text>if ripe:\n  sell()</div>",
        "<div class=codeSample>\n    if <b>ripe</b>:\n      sell()\n  </div>",
    ],
    ids=["numbered rows", "numbered spans", "declared", "with a margin"],
)
def test_code_that_a_style_sheet_lays_out_keeps_its_lines(read, block):
    assert "```\nif ripe:\n  sell()\n```" in read(block)


def test_numbers_that_are_data_stay_in_code(read):
    rows = "".join(f"<span><span class=num>{n}</span><span>,Brie</span></span>\n" for n in (1, 2))
    assert "1,Brie\n2,Brie" in read(f"<pre>{rows}</pre>")
