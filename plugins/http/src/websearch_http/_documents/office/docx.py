"""Word's DOCX. What anydoc would drop is first written into the text."""

from collections.abc import Iterator

from lxml import etree

from ..output import send
from . import marks
from .package import Element, Package, attribute, text_of
from .tree import Writer, read_tree

_OFF = ("0", "false", "off")
_MAX_STYLE_DEPTH = 20
_MAX_SUBJECT_CHARS = 80

# A run's properties that matter here, by the name of their element.
_Look = dict[str, str]


def read_docx(package: Package) -> Iterator[str]:
    main = package.main_part()
    styles = _Styles(package.xml(package.first_related(main, "styles")))
    ticks = _ticks(package.xml(package.first_related(main, "numbering")))
    others = package.related(main, "footnotes", "endnotes", "comments", "header", "footer")
    for name in dict.fromkeys([main, *others.values()]):
        _write_as_text(package.xml(name))
        for paragraph in _all(package.xml(name), "p"):
            _spell_out(paragraph, styles, ticks)
    comments = package.xml(package.first_related(main, "comments"))
    for name in (main, *package.related(main, "footnotes", "endnotes").values()):
        _insert_comments(package.xml(name), comments)
    if any(text_of(change) or len(change) for change in _all(package.xml(main), "ins", "del")):
        send(note="changes")
    headers = marks.margins("Page header", _margin_texts(package, "header"))
    footers = marks.margins("Page footer", _margin_texts(package, "footer"))
    yield from headers
    yield from Writer(read_tree(package.close(), "docx")).write()
    yield from footers


def _all(root: Element, *names: str) -> list[Element]:
    """In Word's own namespace. Formulas and drawings have elements of the same names."""
    return list(root.iter(*(etree.QName(etree.QName(root).namespace, name).text for name in names)))


def _value(element: Element, path: str) -> str:
    return attribute(element.find("/".join(f"{{*}}{name}" for name in path.split("/"))), "val")


def _look(holder: Element) -> _Look:
    look = {}
    for each in holder.iterfind("{*}rPr/*"):
        name = etree.QName(each).localname
        if name in ("vertAlign", "vanish", "position", "rStyle"):
            look[name] = attribute(each, "val")
        elif name == "rFonts" and (font := attribute(each, "asciiTheme") or _font(each)):
            look[name] = font
    return look


def _font(fonts: Element | None) -> str:
    return attribute(fonts, "ascii") or attribute(fonts, "hAnsi")


class _Styles:
    def __init__(self, root: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in _all(root, "style")}
        self._looks: dict[str, _Look] = {}

    def chain(self, name: str) -> list[Element]:
        """The style, and those that it is based on."""
        chain: list[Element] = []
        while name and name in self._styles and len(chain) < _MAX_STYLE_DEPTH:
            chain.append(self._styles[name])
            name = _value(chain[-1], "basedOn")
        return chain

    def look(self, name: str) -> _Look:
        if name not in self._looks:
            looks = map(_look, reversed(self.chain(name)))
            self._looks[name] = {key: value for look in looks for key, value in look.items()}
        return self._looks[name]


def _write_as_text(root: Element) -> None:
    """Hyphens that do not break, words with a reading over them, and the answers in a form."""
    for element in _all(root, "noBreakHyphen", "ruby", "ffData", "instrText"):
        run = next(element.iterancestors("{*}r"), None)
        if run is None or not (text := _text_for(element)):
            continue
        if element.getparent() is run and not element.text:
            run.replace(element, _run(run, text)[0])
        else:  # a field shows nothing that stands between its start and its result
            starts = (
                each for each in (run, *run.itersiblings(preceding=True)) if _starts_field(each)
            )
            next(starts, run).addprevious(_run(run, text))


def _starts_field(run: Element) -> bool:
    return attribute(run.find("{*}fldChar"), "fldCharType") == "begin"


def _text_for(element: Element) -> str:
    match etree.QName(element).localname:
        case "noBreakHyphen":
            return "-"
        case "ruby":
            base, reading = (
                "".join(map(text_of, _all(element, part))) for part in ("rubyBase", "rt")
            )
            return f"{base}({reading})"
        case "instrText":
            return marks.field_symbol(element.text or "")
    if (box := element.find("{*}checkBox")) is not None:
        states = [*_all(box, "checked"), *_all(box, "default")]
        return "☒ " if states and attribute(states[0], "val") not in _OFF else "☐ "
    choices = {str(n): attribute(each, "val") for n, each in enumerate(_all(element, "listEntry"))}
    return choices.get(_value(element, "ddList/result") or "0", "")


