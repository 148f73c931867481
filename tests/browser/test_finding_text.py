import pytest

from tests.support.servers import Http

TALL = "<div style='height:3000px'></div>"
WATCH = """<script>new IntersectionObserver((seen) => seen[0].isIntersecting && ev('seen'))
.observe(document.querySelector('#t') ?? document.querySelector('x-box').shadowRoot.querySelector('#t'))</script>"""

FINDS = {
    "quotes": ('<p id=t>She said “it’s "mine"”', 'it\'s "mine"'),
    "pattern characters": ("<p id=t>cost (a+b)* [x] $5 \\d", "(a+b)* [x] $5 \\d"),
    "case and spacing": ("<p id=t>SILVER&nbsp;\n   Circlet", " silver  circlet"),
    "accents and soft hyphens": ("<p id=t>Brú&shy;jula İzmir", "brujula izmir"),
    "not latin": ("<p id=t>夜<b>鷺</b>は🦩です", "夜鷺は🦩"),
    "across cells": ("<table><tr><td id=t>Base<td>Reedmarsh</table>", "Base Reedmarsh"),
    "shadow root": ("<x-box><template shadowrootmode=open><p id=t>in the shade</template></x-box>", "the shade"),
    "closed details": ("<details><summary>More</summary><p id=t>folded away</details>", "folded away"),
    "inner panel": (f"<div style='height:300px;overflow:auto'>{TALL}<p id=t>deep down</div>", "deep down"),
    "end of a tall element": (f"<pre>{'line<br>' * 400}<span id=t></span>last words</pre>", "last words"),
    "a field's value": ("<input id=t value='typed words'>", "typed words"),
}


@pytest.mark.parametrize(("html", "text"), FINDS.values(), ids=FINDS)
def test_ctrl_f_brings_the_match_into_view(browse, site, html, text):
    steps = browse(TALL + html + TALL + WATCH, f"search_item_ctrl_f({text!r})")
    assert steps[1].output.startswith("Match 1 of 1")
    assert site.events == ["seen"]


def test_hidden_text_is_skipped_and_matches_are_counted(browse):
    hidden = [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "height:0;overflow:hidden",
        "position:absolute;left:-9999px",
    ]
    page = "".join(f"<p style='{style}'>alias hidden</p>" for style in hidden) + "<script>'alias'</script>"
    page += f"<p>alias one{TALL}<p>alias two"
    steps = browse(
        page,
        "search_item_ctrl_f('alias', 2)",
        "search_item_ctrl_f('alias', 3)",
        "search_item_ctrl_f('x')",
        may_fail=True,
    )
    assert steps[1].output == "Match 2 of 2: …alias one alias two…"
    assert "has 2 match(es)" in steps[2].error
    assert "is not in the visible text" in steps[3].error


def test_the_match_is_highlighted(browse):
    browse("<h1>Silver circlet</h1>", "search_item_ctrl_f('circlet')")
    before, after = (
        {c for _, c in shot.getcolors(10**6)} for (shot,) in (request.screenshots for request in browse.requests)
    )
    assert [any(r > 240 and 130 < g < 170 and b < 80 for r, g, b in colours) for colours in (before, after)] == [
        False,
        True,
    ]


def test_ctrl_f_and_read_page_cross_frames(browse, site):
    inner = site.page(f"{TALL}<p id=t>inside the frame{WATCH}", "/inner", host="localhost")
    steps = browse(
        f"<p>outside{TALL}<iframe src='{inner}'></iframe>{TALL}", "search_item_ctrl_f('the frame')", "read_page()"
    )
    assert site.events == ["seen"]
    assert steps[2].output == "outside\n\ninside the frame"


def test_read_page_gives_the_main_text_as_markdown_in_parts(browse):
    page = """<nav>Menu</nav><main><h1>Heron</h1><p hidden>secret<p>See <a href=/moon>the moon</a>.
    <table><tr><th>Cape<th>Boots<tr><td>grey<td>orange</table>""" + "".join(
        f"<p>Paragraph number {n}." for n in range(500)
    )
    steps = browse(page, "print(read_page())", "print(read_page(2))", "read_page(3)", may_fail=True)
    assert steps[1].output.startswith(
        "# Heron\n\nSee [the moon](/moon).\n\n| Cape | Boots |\n| --- | --- |\n| grey | orange |"
    )
    assert steps[1].output.endswith("(Part 1 of 2; read_page(2) goes on.)")
    assert (steps[1].output + steps[2].output).count("Paragraph number") == 500
    assert "has 2 part(s)" in steps[3].error


