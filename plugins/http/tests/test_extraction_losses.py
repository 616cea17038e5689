"""Real content that resembles furniture is kept, on every kind of page."""

import pytest

from websearch_http import to_markdown

URL = "https://example.org/orchard/notes"
OPENING = "".join(
    f"<p>The {tree} trees on the south slope were planted before the war, and still bear well in "
    "most years. We prune them in February, when the sap is low and the ground is firm.</p>"
    for tree in ("apple", "pear", "plum")
)
CLOSING = "<p>Visitors are welcome at picking time, and may take home what they can carry.</p>"
NAV = "<nav><a href=/>Home</a> <a href=/shop>Farm shop</a></nav>"
STORY = "<meta property=og:type content=article>"
LAYOUTS = {
    "main": "<main><h1>Orchard</h1>{}</main>",
    "story": STORY + "<main><article><h1>Orchard</h1>{}</article></main>",
    "divs": "<div id=page><div class=text><h1>Orchard</h1>{}</div></div>",
    "story in divs": STORY + "<div class=text><h1>Orchard</h1>{}</div>",
}
FACT = "Frost took a third of the blossom in April."


@pytest.fixture(params=LAYOUTS)
def read(request):
    """`read(part)` is the Markdown of an ordinary page with that part in its text."""

    def read(part, closing=CLOSING):
        content = LAYOUTS[request.param].format(OPENING + part + closing)
        markdown = to_markdown(f"{NAV}{content}<footer>Rights reserved.</footer>", URL)
        assert "Farm shop" not in markdown
        assert "Rights reserved" not in markdown
        return markdown

    return read


def links(*names, suffix=""):
    items = "".join(f"<li><a href=/{name}{suffix}>{name} in detail</a></li>" for name in names)
    return f"<ul>{items}</ul>"


@pytest.mark.parametrize("closing", [CLOSING, ""], ids=["among", "last"])
@pytest.mark.parametrize(
    "part",
    [
        "<div class=profit-share><p>{}</p></div>",
        "<p class=social-history>{}</p>",
        "<div class=related-work><h2>Related work</h2><p>{} See <a href=/a>this</a>.</p></div>",
        "<section id=comments><h2>Comments</h2><p>{}<p class=update>Use #.</section>",
        "<div id=recommendations><ul><li>{}<li>Plant later kinds</ul></div>",
        "<ul><li class=cookie>{}<li class=login>Other</ul>",
        "<div class=cookie-recipe><img src=a.png alt=Tray><p>{}</p></div>",
        "<div class=market-share><table><tr><th>Year<th>Note<tr><td>2001<td>{}</table></div>",
        "<h2 class=popular-kinds>{}</h2><p>It came late.</p>",
        "<div>We saw that <span class=trending>{}</span> and so we waited.</div>",
        "<dl><dt class=date>Spring<dd class=meta>{}</dl>",
        "<div class=disclaimer>{}</div>",
        "<blockquote><p>A bad year.</p><footer>{}</footer></blockquote>",
        "<figure><figcaption>{}</figcaption><pre>frost()</pre></figure>",
        "<pre>frost()</pre><p><span class=caption>{}</span></p>",
        "<div class=code-caption>{}</div><div class=highlight><pre>frost()</pre></div>",
        "<figure><img src=a.png><figcaption>Figure 2: {}</figcaption></figure>",
    ],
)
def test_a_word_in_a_class_is_no_reason_to_drop_prose(read, part, closing):
    assert FACT in read(part.format(FACT), closing)


@pytest.mark.parametrize(
    "part",
    [
        "<div class=popular>Most growers choose the late Russet</div>",
        "<div class=login-steps><ol><li>Russet first<li>Then <a href=/k>the others</a></ol></div>",
        "<h2>Downloads</h2><div class=btn-group><a class=btn href=/a.pdf>Russet guide</a></div>",
        "<p>Pick one:</p><p><a href=/a>Cox</a></p><p><a href=/b>Russet</a></p>",
        "<div><div class=toolbar>Russet.py <button>Copy</button></div><pre>grow()</pre></div>",
        "<div class=code-block><div class=caption>Russet</div><div><pre>grow()</pre></div></div>",
    ],
)
def test_a_few_words_can_be_content_too(read, part):
    assert "Russet" in read(part).partition("```")[0]


