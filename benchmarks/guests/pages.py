"""The HTML of the cases' sites."""

from collections.abc import Sequence
from html import escape
from random import Random

from benchmarks.guests.case import Page, SiteName

STYLE = """
body {{ font: 16px/1.45 {font}; margin: 0; color: #222 }}
header {{ background: {colour}; color: white; padding: 12px 40px; font-size: 20px }}
main {{ padding: 0 40px 40px; max-width: 1100px }}
th, td {{ text-align: left; padding: 5px 18px 5px 0; border-bottom: 1px solid #ccc }}
table {{ border-collapse: collapse; width: 100% }}
.cards {{ display: grid; grid-template-columns: repeat(3, 1fr); gap: 12px }}
article {{ border: 1px solid #bbb; border-radius: 6px; padding: 8px 14px }}
article h3, article p {{ margin: 2px 0 }}
img {{ float: right; width: 360px; margin-left: 30px }}
"""


def page(site_title: str, heading: str, *blocks: str, site: SiteName = "main") -> Page:
    rng = Random(site_title)  # A site's pages look alike.
    style = STYLE.format(
        font=rng.choice(("serif", "sans-serif")), colour=rng.choice(("#263b7a", "#14605b", "#733c3b", "#33323f"))
    )
    title = f"{heading} – {site_title}"
    head = f'<!doctype html><html lang="en"><meta charset="utf-8">{tag("title", title)}<style>{style}</style>'
    return Page(title, f"{head}{tag('header', site_title)}<main>{tag('h1', heading)}{''.join(blocks)}</main>", site)


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def paragraphs(*texts: str) -> str:
    return "".join(tag("p", text) for text in texts)


def section(heading: str, *texts: str) -> str:
    return tag("h2", heading) + paragraphs(*texts)


def link(address: str, text: str) -> str:
    return f'<p><a href="{escape(address)}">{escape(text)}</a></p>'


def picture(address: str, text: str) -> str:
    return f'<img src="{escape(address)}" alt="{escape(text)}">'


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    body = "".join(f"<tr>{''.join(tag('td', cell) for cell in row)}</tr>" for row in rows)
    return f"<table><thead><tr>{''.join(tag('th', name) for name in header)}</tr></thead><tbody>{body}</tbody></table>"


def cards(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def card(row: Sequence[str]) -> str:
        details = (f"{name}: {cell}" for name, cell in zip(header[1:], row[1:], strict=True))
        return f"<article>{tag('h3', row[0])}{paragraphs(*details)}</article>"

    return f'<div class="cards">{"".join(map(card, rows))}</div>'
