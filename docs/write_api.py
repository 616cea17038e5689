"""Writes api.md from the docstrings. It parses the source, so every Python gives the same text.

A field or a constant is described by the comment above it or beside it.
"""

import ast
import copy
import functools
import itertools
import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs" / "api.md"
INTRODUCTION = """# Python API

This page lists every public name. For examples, see [Searching and reading](calls.md) and
[Writing a provider](providers.md).

Optional arguments are shown without their types. Any other name without a type is a `str`.
A class with fields is a frozen attrs class, whose optional fields default to an empty value unless
another is shown.

<!-- Written from the docstrings by `nox -s api`. Edit those, not this page. -->"""
MODULES = (
    "websearch",
    "websearch.tools",
    "websearch.text",
    "websearch.serving",
    "websearch.testing",
    "websearch_crawl",
)
# Each is shown without the members that it shares with its twin.
TWINS = {"Client": "AsyncClient", "BlockingTools": "Tools", "SearchConformance": "FetchConformance"}
# Their constructors are their twins', or are not for users.
NOT_MADE = (*TWINS, "Run", "Tally")
FIRST = ("AsyncClient", "Client", "Tools")
# Plugins never import these, but they rely on them.
CONTRACTS = (
    ("websearch._protocols", "CommonAttributes"),
    ("websearch._protocols", "ProviderAttributes"),
    ("websearch._protocols", "MiddlewareAttributes"),
    ("websearch._context.tally", "Tally"),
)
EMPTY = (None, "", "None", "False", "0", "0.0", "()", "{}", '""', 'b""')
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Definition(NamedTuple):
    module: str
    node: ast.stmt


@functools.cache
def source(module):
    path = module.replace(".", "/")
    for folder in (ROOT / "core" / "src", *ROOT.glob("plugins/*/src")):
        for file in (folder / f"{path}.py", folder / path / "__init__.py"):
            if file.exists():
                return file.read_text(encoding="utf-8")
    return ""


@functools.cache
def tree(module):
    return ast.parse(source(module))


def name_of(node):
    match node:
        case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
            return name
    return getattr(node, "name", "")


def find(module, name):
    """Where a name is defined, following imports. None for one from outside the project."""
    for node in tree(module).body:
        if name_of(node) == name:
            return Definition(module, node)
        if isinstance(node, ast.ImportFrom) and name in (each.name for each in node.names):
            return find(node.module, name)
    return None


def exports(module):
    return ast.literal_eval(find(module, "__all__").node.value)


class Expand(ast.NodeTransformer):
    """Replaces our private constants and type aliases with their values."""

    def __init__(self, module):
        self.module = module

    def visit_Name(self, node):
        found = find(self.module, node.id)
        value = getattr(found.node, "value", None) if found else None
        if value is None or isinstance(value, ast.Call) or node.id in exports("websearch"):
            return node
        return ast.Name(expression(found.module, value))


def expression(module, node):
    return ast.unparse(Expand(module).visit(copy.deepcopy(node)))


def annotation(module, node):
    """A type in short: without quotes, and with a `Literal` as its values."""
    text = re.sub(r"Literal\[(.*?)\]", choices, expression(module, node))
    text = re.sub(r"ClassVar\[(.*)\]", r"\1", text)
    return text.replace("'", "").replace(" | ", "|").replace("Context[Any]", "Context")


def choices(literal):
    return literal[1].replace("'", '"').replace(", ", "|")


def typed(module, name, node):
    return f"{name}: {annotation(module, node)}".removesuffix(": str")


def signature(module, function, name):
    def parameter(argument, default=None):
        if default:
            return f"{argument.arg}={expression(module, default)}".replace("'", '"')
        return typed(module, argument.arg, argument.annotation)

    given = function.args
    plain = [each for each in given.posonlyargs + given.args if each.annotation]
    defaults = [None] * (len(plain) - len(given.defaults)) + given.defaults
    parts = [*map(parameter, plain, defaults)]
    if given.vararg or given.kwonlyargs:
        parts.append(f"*{parameter(given.vararg)}" if given.vararg else "*")
    parts += map(parameter, given.kwonlyargs, given.kw_defaults)
    if given.kwarg:
        parts.append(f"**{given.kwarg.arg}")

    call, result = f"{name}({', '.join(parts)})", annotation(module, function.returns)
    decorators = " ".join(map(ast.unparse, function.decorator_list))
    if "property" in decorators:
        return f"{name}: {result}"
    if "contextmanager" in decorators or result.endswith("ContextManager[None]"):
        return f"async with {call}" if "Async" in result else f"with {call}"
    prefix = "async " if isinstance(function, ast.AsyncFunctionDef) else ""
    return prefix + (call if result == "None" else f"{call} -> {result}")


