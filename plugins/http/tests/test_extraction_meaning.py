"""What a page says by its layout, its icons and its typesetting is said in the Markdown too."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from websearch_http import to_markdown

URL = "https://example.org/sea/tides"


def written(html):
    return to_markdown(html, URL)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<td><svg></svg><span class=sr-only>Not offered</span>", "Not offered"),
        ("<td><svg role=img aria-label=Offered></svg>", "Offered"),
        ("<td><svg><title>Partly</title></svg>", "Partly"),
        ("<td><i class='fa fa-check' aria-hidden=true></i>", "✓"),
        ("<td><i class='bi bi-x-circle'></i>", "✗"),
        ("<td><div class=space-x-2><svg class='lucide lucide-check'></svg></div>", "✓"),
        ("<td><svg><use href=#icon-cross></use></svg>", "✗"),
        ("<td><svg data-testid=CheckIcon></svg>", "✓"),
        ("<td><span class=material-icons>close</span>", "✗"),
        ("<td><img src=/i/tick.png>", "✓"),
        ("<td><input type=checkbox checked disabled>", "✓"),
        ("<td><span aria-hidden=true>✔</span>", "✔"),
        ("<td><span class=badge>Soon</span>", "Soon"),
        ("<td class=no>", "✗"),
        ("<td><i class='fa fa-check'></i> Up to 5", "Up to 5"),
        ("<td><svg class=spinner></svg>", ""),
    ],
)
def test_an_icon_in_a_cell_becomes_a_word_or_a_sign(cell, text):
    markdown = written(f"<table><tr><th>Service<th>Dover<tr><td>Fuel{cell}</table>")
    assert markdown.splitlines()[-1] == f"| Fuel | {text} |"


def test_a_table_that_only_roles_declare_is_a_table():
    rows = (
        f"<div role=row><span role={role}>{name}</span><span role={role}>{value}</span></div>"
        for role, name, value in [("columnheader", "Port", "Fuel"), ("cell", "Dover", "Yes")]
    )
    markdown = written(f"<div role=table>{''.join(rows)}</div>")
    assert markdown == "| Port | Fuel |\n| --- | --- |\n| Dover | Yes |"


def test_a_struck_block_is_marked():
    html = "<ul style=text-decoration:line-through><li>Ebb<li>Flood</ul>"
    assert written(html) == "- ~~Ebb~~\n- ~~Flood~~"


def test_tex_is_whole_across_line_breaks():
    assert written(r"<p>$$a \\<br>b$$") == r"`$$a \\ b$$`"


def test_ticks_and_crosses_in_a_list_are_kept():
    html = "<ul><li><i class=icon-check></i>Fuel<li><svg aria-label='Not included'></svg>Crane</ul>"
    assert written(html) == "- ✓ Fuel\n- ✗ Crane"


@pytest.mark.parametrize(
    "old",
    [
        "<del>£9</del>",
        "<span style='color: red; text-decoration-line: line-through'>£9</span>",
        "<span class='text-sm line-through'>£9</span>",
        "<span class=product-old-price>£9</span>",
        "<style>@media screen { p .was, .gone { text-decoration: line-through } }</style>"
        "<span class=was>£9</span>",
    ],
)
def test_a_struck_price_is_marked(old):
    assert written(f"<p>{old} <span class=hover:line-through>£7</span>") == "~~£9~~ £7"


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<mfrac><mn>1</mn><mrow><mi>n</mi><mo>-</mo><mn>1</mn></mrow></mfrac>", r"\frac{1}{n-1}"),
        ("<msqrt><msup><mi>x</mi><mn>2</mn></msup><mo>+</mo><mn>1</mn></msqrt>", r"\sqrt{x^{2}+1}"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot>", r"\sqrt[3]{x}"),
        ("<msup><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mn>2</mn></msup>", "{a+b}^{2}"),
        ("<munderover><mo>∑</mo><mi>i</mi><mi>n</mi></munderover>", "∑_{i}^{n}"),
        ("<mi>sin</mi><mfenced><msub><mi>x</mi><mn>0</mn></msub></mfenced>", "sin (x_{0})"),
        (
            "<mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr>"
            "<mtr><mtd><mn>3</mn></mtd><mtd><mn>4</mn></mtd></mtr></mtable>",
            r"\begin{matrix}1 & 2 \\ 3 & 4\end{matrix}",
        ),
        (
            "<semantics><mi>π</mi><annotation encoding=application/x-tex>\\pi</annotation>"
            "</semantics>",
            r"\pi",
        ),
        ("<mfrac><mn>1</mn></mfrac>", r"\frac{1}{}"),
    ],
)
def test_mathml_becomes_tex(mathml, tex):
    assert written(f"<p>So <math>{mathml}</math>.") == f"So `${tex}$`."


@pytest.mark.parametrize(
    "html",
    [
        "<span class=MathJax_Preview>x2</span><script type=math/tex>x^2</script>",
        "<span class=katex><math alttext=x^2></math><span aria-hidden=true>x2</span></span>",
        "<img class=math alt=x^2 src=f.png>",
    ],
)
def test_a_typeset_formula_is_written_once(html):
    assert written(f"<p>So {html}.") == "So `$x^2$`."


@pytest.mark.parametrize(
    "tex",
    [
        r"\(a_i \le b^*\)",
        r"\[\sum_k x[k] \\ y\]",
        r"$$a * b$$",
        r"$\alpha < 1$",
        "$x_1 * y$",
        r"\begin{align} a &= \beta \end{align}",
    ],
)
def test_tex_in_text_is_not_escaped(tex):
    assert written(f"<p>So {tex.replace('<', '&lt;')}, then.") == f"So `{tex}`, then."


@pytest.mark.parametrize("text", [r"Open C:\Users\ana.", "From $5 to $9.", r"Use \alpha."])
def test_paths_and_prices_stay_as_they_are(text):
    assert written(f"<p>{text}") == text


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("in 1066<sup><a href=#fn3>3</a></sup>", r"in 1066\[3\]"),
        ("in 1066<a href=#fn3><sup>3</sup></a>", r"in 1066\[3\]"),
        ("in 1066<a class=footnote-ref href=#fn3>3</a>", r"in 1066\[3\]"),
        ("in 1066<sup><a href=#fn3>[3]</a></sup>", r"in 1066\[3\]"),
        ("in 1066<span style=vertical-align:super>3</span>", "in 1066^3"),
        ("in 1066<sup>3,4</sup>", "in 1066^(3,4)"),
        ("2<sup><i>n</i></sup> and 2<sup>n+1</sup>", "2^*n* and 2^(n+1)"),
        ("101<sub>2</sub>, x<sub>i</sub>, H<sub>2</sub>O", "101_2, x_i, H2O"),
        ("the 4<sup>th</sup> Acme<sup>®</sup>", "the 4th Acme®"),
        ("$19<sup>99</sup>", "$19.99"),
        ("<ruby>潮<rp>（</rp><rt>しお</rt><rp>）</rp></ruby>が", "潮(しお)が"),
    ],
)
def test_raised_and_lowered_text_does_not_run_into_its_neighbour(html, markdown):
    assert written(f"<p>{html}") == markdown


LINES = ["if high:", "    sail()", "", "moor()"]


@pytest.mark.parametrize(
    ("block", "line"),
    [
        ("<div class=fragment>{}<div class=ttc>A hint.</div></div>", "<div class=line>{1}</div>"),
        ("<div class=CodeBlock><div>{}</div></div>", "<div><span>{1}</span></div>"),
        ("<div style='font-family: Menlo, monospace'>{}</div>", "<div>{1}</div>"),
        ("<div style='white-space: pre'>{}</div>", "{1}\n"),
        ("<div class=code>{}</div>", "{1}<br>"),
        ("<div class=source>{}</div>", "<div class=row><div>{0}</div><div>{1}</div></div>"),
        ("<div class=listing>{}</div>", "<div class=line>{1}</div>"),
        ("<div class=font-mono>{}</div>", "<div>{1}</div>"),
        ("<div class=cm-editor><div>{}</div></div>", "<div class=cm-line>{1}</div>"),
        ("<ol class=code>{}</ol>", "<li>{1}"),
        ("<table>{}</table>", "<tr><td data-line-number={0}><td class=blob-code>{1}"),
        ("<table class=highlight>{}</table>", "<tr><td>{0}<td><pre>{1}</pre>"),
        ("<table>{}</table>", "<tr><td>{0}<td><code>{1}</code>"),
        (
            "<div class=code><div><div>1</div><div>2</div></div><div>{}</div></div>",
            "<div class=line>{1}</div>",
        ),
        ("<textarea readonly>{}</textarea>", "{1}\n"),
    ],
)
def test_code_that_is_laid_out_in_rows_is_one_block(block, line):
    html = block.format("".join(line.format(n, text) for n, text in enumerate(LINES, 1)))
    assert written(f"<p>Run</p>{html}") == "Run\n\n```\n" + "\n".join(LINES) + "\n```"


@pytest.mark.parametrize(
    "html",
    [
        "<div class=verse><div class=line>The sea is calm</div><div class=line>tonight</div></div>",
        "<div class=promo-code><div>Save a tenth</div><div>with EBB10</div></div>",
        "<div class=highlight><div class=line-clamp>Calm sea</div><div>Fair wind</div></div>",
    ],
)
def test_other_rows_are_not_taken_for_code(html):
    assert "```" not in written(html)


@pytest.mark.parametrize("mode", ["open", "closed"])
def test_a_shadow_root_is_read_with_its_slots_filled(mode):
    html = f"""<x-card><template shadowrootmode={mode}><h2><slot name=title>Untitled</slot></h2>
        <x-note><template shadowrootmode=open><p>Inner</p></template></x-note><slot></slot>
        <p><slot name=end>The end</slot></p></template>
        <p>Light</p><b slot=title>Dover</b></x-card>"""
    assert written(html) == "## Dover\n\nInner\n\nLight\n\nThe end"


@pytest.mark.parametrize(
    "image",
    [
        "<img alt=Chart src=blank.gif data-original=/c.png>",
        "<img alt=Chart width=1 style=opacity:0 data-lazy-src=/c.png>",
        "<img alt=Chart data-srcset='/c.png 1x, /d.png 2x' src=data:,>",
        "<img alt=Chart srcset='/c.png 480w,/d.png 800w'>",
        "<picture><source srcset=/c.png><img alt=Chart></picture>",
        "<img alt=Chart src=blank.gif><noscript><img alt=Chart src=/c.png></noscript>",
    ],
)
def test_a_picture_that_loads_late_has_its_real_address(image):
    assert written(f"<p>Tides</p><p>{image}</p>") == "Tides\n\n![Chart](https://example.org/c.png)"


@pytest.mark.parametrize(
    "html",
    [
        "<main><h1>Tables</h1><iframe src=/t></iframe></main><script>a()</script>",
        "<div><h1>Tables</h1><p>They are below, for each port that we serve on this coast.</div>"
        "<div><iframe data-src=/t></iframe></div>",
        "<frameset><frame src=/menu><frame src=/t></frameset>",
        "<object data=/t type=application/pdf>No viewer.</object>",
        f"<main><p>{'The tables are below. ' * 60}</p><iframe src=/t></iframe></main>",
    ],
)
def test_a_frame_gives_its_address(html):
    assert written(html).count("[Embedded](https://example.org/t)") == 1


def test_terms_are_items_with_their_descriptions_under_them():
    html = """<dl><dt>--ebb<dt><code>-e</code><dd><p>Wait.<pre>a\n b</pre>
        <dl><div><dt class=sig>at(<em>port</em>, <em>**kw</em>)<a href=/s>[source]</a></dt>
        <dd>When.<ul><li>Soon</ul></dd></div></dl><dt><b>Slack</b><br>water<dd>Still.<dd>Brief.</dl>"""
    assert written(html) == (
        "- **`--ebb`**\n- **`-e`**\n\n  Wait.\n\n  ```\n  a\n   b\n  ```\n\n"
        "  - **`at(port, **kw)` [\\[source\\]](https://example.org/s)**\n\n    When.\n\n"
        "    - Soon\n\n- **Slack water**\n\n  Still.\n\n  Brief."
    )


@pytest.mark.parametrize(
    "signature",
    [
        "<dl><dt>at(<em>port</em>, <em>*</em>, <em>**kw</em>)<dd>When.</dl>",
        "<div class=signature>at(<em>port</em>, <em>*</em>, <em>**kw</em>)</div>",
        "<h3>at(<i>port</i>, *, **kw)</h3>",
    ],
)
def test_a_signature_is_code(signature):
    assert "`at(port, *, **kw)`" in written(signature)


def test_a_description_with_no_term_is_plain_text():
    assert written("<dl><dd>Indented</dl>") == "Indented"


@pytest.mark.parametrize(
    ("level", "last"),
    [
        ("<ul><li onclick=a()>{}", " " * 22 + "- 11"),
        ("<ol><li onclick=a()>{}", " " * 33 + "1. 11"),
        ("<blockquote onclick=a()>{}", "> " * 12 + "11"),
        ("<dl><dt>{}<dd>", " " * 22 + "- **11**"),
    ],
)
def test_deep_nesting_keeps_its_levels(level, last):
    assert written("".join(map(level.format, range(12)))).splitlines()[-1] == last


TAGS = st.sampled_from(
    """a b blockquote br caption code dd details div dl dt em h2 kbd li menu ol p pre q s samp sub
    sup table td th tr tt ul ul><li ol><li table><tr><th><th><tr><td""".split()
)
SOUP = st.lists(
    st.builds("<{} id=i href=/a onclick=go()>".format, TAGS)
    | st.builds("</{}>".format, TAGS.filter(str.isalnum))
    | st.sampled_from(["word", " word ", "`", "!"]),
    max_size=60,
).map("".join)


@settings(max_examples=300)
@given(SOUP)
def test_no_html_and_no_mark_of_ours_reaches_the_markdown_and_no_word_is_lost(html):
    markdown = written(f"<main>{html}</main>")
    assert not re.search("onclick|</[a-z]|[\ufdd0-\ufdef]", markdown)
    assert markdown.count("word") >= min(html.count("word"), 1)
