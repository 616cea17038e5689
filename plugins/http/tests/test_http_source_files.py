"""Lines of a text file, and the definitions of source code."""

import inspect
import subprocess
from pathlib import Path

import pytest
from fake_plugins import raises
from hypothesis import given, settings
from hypothesis import strategies as st

from websearch.testing import Reply

URL = "https://example.org/"
NUMBERED = "".join(f"Reading {n}\n" for n in range(1, 101))
# In each, `drain` runs from the line with FIRST to the line with LAST.
SOURCES = {
    "py": '''
class Tank:
    level = 0

    # FIRST
    @retry(
        times=3,
    )
    async def drain(
        self, litres={},
    ) -> None:
        sql = """
def not_a_function():
"""
# a remark at the margin
        return sql  # LAST
try:
    import valves
except ImportError:
    pass
''',
    "js": """
class Tank {
  fill() { return 1 }

  /** FIRST
   *
   */
  async #drain ({
    litres,
  }) {
    if (litres) {
      log(`
function notAFunction() {`)
    }
  } // LAST
}
""",
    "ts": """
type Litres = number;

export const drain = async (litres: Litres): Promise<void> => { // FIRST
  await open(litres, () => {
  });
}; // LAST
drain(3);
""",
    "go": """
type Tank struct {
\tlevel int
}

// FIRST
func (t *Tank) drain(litres int) (int, error) {
again:
\tfor {
\t\tbreak again
\t}
} // LAST
var x = 1
""",
    "rs": """
impl<'a> Vessel for Tank<'a> {
    #[inline] // FIRST
    pub(crate) fn drain<T>(&'a self, to: T) -> &'a str
    where
        T: Write,
    {
        "}"
    } // LAST
}
""",
    "c": """
struct tank *drain(int litres);

static struct tank * /* FIRST */
drain(int litres,
      struct tank *from)
{
#ifdef SLOW
\twait('{');
#endif
out:
\treturn from;
} /* LAST */
int level;
""",
    "java": """
public class Tank {
    @Override // FIRST
    public static <T> List<T> drain(int litres)
            throws IOException {
        synchronized (this) {
        }
    } // LAST
    int level;
}
""",
    "rb": """
module Tank
  def self.drain(litres) # FIRST
    open litres
  rescue IOError
    retry
  end # LAST
  LEVEL = 1
end
""",
    "sh": """
drain() { # FIRST
  rm -f tanks/* "$#"
} # LAST
drain now
""",
}


@pytest.mark.parametrize(
    ("fragment", "first", "last"),
    [
        ("L10-L12", 10, 12),
        ("L7", 7, 7),
        ("L12-10", 10, 12),
        ("L10C3-L11C5", 10, 11),
        ("L99-", 99, 100),
        ("L99-L500", 99, 100),
    ],
)
def test_a_fragment_gives_those_lines(read, fragment, first, last):
    page = read(NUMBERED.encode(), f"#{fragment}", whole=True)
    assert page.content == "".join(f"Reading {n}\n" for n in range(first, last + 1))
    assert (page.truncated, page.next_offset) == (False, None)
    assert "of a file of 100 lines" in page.warnings[0]


def test_a_line_past_the_end_is_an_error(read):
    with raises("WEB_INVALID_REQUEST", "the file has 100"):
        read(NUMBERED.encode(), "#L101")


def test_lines_are_searched_paged_and_cited_by_their_numbers_in_the_file(read, convert):
    code = "".join(f"def step_{n}():\n    return {n}\n" for n in range(50))
    page = convert(code, "a.py#L21-L40", find="return 15")
    assert [passage.url for passage in page.passages] == [f"{URL}a.py#L31-L32"]
    assert convert(code, "a.py#L21-L40", find="return 25").matches == 0
    first = read(NUMBERED.encode(), "#L10-L12", max_chars=15)
    rest = read(NUMBERED.encode(), "#L10-L12", offset=first.next_offset)
    assert first.content + rest.content == "Reading 10\nReading 11\nReading 12\n"