def default_of(module, node):
    """Of a field, as source text. None if it has no default, and "" if a factory makes it."""
    value = node.value
    if isinstance(value, ast.Call) and ast.unparse(value.func) == "field":
        options = {each.arg: each.value for each in value.keywords}
        if "factory" in options:
            return ""
        value = options.get("default")
    return value and expression(module, value).replace("'", '"')


def field(module, node):
    text = typed(module, name_of(node), node.annotation)
    default = default_of(module, node)
    return text if default in EMPTY else f"{text} = {default}"


def description(module, node):
    if isinstance(node, (ast.ClassDef, *FUNCTIONS)):
        return ast.get_docstring(node) or ""
    *before, line = source(module).splitlines()[: node.lineno]
    if "  # " in line:
        comment = line.partition("  # ")[2]
        return f"{comment[0].upper()}{comment[1:]}."
    above = map(str.strip, reversed(before))
    comment = [line[2:] for line in itertools.takewhile(lambda line: line[:2] == "# ", above)]
    return " ".join(reversed(comment))


def wrapped(text, first="", rest=""):
    """Each paragraph, and each item of a list, filled anew."""
    options = {"width": 110, "break_long_words": False, "break_on_hyphens": False}
    parts = []
    for part in re.split(r"(\n\n|\n(?=- ))", text):
        if part.strip():
            indents = {
                "initial_indent": rest if parts else first,
                "subsequent_indent": rest + "  " * part.startswith("- "),
            }
            part = textwrap.fill(" ".join(part.split()), **indents, **options)
        parts.append(part)
    return "".join(parts)


def entry(module, node):
    name, text = name_of(node), description(module, node)
    if isinstance(node, FUNCTIONS):
        name = signature(module, node, name)
    elif isinstance(node, ast.AnnAssign):
        name = field(module, node)
    return wrapped(f"`{name}`: {text}" if text else f"`{name}`", "- ", "  ")


def members(module, cls):
    """By name, its own first, and then those of the base classes that have no section."""
    found = {}
    for node in cls.body:
        is_static = isinstance(node, ast.Assign) and "staticmethod" in ast.unparse(node)
        found[name_of(node)] = (
            find(module, name_of(node)) if is_static else Definition(module, node)
        )
    for name in map(ast.unparse, cls.bases):
        base = find(module, name)
        if base and name not in exports("websearch") and (base.module, name) not in CONTRACTS:
            found |= {key: each for key, each in members(*base).items() if key not in found}
    return found


def class_section(package, module, cls):
    own = members(module, cls)
    shared = members(*find(package, TWINS[cls.name])) if cls.name in TWINS else {}
    shown = [
        each
        for name, each in own.items()
        if name and not name.startswith(("_", "test_")) and name not in shared
    ]
    # What has a description gets an entry of its own. The other fields share a paragraph.
    lists = {"Fields": [], "Optional": [], "Members": []}
    entries = []
    for each in shown:
        if isinstance(each.node, ast.Assign):
            lists["Members"].append(f"`{name_of(each.node)}`")
        elif isinstance(each.node, FUNCTIONS) or description(*each):
            entries.append(entry(*each))
        else:
            title = "Fields" if default_of(*each) is None else "Optional"
            lists[title].append(f"`{field(*each)}`")

    yield f"### {cls.name}"
    if (made := own.get("__init__") or own.get("__new__")) and cls.name not in NOT_MADE:
        yield wrapped(f"`{signature(*made, cls.name).removesuffix(' -> Self')}`")
    is_protocol = "Protocol" in map(ast.unparse, cls.bases)
    yield wrapped(description(module, cls) or "A protocol." * is_protocol)
    yield wrapped(" ".join(f"{name}: {', '.join(each)}." for name, each in lists.items() if each))
    yield "\n".join(entries)


def module_section(package):
    names = sorted(exports(package), key=lambda name: (name not in FIRST, name))
    found = [find(package, name) for name in names]
    yield f"## {package}"
    yield wrapped(ast.get_docstring(tree(package)))
    classes = [each for each in found if isinstance(each.node, ast.ClassDef)]
    for each in classes:
        yield from class_section(package, *each)
    if others := [entry(*each) for each in found if each not in classes]:
        yield f"### Functions of {package}"
        yield "\n".join(others)


def plugin_section():
    module = "websearch._hookspecs"
    yield "## What plugins declare"
    yield "### Hooks"
    yield wrapped(ast.get_docstring(tree(module)))
    yield "\n".join(
        entry(module, node) for node in tree(module).body if isinstance(node, FUNCTIONS)
    )
    for module, name in CONTRACTS:
        yield from class_section(module, *find(module, name))


def page():
    sections = [*map(module_section, MODULES), plugin_section()]
    return "\n\n".join(filter(None, itertools.chain([INTRODUCTION], *sections))) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