def test_an_aside_among_paragraphs_is_part_of_the_text(read):
    assert FACT in read(f"<aside><p>{FACT}</p></aside>")


@pytest.mark.parametrize(
    "part",
    [
        "<div class=share><a href=//a.test>Extra</a> <a href=//b.test>Post</a></div>",
        "<div class=newsletter><p>Extra news, weekly.</p><input type=email></div>",
        "<div class=promo><p>Extra savings, today only.</p><a class=btn href=/buy>Go</a></div>",
        "<div class=comments><div><span class=user-name>Al</span><p>Extra good work.</div></div>",
        "<div class=author-box><img src=al.png><p>Extra writer Al lives in Kent.</p></div>",
        "<div class=ad>Extra</div>",
        "<div class=related>"
        + "<div><a href=/a><img src=a.png></a><p>Extra reading on this.</p></div>" * 3
        + "</div>",
    ],
)
def test_a_word_and_the_shape_of_furniture_are(read, part):
    assert "Extra" not in read(part)


@pytest.mark.parametrize(
    "lead",
    [
        "<p>Three pests do the most harm:</p>",
        "<p>The worst pests are listed here.</p>",
        "<div>These do the most harm:</div>",
        "<h2>Pests</h2>",
    ],
)
def test_a_list_of_links_that_the_text_leads_into_is_kept(read, lead):
    markdown = read(lead + links("Moth", "Aphid", "Canker"), closing="")
    assert "- [Canker in detail](https://example.org/Canker)" in markdown


@pytest.mark.parametrize("declared", ["", STORY])
@pytest.mark.parametrize(
    "layout",
    [
        "<main><article>{}</article><section>{}</section></main>",
        "<main><div>{}</div><div>{}</div></main>",
        "<article><div class=body>{}</div>{}</article>",
        "<div><section>{}</section><section>{}</section></div>",
    ],
)
def test_a_closing_section_of_downloads_is_kept(declared, layout):
    files = "<h2>Downloads</h2>" + links("Map", "Prices", suffix=".pdf")
    markdown = to_markdown(declared + layout.format(f"<h1>Orchard</h1>{OPENING}", files), URL)
    assert "## Downloads\n\n- [Map in detail](https://example.org/Map.pdf)" in markdown


@pytest.mark.parametrize("part", ["<p>{}</p>", "<div class=update><p>{} So was May.</p></div>"])
def test_a_paragraph_after_a_storys_body_is_kept(part):
    html = f"{STORY}<article><h1>Orchard</h1><div>{OPENING * 3}</div>{part.format(FACT)}</article>"
    assert FACT in to_markdown(html, URL)


def test_sections_whose_headings_link_to_themselves_are_no_teasers(read):
    steps = "".join(
        f"<div><h2><a href=#s{n}>Step {n}</a></h2><p>{n}: {FACT}</p></div>" for n in range(3)
    )
    assert read(f"<div>{steps}</div>").count(FACT) == 3


def test_a_story_outlasts_any_number_of_teasers():
    cards = "".join(f"<div><h3><a href=/{n}>Extra {n} {FACT * 4}</a></h3></div>" for n in range(99))
    html = f"{STORY}<article><h1>Orchard</h1>{OPENING * 3}</article><div>{cards}</div>"
    assert "Extra" not in to_markdown(html, URL)


@pytest.mark.parametrize(
    "entry",
    [
        "<h2>{}</h2><p>{}</p>",
        "<section><h3>{}</h3><div class=warning><h4>Note</h4><p>{}</p></div></section>",
        "<dl><dt>{}<dd><p>Sweet.</p><p>{}</p></dl>",
        "<details><summary>{}</summary><p>{}</p></details>",
        "<div class=kind><b>{}</b><p>{}</p></div>",
    ],
)
def test_a_note_that_is_repeated_under_another_title_is_kept(read, entry):
    assert read(entry.format("Cox", FACT) + entry.format("Russet", FACT)).count(FACT) == 2


