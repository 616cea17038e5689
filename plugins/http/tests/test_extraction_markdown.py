"""How each kind of markup is written."""

import pytest

from websearch_http import to_markdown

URL = "https://example.org/sea/tides"


def written(html):
    return to_markdown(html, URL)


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h1>Tides</h1><h3>Neaps<br>and springs</h3>", "# Tides\n\n### Neaps and springs"),
        ('<h2 id=ebb>Ebb<a href="#ebb">¶</a></h2>', "## Ebb"),
        ("<h2> </h2><ul><li></li><li>Ebb</ul>", "- Ebb"),
        ("<ul><li>Ebb<ul><li>Slack</ul><li>Flood</ul>", "- Ebb\n  - Slack\n- Flood"),
        ("<ol start=3><li>Ebb<li>Flood</ol>", "3. Ebb\n4. Flood"),
        ("<blockquote><p>Ebb<p>Flood</blockquote>", "> Ebb\n>\n> Flood"),
        ("<p><b>Ebb</b>, <em>flood</em>, <code>a_b</code>", "**Ebb**, *flood*, `a_b`"),
        ("<p><b>Ebb:</b><span>low</span> <b>a</b><b><b>b</b></b>", "**Ebb:**low **ab**"),
        ("<h2><b>Ebb</b></h2><b><p>Low</p><p>High</p></b>", "## Ebb\n\nLow\n\nHigh"),
        ("<p>Ebb<br><br><br>Flood<br>tide<ul><li><br>Neap</ul>", "Ebb\n\nFlood  \ntide\n\n- Neap"),
        ("<blockquote>Ebb<br><br>Flood</blockquote>", "> Ebb\n>\n> Flood"),
        ("<hr><p>5&nbsp;m&nbsp;<p>&nbsp;<hr><hr><p>low_tide<hr>", "5 m\n\n---\n\nlow_tide"),
        ("<p>4.9 metres<p>4. Neap", "4.9 metres\n\n4\\. Neap"),
        ("<p>10<sup>6</sup> litres", "10^6 litres"),
        ("<div><span class=a>Depth</span><span class=b>5 m</span></div>", "Depth 5 m"),
        ("<p>Ti\xaddes\x1b[2J\u200b", "Tides\\[2J"),
        ('<p>So <math alttext="x^2"><mi>x</mi><mn>2</mn></math>.', "So `$x^2$`."),
    ],
)
def test_structure_is_kept(html, markdown):
    assert written(html) == markdown


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        ("<tr><td>Dover<td>6.7", ["| Dover | 6.7 |"]),
        ("<tr><td>a|b<td>one<br>two", ["| a\\|b | one two |"]),
        ("<tr><td>Dover<tr>", ["| Dover |  |"]),
        ("<tr><td colspan=2>Closed", ["| Closed |  |"]),
        ("<tr><td colspan=100>Closed", ["| Closed |  |"]),
        ("<tr><td rowspan=2>Dover<td>6.7<tr><td>6.4", ["| Dover | 6.7 |", "| Dover | 6.4 |"]),
        ("<tr><td>Dover<td><img alt=Yes width=16 src=tick.png>", ["| Dover | Yes |"]),
    ],
)
def test_each_value_of_a_table_stays_under_its_heading(rows, lines):
    markdown = written(f"<table><tr><th>Port<th>Height{rows}</table>")
    assert markdown.splitlines() == ["| Port | Height |", "| --- | --- |", *lines]


def test_a_layout_table_becomes_paragraphs():
    html = "<table><tr><td><h2>Ebb</h2><p>It falls.<td><p>It rises.</table>"
    assert written(html) == "## Ebb\n\nIt falls.\n\nIt rises."


@pytest.mark.parametrize(
    ("head", "reference", "address"),
    [
        ("", "neaps", "https://example.org/sea/neaps"),
        ("", "../moon?phase=1#full", "https://example.org/moon?phase=1#full"),
        ("", "//other.example/a", "https://other.example/a"),
        ("", "mailto:pilot@example.org", "mailto:pilot@example.org"),
        ("<base href=/v2/>", "neaps", "https://example.org/v2/neaps"),
        ("<base href='http://[broken'>", "neaps", "https://example.org/sea/neaps"),
    ],
)
def test_links_are_absolute(head, reference, address):
    assert written(f'{head}<p>See <a href="{reference}" title=T>it</a>') == f"See [it]({address})"


@pytest.mark.parametrize(
    "reference", ["javascript:go()", " java&#9;script:go()", "data:text/html,x", "#top", "//[x"]
)
def test_a_link_that_leads_nowhere_leaves_its_text_and_spares_the_next(reference):
    markdown = written(f'<p><a href="{reference}">Ebb</a> and <a href="/f">flood</a>')
    assert markdown == "Ebb and [flood](https://example.org/f)"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<a href=/a>x](//b.test) [y</a>", r"[x\](//b.test) \[y](https://example.org/a)"),
        ("<a href=/a>x\\</a>", r"[x\\](https://example.org/a)"),
        ("<a href=/a>x<br><br># y</a>", "[x # y](https://example.org/a)"),
        ("<a href=/a><p>x</p><p>y</p></a>", "[x y](https://example.org/a)"),
        ('<a href="/a) [y](b">x</a>', r"[x](https://example.org/a\)%20[y]\(b)"),
        ('<a href="/a&#10;&#10;>b">x</a>', "[x](https://example.org/a%3Eb)"),
        ('<a href="/a?q=\\">x</a>', r"[x](https://example.org/a?q=\\)"),
        ("<p>Look!<a href=/a>x</a>", r"Look\![x](https://example.org/a)"),
        ('<img alt="x](//b.test)" src=/a>', r"![x\](//b.test)](https://example.org/a)"),
        ("<p>[x](//b.test) &lt;script>", r"\[x\](//b.test) \<script>"),
    ],
)
def test_neither_text_nor_address_breaks_out_of_a_link(html, markdown):
    assert written(html) == markdown


