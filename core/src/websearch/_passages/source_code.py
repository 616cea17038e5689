"""Reading a source file as its definitions, in any language whose bodies are indented.

Indentation is trusted over braces: matching those takes a lexer for each language, and one
mistake there spoils the rest of the file.
"""

import re
from collections.abc import Iterator

from attrs import define

from websearch._passages.blocks import MAX_BLOCKS, Block
from websearch._passages.stopping import stop_if_abandoned

_MAX_DEPTH = 8
_MAX_SIGNATURE_CHARS = 2000
_COMMENT = "\0"
# `#run() {` is no comment, but a private method in JavaScript. `'a` after `&` or `<` is Rust.
_STRING_OR_COMMENT = re.compile(
    r"""(?P<comment>(?://|\#(?!\w++[ ]?\([^\n]*\{\r?\n)|(?<!\S)--[ ])[^\n]*+
        | (?<!\S)/\*.*?(?:\*/|\Z))
      | (?P<quotes>\"{3}|'{3}|(?<![$?\\])`)(?:\\.|.)*?(?:(?P=quotes)|\Z)
      | "(?:\\.|[^"\\\n])*+"?
      | (?<![&<])'(?:\\.|[^'\\\n])*+'?""",
    re.VERBOSE | re.DOTALL,
)
_LINE = re.compile(r"^([ \t]*+)[^\n]*+", re.MULTILINE)

_MODIFIERS = r"""(?:(?:abstract|async|case|const|data|declare|default|export|extern(?:[ ]"++)?|final
    |inline|internal|local|open|override|partial|private|protected|pub(?:\(\w+\))?|public|readonly
    |sealed|static|suspend|typedef|unsafe|mutating|@\w+)[ ]++){0,6}+"""
_NAME = r"""(?P<name>[#~]?(?!\d)[\w$]++(?:(?:\.|::?)~?[\w$]++)*+
    (?:(?<=operator)[^\w\s(]{1,3}|[?!])?)"""
_GENERICS = r"(?:<[^()\n]{0,200}>)?"
_PARENTHESES = r"\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\)"
# `def run`, `pub fn run`, `func (s *Server) Run`
_FUNCTION = re.compile(
    rf"""{_MODIFIERS}(?P<keyword>def|defp|defmacro|fn|fun|func|function|proc|sub)\b[ ]?\*?
    {_GENERICS}[ ]*+(?:\([^()\n]*+\)[ ](?=\w++[(\[]))?{_NAME}""",
    re.VERBOSE,
)
# `const run = (a) => {`, `exports.run = function (a) {`
_ASSIGNED = re.compile(
    rf"""{_MODIFIERS}(?:(?:let|var)[ ])?{_NAME}(?:(?::[^=\n]{{1,200}}+)?[ ]?=|:|[ ]<-)[ ]?
    (?:async[ ])?(?:function\b|{_GENERICS}(?:{_PARENTHESES}(?::[^=\n]*+)?|\w++)[ ]?=>)""",
    re.VERBOSE,
)
# `static int run(void) {`. Only the brace tells it from a call.
_BRACED = re.compile(
    rf"""(?!(?:catch|do|else|for|foreach|if|lock|new|return|switch|synchronized(?=[ ]?\()|using
        |when|while|with|func|function)\b)
    (?:[\w$<>\[\],.?:*&@ ]{{0,200}}?[ *&])??{_NAME}{_GENERICS}\s*+{_PARENTHESES}
    (?![.(,])[^;{{}}=\n]*+(?:\s++(?::|throws[ ]|where[ ])[^;{{}}]*+)?[\s\0]*+\{{""",
    re.VERBOSE,
)
# `class Popen`, `impl<T> Display for Stack<T>`
_TYPE = re.compile(
    rf"""{_MODIFIERS}(?P<keyword>(?:enum[ ])?class|defmodule|enum|extension|impl|interface|message
        |mod|module|namespace|object|protocol|record|service|struct|trait|type|union)
    {_GENERICS}[ ]++(?:[\w:]++{_GENERICS}[ ]for[ ])?{_NAME}(?![ ]*+\*|[ ]++\w++[ ]?[=,)\[(])""",
    re.VERBOSE,
)
# These may stand as far left as a definition's first line, and do not end it.
_INSIDE = re.compile(
    r"[)\]>{]|\}.*[{(:]$|(?:where|rescue|ensure)\b"
    r"|(?!(?:try|else|except|finally):)\w++(?: slots)?:$"
)
_CLOSING = re.compile(r"\}|end\b(?! ?[=.(,:\[])")
# A decorator, an attribute, or a type on a line of its own.
_PREAMBLE = re.compile(r"[@\[]|template\b|(?!end$|pass$)\w[\w *]*+$")