def _spell_out(paragraph: Element, styles: _Styles, ticks: dict[tuple[str, str], str]) -> None:
    style = _value(paragraph, "pPr/pStyle")
    for run in _all(paragraph, "r"):
        if next(run.iterancestors("{*}p")) is not paragraph:  # it is in a text box
            continue
        own = _look(run)
        look = styles.look(style) | styles.look(own.get("rStyle", "")) | own
        for piece in run.iterchildren("{*}t", "{*}sym") if look else run.iterchildren("{*}sym"):
            _spell_out_piece(piece, look)
    holders = [paragraph, *styles.chain(style)] if ticks else []
    number = next(filter(None, (_value(each, "pPr/numPr/numId") for each in holders)), "")
    if sign := ticks.get((number, _value(paragraph, "pPr/numPr/ilvl") or "0")):
        paragraph.insert(len(paragraph.findall("{*}pPr")), _run(paragraph, sign))


def _spell_out_piece(piece: Element, look: _Look) -> None:
    text, font = piece.text or "", look.get("rFonts", "")
    if etree.QName(piece).localname == "sym":
        code = int(attribute(piece, "char") or "0", 16)
        text, font = marks.symbol(code), attribute(piece, "font")
        piece.tag = etree.QName(etree.QName(piece).namespace, "t").text
    position = look.get("position", "")
    moved = marks.shift(int(position) if position.removeprefix("-").isdecimal() else 0)
    shift = marks.BY_ALIGNMENT.get(look.get("vertAlign", ""), moved)
    piece.text = marks.Look(font, shift, is_hidden=look.get("vanish", "0") not in _OFF).spell(text)


def _run(paragraph: Element, text: str) -> Element:
    namespace = etree.QName(paragraph).namespace
    run = etree.Element(etree.QName(namespace, "r"))
    keep_spaces = {"{http://www.w3.org/XML/1998/namespace}space": "preserve"}
    etree.SubElement(run, etree.QName(namespace, "t"), keep_spaces).text = text
    return run


def _ticks(numbering: Element) -> dict[tuple[str, str], str]:
    """The bullets that are ticks or boxes, by list and level."""
    shared = {attribute(each, "abstractNumId"): each for each in _all(numbering, "abstractNum")}
    ticks = {}
    for own in _all(numbering, "num"):
        for definition in (shared.get(_value(own, "abstractNumId"), own), own):
            for level in _all(definition, "lvl"):
                font = _font(level.find("{*}rPr/{*}rFonts"))
                key = attribute(own, "numId"), attribute(level, "ilvl")
                ticks[key] = marks.tick(_value(level, "lvlText"), font)
    return {key: sign for key, sign in ticks.items() if sign}


def _insert_comments(root: Element, comments: Element) -> None:
    """At the end of the paragraph, so that its sentences stay whole."""
    by_id = {attribute(each, "id"): each for each in _all(comments, "comment")}
    subjects: dict[str, str] = {}
    open_ranges: set[str] = set()
    names = ("t", "commentRangeStart", "commentRangeEnd", "commentReference")
    for element in _all(root, *names) if by_id else ():
        name, key = etree.QName(element).localname, attribute(element, "id")
        if name == "t":
            for each in open_ranges:
                subjects[each] = subjects.get(each, "") + (element.text or "")
            open_ranges = {
                each for each in open_ranges if len(subjects[each]) <= _MAX_SUBJECT_CHARS
            }
        elif name == "commentRangeStart":
            open_ranges.add(key)
        elif name == "commentRangeEnd":
            open_ranges.discard(key)
        elif key in by_id and (paragraph := next(element.iterancestors("{*}p"), None)) is not None:
            subject = subjects.get(key, "").strip()
            subject = subject if len(subject) < _MAX_SUBJECT_CHARS else ""
            text = marks.comment(text_of(by_id[key]), attribute(by_id[key], "author"), subject)
            paragraph.append(_run(paragraph, text))


def _margin_texts(package: Package, kind: str) -> Iterator[str]:
    for name in package.related(package.main_part(), kind).values():
        root = package.xml(name)
        watermarks = [each.get("string", "") for each in root.iter("{*}textpath")]
        etree.strip_elements(root, "{*}Fallback")  # a second copy of each text box
        yield " ".join([*watermarks, text_of(root)])