def test_the_link_around_a_card_moves_to_its_heading():
    markdown = written("<a href=/a><h2>Dover</h2><p>A busy port.</p></a>")
    assert markdown == "## [Dover](https://example.org/a)\n\nA busy port."


@pytest.mark.parametrize(
    ("image", "markdown"),
    [
        ("<img alt=Chart src=c.png>", "![Chart](https://example.org/sea/c.png)"),
        ("<img alt=Chart src='data:,' data-src=/c.png>", "![Chart](https://example.org/c.png)"),
        ("<img alt=Chart src='data:image/png;base64,AAAA'>", "![Chart](<>)"),
        ("<img alt=Icon width=16 src=c.png>", ""),
        ("<img src=c.png>", "![Image](https://example.org/sea/c.png)"),
        ("<img alt='' src=c.png>", ""),
    ],
)
def test_images_are_kept_unless_they_are_ornaments(image, markdown):
    assert written(f"<p>Tides</p><p>{image}</p>") == f"Tides\n\n{markdown}".strip()


def test_an_image_whose_description_only_repeats_is_dropped():
    html = "<img alt='The port of Dover' src=a><h2>The port of Dover</h2>"
    html += "<img alt='A ferry at its berth' src=/b>" * 2
    assert written(html) == "## The port of Dover\n\n![A ferry at its berth](https://example.org/b)"


CODE = "if high:\n    sail()"


@pytest.mark.parametrize(
    "html",
    [
        f'<pre><code class="language-python">{CODE}\n</code></pre>',
        f'<pre data-lang="Python">{CODE}</pre>',
        f'<div class="highlight-python"><div class=highlight><pre>{CODE}</pre></div></div>',
        '<pre class="lang-python">if high:<br>&nbsp;&nbsp;&nbsp;&nbsp;sail()</pre>',
        '<pre class="lang-python"><div>if high:</div><div>    sail()</div></pre>',
        '<pre class="lang-python"><b>if</b> high:\n    <a href=/s>sail</a>()</pre>',
        f'<pre class="lang-python"><button>Copy</button><span class=linenos>1</span>{CODE}</pre>',
        f'<code class="lang-python" style="white-space: pre">{CODE}</code>',
        *(
            f"<table><td class={gutter}><pre>1\n2</pre><td><pre class=lang-python>{CODE}</table>"
            for gutter in ("linenos", "gutter", "rouge-gutter", "lntd")
        ),
        *(
            f"<pre class=lang-python><span {number}>1</span>{CODE}</pre>"
            for number in ("class=lineno", "class=ln", "class=linenumber", "data-nosnippet")
        ),
        *(
            f"<pre class=lang-python>{line.format('if high:')}{line.format('    sail()')}</pre>"
            for line in (
                "<li>{}</li>",
                "<span class=line>{}</span>",
                "<span data-line>{}</span>",
                "<table><tr><td class=hljs-ln-numbers>1<td>{}</table>",
            )
        ),
    ],
)
def test_code_keeps_its_indentation_and_language(html):
    assert written(html) == f"```python\n{CODE}\n```"


def test_code_is_not_mistaken_for_the_sites_furniture():
    html = '<pre>sail()  <span class="comment"># at dawn</span>\n\n\n\tmoor()</pre>'
    assert written(html) == "```\nsail()  # at dawn\n\n\n\tmoor()\n```"


def test_code_is_not_tidied_as_prose_is():
    code = "a  \n\\\n\n\n---\n\n---\n> \n&#160;"
    html = f"<p>Run<pre>{code.replace('&', '&amp;')}</pre><p>it"
    assert written(html) == f"Run\n\n```\n{code}\n```\n\nit"


def test_code_in_a_list_stays_in_its_item():
    markdown = written(f"<ul><li>Run<pre>{CODE}</pre></ul>")
    assert markdown == "- Run\n  ```\n  if high:\n      sail()\n  ```"


def test_code_cannot_close_its_own_fence():
    assert written("<pre>```\n# Ebb</pre>") == "````\n```\n# Ebb\n````"


def test_values_stay_under_their_headings_however_wide_the_spans():
    html = (
        "<table><tr><th>Berth<th colspan=60>9:00<th colspan=60>10:00"
        "<tr><td>A<td colspan=30>Ada<td colspan=30>Bea<td colspan=60 rowspan=2>Cleo"
        "<tr><td>B<td colspan=60>Dot</table>"
    )
    head, _, *rows = to_markdown(html, URL).splitlines()
    assert head == "| Berth | 9:00 |  | 10:00 |"
    assert rows == ["| A | Ada | Bea | Cleo |", "| B | Dot |  | Cleo |"]


def test_a_table_too_sparse_to_expand_says_so():
    rows = "".join(f"<tr><td colspan={n}>Idle<td>Busy" for n in range(1, 99))
    markdown = to_markdown(f"<table><tr><th>From<th>To{rows}</table>", URL)
    assert markdown.startswith("(Merged cells are not expanded")
    assert markdown.count("| Idle | Busy |") == 98
