"""Reads vulkaninfo's text into a tree."""

import re
from dataclasses import dataclass, field


@dataclass
class Line:
    """`name = value`, `name:` with children, or a bare `name`."""

    text: str
    name: str
    value: str | None = None
    children: list = field(default_factory=list)

    def __getitem__(self, name):
        return next(child for child in self.children if child.name == name)


def parse_line(text):
    if heading := re.fullmatch(r"(.*?)(?: *= 0x\w+)?: *(count = \d+)?", text):
        return Line(text, heading[1])
    if member := re.fullmatch(r"([\w .]+?) *= ?(.*)", text):
        return Line(text, member[1], member[2])
    return Line(text, text)


def parse_text(text):
    """The lines at the left margin, each with those indented under it."""
    open_lines = [Line("", "")]
    for raw in text.splitlines():
        if set(raw.strip()) <= {"-", "="}:
            continue
        depth = min(len(raw) - len(raw.lstrip("\t")), len(open_lines) - 1)
        line = parse_line(raw.strip())
        open_lines[depth].children.append(line)
        open_lines[depth + 1 :] = [line]
    return open_lines[0].children


def plain(line):
    """A line's content as JSON would hold it, with every scalar still a string."""
    if line.value is not None:
        return line.value
    if all(child.value is None and not child.children and child.text[-1] != ":" for child in line.children):
        return [child.name for child in line.children if child.name != "None"]
    if all(re.search(r"\[\d+\]$", child.name) for child in line.children):
        return [plain(child) for child in line.children]
    return {child.name: plain(child) for child in line.children}