def test_markdown_has_lines_and_a_web_page_has_none(convert):
    assert convert("# Tides\r\n\r\nTwice a day.\r\n", "a.md#L3").content == "Twice a day.\r\n"
    page = convert("<p>One</p>\n<p>Two</p>", "a.html#L2")
    assert page.content == "One\n\nTwo"
    assert "Only a text file has lines" in page.warnings[0]


def test_plain_text_is_cited_by_its_lines(convert):
    text = "The quay is long.\n\n" * 300 + "Diesel is sold\nat noon.\n"
    (passage,) = convert(text, "a.txt", find="diesel").passages
    assert passage.url == f"{URL}a.txt#L601-L602"


def test_source_that_a_server_takes_for_a_video_is_read(fetch, server):
    reply = Reply(body="let level = 1;", headers={"Content-Type": "video/mp2t"})
    assert fetch(reply, url=f"{server.url}/tank.ts").content == "let level = 1;"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("ending", SOURCES)
def test_a_definition_comes_whole_and_is_cited_by_its_lines(convert, ending, line_end):
    lines = ("level = 1;\n" * 200 + SOURCES[ending] + "\nlevel = 2;" * 200).split("\n")
    first, last = (
        next(n for n, each in enumerate(lines, 1) if mark in each) for mark in ("FIRST", "LAST")
    )
    text, url = line_end.join(lines), f"{URL}tank.{ending}#L{first}-L{last}"
    whole = line_end.join(lines[first - 1 : last])
    outline = convert(text, f"tank.{ending}", outline=True).outline
    assert [each.url for each in outline if "drain" in each.text] == [url]
    assert not any("not" in each.text for each in outline)
    page = convert(text, f"tank.{ending}", focus="drain(", max_chars=len(whole) + 80)
    assert any(whole in passage.text for passage in page.passages)
    assert convert(text, url.removeprefix(URL)).content.rstrip() == whole


@pytest.mark.parametrize(
    ("question", "function"),
    [("def run(", subprocess.run), ("Popen.wait", subprocess.Popen.wait)],
)
def test_the_definition_that_a_focus_names_is_the_best_passage(convert, question, function):
    lines, first = inspect.getsourcelines(function)
    text = Path(subprocess.__file__).read_text(encoding="utf-8")
    page = convert(text, "subprocess.py", focus=question, max_chars=4000)
    best = max(page.passages, key=lambda passage: passage.score)
    assert best.text == "".join(lines).rstrip()
    assert best.url == f"{URL}subprocess.py#L{first}-L{first + len(lines) - 1}"


def test_a_fragment_may_name_a_definition(convert):
    text = "level = 1\n" * 500 + "def drain():\n    pass\nlevel = 2\n"
    assert convert(text, "a.py#drain", whole=False).content == "def drain():\n    pass\n"


def test_a_definition_that_does_not_fit_is_given_from_its_top(convert):
    text = "def drain(litres):\n" + "".join(f"    step({n})\n" for n in range(500))
    (passage,) = convert(text, "a.py", focus="def drain(", max_chars=1000).passages
    assert text.startswith(passage.text)
    assert len(passage.text) > 600
    assert passage.url.endswith(f"#L1-L{len(passage.text.splitlines())}")


@settings(max_examples=60)
@given(st.lists(st.sampled_from("\n".join(SOURCES.values()).split("\n")), max_size=30))
def test_no_line_is_lost_or_miscounted_however_broken_the_code(convert, lines):
    page = convert("\n".join(lines), "a.py", focus="drain")
    for passage in page.passages:
        first, _, last = passage.url.partition("#L")[2].partition("-L")
        assert "\n".join(lines[int(first) - 1 : int(last or first)]).strip() == passage.text.strip()
    assert "".join(each.text + "\n" for each in page.passages).split() == page.content.split()
