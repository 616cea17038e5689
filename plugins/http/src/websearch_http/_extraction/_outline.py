"""The page as a tree of boxes that know how much text they hold."""

from collections.abc import Iterator

from turbohtml import Element, Node, Text


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_INLINE = words(
    """a abbr b bdi bdo big br cite code data del dfn em font i img ins kbd label mark nobr picture
    q rb rt ruby s samp small source span strike strong sub sup time tt u var wbr"""
)
# So much of each block's text could be a mere label, and does not count as prose.
_LABEL_SIZE = 50
# These are short by nature, so they are counted together, by their list or table.
_ITEMS = frozenset({"li", "dt", "dd", "td", "th", "tr", "tbody"})


class Box:
    """An element, and the size of its text when last measured.

    `text` is all of it, `linked` the part in links, and `prose` the running text outside links.
    Sizes are in UTF-8 bytes, which weigh dense scripts more fairly than characters do.
    """

    __slots__ = (
        "block", "children", "dropped", "element", "in_link", "linked", "own", "parent", "prose",
        "tag", "text",
    )  # fmt: skip

    def __init__(self, element: Element, parent: "Box | None" = None) -> None:
        self.element = element
        self.tag = tag = element.tag
        self.parent = parent
        self.children: list[Box] = []
        self.own = self.text = self.linked = self.prose = 0
        self.dropped = False
        # The block that an inline element is part of.
        self.block: Box | None = (parent.block or parent) if parent and tag in _INLINE else None
        self.in_link: bool = (parent is not None and parent.in_link) or (
            tag == "a" and "href" in element.attrs
        )

    @property
    def weight(self) -> float:
        """How much there is to read. Labels and links count a little, for pages without prose."""
        return self.prose + self.text / 10

    def walk(self) -> Iterator["Box"]:
        """The boxes with text below this one, in page order. One may be dropped on its turn."""
        stack = self.children[::-1]
        while stack:
            box = stack.pop()
            if box.text:
                yield box
                if box.text and box.children:
                    stack += box.children[::-1]

    def lineage(self) -> Iterator["Box"]:
        """This box and its ancestors."""
        box: Box | None = self
        while box:
            yield box
            box = box.parent

    def drop(self) -> None:
        """Take the element out of the page. Its ancestors' sizes hold until the next measuring."""
        self.dropped = True
        self.text = self.linked = self.prose = 0
        self.element.extract()

    def measure(self) -> list["Box"]:
        """Set all sizes in one pass, and return the remaining boxes in page order."""
        boxes = [self]
        stack = self.children[::-1]
        self.text = self.linked = self.prose = 0
        while stack:
            box = stack.pop()
            if not box.dropped:
                box.text = box.linked = box.prose = 0
                boxes.append(box)
                if box.children:
                    stack += box.children[::-1]
        unlinked: dict[Box, int] = {}
        for box in reversed(boxes):
            if own := box.own:
                box.text += own
                if box.in_link:
                    box.linked += own
                else:
                    block = box.block or box
                    unlinked[block] = unlinked.get(block, 0) + own
            if box.text:
                size = unlinked.pop(box, 0)
                if size > _LABEL_SIZE:
                    box.prose += size - _LABEL_SIZE
                if box is not self and (parent := box.parent):
                    if size and box.tag in _ITEMS:
                        unlinked[parent] = unlinked.get(parent, 0) + min(size, _LABEL_SIZE)
                    parent.text += box.text
                    parent.linked += box.linked
                    parent.prose += box.prose
        return boxes


def outline(body: Element) -> dict[Node | None, Box]:
    """The box of each element, not yet measured."""
    boxes: dict[Node | None, Box] = {body: Box(body)}
    for node in body.descendants:
        if type(node) is Text:
            if words := node.data.strip():
                size = len(words) if words.isascii() else len(words.encode(errors="replace"))
                boxes[node.parent].own += size
        elif type(node) is Element:
            parent = boxes[node.parent]
            boxes[node] = box = Box(node, parent)
            parent.children.append(box)
    return boxes


def measured(body: Element) -> Box:
    return outline(body)[body].measure()[0]
