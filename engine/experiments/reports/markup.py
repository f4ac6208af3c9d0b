"""Pages built as trees, so that text can only ever be text."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias
from xml.etree.ElementTree import Element, tostring

REPORT = "report.html"

Part: TypeAlias = Element | str | None

_STYLE = """
:root { color-scheme: light dark; --faint: #8884; --good: #0a7a55; --bad: #c2480a }
@media (prefers-color-scheme: dark) { :root { --good: #4fd1a5; --bad: #ff9d66 } }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 66rem; margin: 2rem auto; padding: 0 1rem;
  overflow-wrap: break-word }
h2 { margin-top: 2.2rem; border-bottom: 1px solid var(--faint) }
h3 { margin-bottom: .2rem }
table { border-collapse: collapse; margin: .6rem 0; font-variant-numeric: tabular-nums }
th, td { text-align: left; vertical-align: top; padding: .25rem .9rem .25rem 0;
  border-bottom: 1px solid var(--faint) }
td:first-child { min-width: 7em }
td svg { vertical-align: middle }
figure { display: inline-block; vertical-align: top; width: 32rem; max-width: 100%;
  margin: .6rem .6rem .6rem 0 }
figure svg { width: 100%; font-size: 12px }
figcaption b { display: block }
summary { cursor: pointer }
.key { margin-right: 1em; font-size: .9em; display: inline-block }
.note { opacity: .75; font-size: .92em }
.good { color: var(--good); font-weight: 600 }
.bad { color: var(--bad); font-weight: 600 }
.findings { border-left: 4px solid #0072b2; padding: .1rem 1rem; background: #0072b214 }
.scroll { overflow-x: auto }
"""


def tag(name: str, /, *parts: Part, **attributes: object) -> Element:
    """Make an element. In an attribute's name `_` stands for `-`, and is dropped at the end."""
    named = {key.rstrip("_").replace("_", "-"): str(value) for key, value in attributes.items()}
    element = Element(name, named)
    for part in parts:
        if isinstance(part, Element):
            element.append(part)
        elif part and len(element):
            element[-1].tail = (element[-1].tail or "") + part
        elif part:
            element.text = (element.text or "") + part
    return element


def note(*parts: Part) -> Element:
    return tag("p", *parts, class_="note")


def table(headings: Sequence[str], rows: Iterable[Sequence[Part]]) -> Element:
    head = tag("tr", *(tag("th", heading) for heading in headings))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("div", tag("table", head, *body), class_="scroll")


def page(title: str, parts: Iterable[Part]) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", _STYLE),
    )
    whole = tag("html", head, tag("body", tag("h1", title), *parts), lang="en")
    text = tostring(whole, encoding="unicode", method="html")
    # A file name may hold bytes that are not UTF-8.
    return f"<!DOCTYPE html>\n{text}\n".encode(errors="replace").decode()