@pytest.mark.parametrize(
    "entry",
    [
        "<button>Dogs?</button><div hidden>{}</div>",
        "<div><button aria-expanded=false>Dogs</button></div><div style=display:none>{}</div>",
        "<button class=accordion>Dogs</button><div class='panel hidden'><p>{}</p></div>",
        "<button aria-controls=a>Dogs</button><div id=a hidden>{}</div>",
        "<h3><button>Dogs?</button></h3><div aria-hidden=true>{}</div>",
        "<div role=button class=faq-button>Dogs too?</div><div class=hide>{}</div>",
        "<input type=checkbox id=q><label for=q>Dogs? +</label><div>{}</div>",
    ],
)
def test_a_short_question_stays_with_its_folded_answer(read, entry):
    question, found, _ = read(f"<div>{entry.format(FACT)}</div>").partition(FACT)
    assert found
    assert "Dogs" in question[-20:]


@pytest.mark.parametrize("main", ["<main>{}</main>", "<div role=main>{}</div>", "<div>{}</div>"])
@pytest.mark.parametrize("footer", ["<footer>{}</footer>", "<div class=footer>{}</div>"])
def test_a_short_page_is_not_lost_to_a_long_footer(main, footer):
    content = main.format(f"<h1>Orchard</h1><p>{FACT}</p>{links('Moth', 'Aphid')}")
    markdown = to_markdown(content + footer.format("The small print goes on. " * 30), URL)
    assert FACT in markdown
    assert "Aphid" in markdown
    assert "small print" not in markdown


@pytest.mark.parametrize(
    "bar",
    [
        "<table><tr><th colspan=2>Trees<tr><td><a accesskey=p href=a>Back</a><td>Roots</table>",
        "<div><a rel=prev href=a>Back</a> | Roots</div>",
    ],
)
def test_a_manuals_page_turners_are_dropped(bar):
    assert "Roots" not in to_markdown(f"{bar}<h2>Orchard</h2>{OPENING}{bar}", URL)


FRAME = "<iframe src=https://charts.test/frost {}></iframe>"


@pytest.mark.parametrize(
    "part",
    [
        FRAME.format(""),
        FRAME.format("title='Why ads fail' allowfullscreen allow=autoplay scrolling=no"),
        FRAME.format("style='width: 0; min-width: 100% !important' height=400"),
        FRAME.format("style='border-width: 0; height: 400px'"),
        f"<figure>{FRAME.format('')}<figcaption>Frost by year</figcaption></figure>",
        f"<div class=wp-caption>{FRAME.format('')}<p>Frost by year</p></div>",
        f"<div class=chart-widget><b>Frost by year</b>{FRAME.format('')}</div>",
        f"<div>{FRAME.format('')}<a href=/frost>Open in a new window</a></div>",
        "<iframe src=about:blank data-lazy-src=https://charts.test/frost></iframe>"
        f"<noscript>{FRAME.format('')}</noscript>",
        "<video controls><source src=https://charts.test/frost>No player.</video>",
    ],
)
def test_a_frame_or_a_player_in_the_text_leaves_its_link(read, part):
    assert read(part).count("](https://charts.test/frost)") == 1


def test_a_talk_between_the_headline_and_the_text_leaves_its_link():
    html = f"<article><h1>Orchard</h1><div>{FRAME.format('title=Talk')}</div><div>{OPENING}</div>"
    assert "[Embedded: Talk](https://charts.test/frost)" in to_markdown(STORY + html, URL)


@pytest.mark.parametrize(
    "part",
    [
        FRAME.format("width=1"),
        FRAME.format("style='width: 1px; height: 1px'"),
        FRAME.format("aria-hidden=true"),
        FRAME.format("width=300 height=250"),
        FRAME.format("title=Advertisement"),
        FRAME.format("id=google_ads_iframe_1"),
        f"<div class=ad-slot><div>{FRAME.format('')}</div></div>",
        f"<div class=share>{FRAME.format('')}</div>",
        "<iframe src=https://ads.test/serve></iframe>",
        "<video autoplay loop src=/backdrop.mp4></video>",
    ],
)
def test_an_advertisement_or_a_tracker_leaves_none(read, part):
    assert "Embedded" not in read(part)