def pdf_of(*pages):
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for text in pages:
        stream = f"BT /F 24 Tf 72 700 Td ({text}) Tj ET"
        page = f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R>>"
        objects += [page, f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream"]
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{' '.join(f'{4 + 2 * n} 0 R' for n in range(len(pages)))}]>>"
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        body, table = f"{body}{number} 0 obj\n{content}\nendobj\n", f"{table}{len(body):010} 00000 n \n"
    size = len(objects) + 1
    return f"{body}xref\n0 {size}\n{table}trailer\n<</Root 1 0 R/Size {size}>>\nstartxref\n{len(body)}\n%%EOF".encode()


def test_a_pdf_can_be_read_and_searched(browse, site):
    document = pdf_of("First page", "Second page", "The silver circlet")
    site.routes["/a.pdf"] = Http(document, headers={"Content-Type": "application/pdf"})
    steps = browse(site.url("/a.pdf"), "read_page()", "search_item_ctrl_f('Silver  Circlet')", "scroll_up(500)")
    assert "This is a PDF" in steps[0].observation
    assert "## PDF page 2\n\nSecond page" in steps[1].output
    assert steps[2].output == "Match 1 of 1, on PDF page 3: …The silver circlet…"
    assert [shot.getpixel((800, 700)) for shot in browse.requests[2].screenshots] == [(255, 255, 255)] * 2


def test_a_pdf_inside_a_page(browse, site):
    site.routes["/a.pdf"] = Http(pdf_of("Total 99"), headers={"Content-Type": "application/pdf"})
    steps = browse(
        "<h1>Bill</h1><iframe src=/a.pdf width=900 height=600></iframe>", "read_page()", "search_item_ctrl_f('total')"
    )
    assert steps[1].output == "# Bill\n\n## PDF page 1\n\nTotal 99"
    assert steps[2].output == "Match 1 of 1, on PDF page 1: …Total 99…"


@pytest.mark.parametrize(
    ("html", "words"),
    [
        ("مُحَمَّد", "محمد"),
        ("東京<ruby>都<rt>と</rt></ruby>庁", "東京都庁"),
        ("<div style=height:2000px></div><p style='opacity:0;transform:translateY(20px)'>Fades in", "fades in"),
    ],
)
def test_marks_readings_and_entrances_hide_no_words(browse, html, words):
    assert browse(html, f"search_item_ctrl_f({words!r})")[1].output.startswith("Match 1 of 1")


def test_read_page_keeps_powers_numbering_and_merged_cells(browse):
    rows = "<tr><th>Team<th>Hero<th>Ward<tr><td rowspan=2>Red<td>Heron<td rowspan=2>North<tr><td>Warden"
    text = browse(f"<p>10<sup>3</sup> m<ol start=7><li>Seventh</ol><table>{rows}</table>", "read_page()")[1].output
    assert text.startswith("10³ m\n\n7. Seventh")
    assert text.endswith("| Red | Heron | North |\n| Red | Warden | North |")


@pytest.mark.parametrize(
    "style",
    [
        "transform:scale(0)",
        "text-indent:-9999px",
        "content-visibility:hidden",
        "position:absolute;left:0;translate:-100%",
    ],
)
def test_more_ways_of_hiding_text(browse, style):
    assert browse(f"<p style='{style}'>Needle</p><p>Needle", "search_item_ctrl_f('needle')")[1].output.startswith(
        "Match 1 of 1"
    )


def test_matches_in_frames_are_counted_where_they_stand(browse):
    page = "<p>Needle one</p><iframe srcdoc='Needle two'></iframe><p>Needle three"
    assert browse(page, "search_item_ctrl_f('needle', 2)")[1].output == "Match 2 of 3: …Needle two…"


def test_a_match_is_brought_out_from_under_a_tall_bar_and_from_deep_in_a_text_area(browse, site):
    gap, lines = "<div style=height:2000px></div>", "line\n" * 80
    bar = "<div style='position:fixed;inset:auto 0 0;height:480px;background:#ccc'>Sheet</div>"
    page = f"{bar}{gap}<textarea rows=3 onscroll=ev('scrolled')>{lines}Needle</textarea>{gap}"
    assert "It is under" not in browse(page, "search_item_ctrl_f('needle')")[1].output
    assert "scrolled" in site.events