@define(eq=False)
class _Definition:
    heading: Block
    indent: int
    is_function: bool


def source_blocks(text: str) -> list[Block]:
    """The text between each start or end of a definition and the next, under those around it."""
    blocks, position = [], 0
    headings: tuple[Block, ...] = ()
    for boundary, following in (*_boundaries(_masked(text)), (len(text), ())):
        boundary = max(boundary, position)
        piece = text[position:boundary]
        if piece.strip():
            start = position + piece.rfind("\n", 0, len(piece) - len(piece.lstrip())) + 1
            blocks.append(Block("code", start, position + len(piece.rstrip()), headings=headings))
        position, headings = boundary, following
    return blocks


def _masked(text: str) -> str:
    """Of the same length, with each string and comment as a run of one character."""
    return _STRING_OR_COMMENT.sub(
        lambda found: (_COMMENT if found["comment"] else '"') * len(found[0]), text
    )


def _boundaries(masked: str) -> Iterator[tuple[int, tuple[Block, ...]]]:
    """Each offset at which the open definitions change, and their headings from there on."""
    stack: list[_Definition] = []
    count = previous_end = 0

    def headings() -> tuple[Block, ...]:
        return tuple(each.heading for each in stack)

    for line, code, start in _lines(masked):
        indent = len(line[1].expandtabs())
        while stack and indent <= stack[-1].indent and not _INSIDE.match(code):
            is_closed = stack.pop().indent == indent and _CLOSING.match(code)
            yield line.end() if is_closed else previous_end, headings()
        has_room = len(stack) < _MAX_DEPTH and count < MAX_BLOCKS
        if has_room and (found := _signature(line, code, bool(stack) and stack[-1].is_function)):
            keyword, name = found.groupdict().get("keyword"), found["name"]
            # Ruby's `class Tank` looks like a type on a line of its own.
            start = max(start, stack[-1].heading.end + 1) if stack else start
            heading = Block("heading", start, line.end(), level=len(stack) + 1)
            heading.name = f"{keyword} {name}" if keyword else f"{name}()"
            stack.append(_Definition(heading, indent, found.re is not _TYPE))
            count += 1
            stop_if_abandoned()
            yield start, headings()
        previous_end = line.end()
    if stack:
        yield previous_end, ()


def _lines(masked: str) -> Iterator[tuple[re.Match[str], str, int]]:
    """Each line of code, its text, and where the comments and decorators right above it begin."""
    start, depth = None, 0
    for line in _LINE.finditer(masked):
        if not (code := line[0].strip()):
            start, depth = None, 0
            continue
        start = line.start() if start is None else start
        if code := code.strip(_COMMENT + " \t"):
            yield line, code, start
            if depth or _PREAMBLE.match(code):
                depth = max(depth + code.count("(") - code.count(")"), 0)
            else:
                start = None


def _signature(line: re.Match[str], code: str, in_function: bool) -> re.Match[str] | None:
    """In a function's body, calls and variables look too much like the forms without a keyword."""
    if code.endswith(";") and "{" not in code:
        return None
    patterns = (_FUNCTION,) if in_function else (_FUNCTION, _TYPE, _ASSIGNED, _BRACED)
    start = line.end(1)
    matches = (each.match(line.string, start, start + _MAX_SIGNATURE_CHARS) for each in patterns)
    return next(filter(None, matches), None)
