from pathlib import Path

import pytest
from PIL import Image, ImageChops

import browser_agent
from browser_agent.browser.copies.archive import parts_of
from browser_agent.browser.copies.easel import Easel
from browser_agent.core import fonts, typesetting
from browser_agent.core.images import HIGHLIGHT
from browser_agent.safety.redaction import Secrets
from browser_agent.storage.folder import StoredRun
from tests.data.test_documents import pdf
from tests.support.servers import Http

GREEN, BLUE, RED = "#00c000", "#0000ff", "#ff0000"
GAP = "<div style=height:2000px></div>"
# Each quote has something green beside it, and each place that only looks like it something red.
STYLE = f"""@font-face {{ font-family: unused; src: url(unused.woff) }}
i {{ display: inline-block; width: 30px; height: 16px; background: {GREEN} }}
s {{ display: inline-block; width: 30px; height: 16px; background: {RED} }}
thead {{ background: {BLUE} }}"""
ROWS = "".join(f"<tr><td>Act {number}<td>Harbour Lights<td>{number}<td>" for number in range(60))
PROGRAMME = f"""<link rel=stylesheet href=/style.css>
<header style="position:sticky;top:0;height:600px;background:{RED}">Programme</header>
<p>Night Heron is new to Harbour Lights. <s></s></p>{GAP}
<p>She wears a “sil<b>ver</b>”\n <a href=/x>circlet</a> at the Café. <i></i></p>{GAP}
<div style="height:120px;overflow:auto">{GAP}Deep in a box <i></i>{GAP}</div>{GAP}
<div id=host></div>{GAP}<iframe src="FRAME"></iframe>{GAP}
<table><thead><tr><th>Act<th>Troupe<th>Stage<th></thead><tr><td>Night Heron<td>Kiln Players<td>1<td>
{ROWS}<tr><td>Night Heron<td>Harbour Lights<td>7<td><i></i></table>{GAP}
<input id=field>
<div style="position:fixed;inset:0;background:#000c"><p style="background:{RED}">We use cookies</div>
<script>
fetch('/counted'); field.value = 'Filled by the site';
host.attachShadow({{mode: 'open'}}).innerHTML = '<p>In the shade <b style="background:{GREEN};padding:0 20px"></b>';
</script>"""
LIVE_STATE = "JSON.stringify([scrollY, document.activeElement.id, `${getSelection()}`, document.body.outerHTML])"


def pictures_of(result):
    run = StoredRun(Path(result.run_dir))
    return [(each, each.path and Image.open(run.path / each.path)) for each in run.info.quote_pictures]


def where(image, colour):
    """The box around all that has this colour."""
    bands = ImageChops.difference(image, Image.new("RGB", image.size, colour)).split()
    distance = ImageChops.lighter(ImageChops.lighter(bands[0], bands[1]), bands[2])
    return distance.point(lambda value: 255 * (value < 30)).getbbox()


def answer(*pieces):
    return f"final_answer('yes', evidence={[{'source': source, 'quote': quote} for source, quote in pieces]})"


def test_quotes_are_pictured_on_a_page_that_was_left_and_the_site_hears_nothing_of_it(cite, warm, site):
    site.routes["/style.css"] = Http(STYLE, headers={"Content-Type": "text/css", "Cache-Control": "no-store"})
    frame = site.page(f"<link rel=stylesheet href=/style.css>{GAP}Behind glass <i></i>", "/frame", host="localhost")
    left = site.page(PROGRAMME.replace("FRAME", frame), "/programme")
    last = site.page(
        f"{GAP}<p>Still open <input id=here>{GAP}<script>here.focus(); here.value = 'Typed'; here.select()</script>",
        "/last",
    )
    quotes = ['wears a "silver" circlet at the cafe', "Deep in a box", "In the shade", "Behind glass"]
    quotes.append("Night Heron | Harbour Lights | 7")
    pieces = [*((left, quote) for quote in quotes), (left, "Filled by the site"), (last, "Still open")]
    browser, before = warm[0]._equipment.browser, []

    def state():
        tabs = browser.running.tabs
        live = tabs.current.devtools.send("Runtime.evaluate", tabs.current.session, expression=LIVE_STATE).result()
        return live["result"]["value"], len(tabs.open), [r.path for r in site.received if "favicon" not in r.path]

    def last_reply(_request):
        before.append(state())
        return answer(*pieces)

    result = cite(left, f"go_to({last!r})", answer((left, "Programme"), (left, "Not there")), last_reply)

    pictures = pictures_of(result)
    assert [(each.source, each.quote) for each, _ in pictures] == pieces
    assert [set(piece) for piece in result.evidence] == [{"source", "quote", "step"}] * 7
    assert [each.shows for each, _ in pictures] == ["page"] * 5 + ["text", "page"]
    for each, image in pictures[:5]:
        marked, green = where(image, HIGHLIGHT), where(image, GREEN)
        assert marked[1] < (green[1] + green[3]) / 2 < marked[3] < marked[1] + 50, each.quote
        assert not where(image, RED), each.quote
        assert image.width <= 1200
    assert where(pictures[4][1], BLUE), "the table's header"
    assert state() == before[0]
    assert sorted(before[0][2]) == ["/counted", "/frame", "/last", "/programme", "/style.css", "/style.css"]
    assert not browser.context.snapshots._by_version


def test_a_traced_answer_has_a_picture_of_the_very_cell_and_a_fault_costs_only_the_page(cite, monkeypatch):
    rows = f"<tr><td>Tern<td>Skiff<td>4{'<tr><td>Gull<td>Yawl<td>5' * 30}<tr><td>Tern<td>Ketch<td><i></i>9"
    page = f"<style>{STYLE}</style><table><thead><tr><th>Boat<th>Kind<th>Berth</thead>{rows}</table>"
    code = "final_answer(read_table()[-1:])"
    [(stored, image)] = pictures_of(cite(page, code))
    assert (stored.quote, stored.shows) == ("Tern", "page")
    assert abs(where(image, HIGHLIGHT)[1] - where(image, GREEN)[1]) < 15

    monkeypatch.setattr(Easel, "picture", lambda *_: 1 / 0)
    result = cite(page, code)
    [(stored, image)] = pictures_of(result)
    assert (result.status, stored.shows, stored.problem, bool(where(image, HIGHLIGHT))) == ("done", "text", None, True)


def test_a_list_item_is_pictured_with_the_start_of_the_lines_around_it(cite, site):
    page = site.page(f"<style>{STYLE}</style><p><i></i> Checklist<ul><li>A gold helmet<li>A red tunic</ul>")
    [(_, image)] = pictures_of(cite(page, answer((page, "A gold helmet"))))
    assert where(image, GREEN)[0] > 0


def test_a_page_with_a_secret_spread_over_elements_is_not_drawn(cite, warm, site, monkeypatch):
    monkeypatch.setattr(warm[0]._equipment.context, "secrets", Secrets([], ["open-sesame"]))
    page = site.page("<p>The door takes <b>open-</b>sesame")
    [(stored, _)] = pictures_of(cite(page, answer((page, "The door"))))
    assert (stored.shows, stored.problem) == ("text", None)


def test_a_file_is_set_out_as_text_with_no_chrome_or_else_the_reason_is_given(model, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_AGENT_CHROME", "/missing")
    monkeypatch.setattr(typesetting, "font_for", lambda c, size: None if c > "\u2e80" else fonts.font_for(c, size))
    (tmp_path / "acts.csv").write_text("Act,Troupe,Stage\n夜鷺,Kiln Players,1\nNight Heron,Harbour Lights,7\n", "utf-8")
    model.script("read_table('acts.csv')\n" + answer(("acts.csv", "Night Heron | 7"), ("acts.csv", "夜鷺")))
    result = browser_agent.run("Who?", file=[tmp_path / "acts.csv"], cite=True, no_browser=True)

    (drawn, image), (undrawn, _) = pictures_of(result)
    assert (result.status, drawn.shows, drawn.problem, undrawn.path) == ("done", "text", None, None)
    assert undrawn.problem.startswith("No font on this machine can draw 夜")
    left, top, right, _ = where(image, HIGHLIGHT)
    assert not where(image.crop(((left + right) // 2, top, (left + right) // 2 + 40, image.height)), HIGHLIGHT)


def test_a_pdf_is_pictured_as_it_is_drawn_unless_its_page_has_a_secret(model, tmp_path, monkeypatch):
    monkeypatch.setenv("CODE", "open-sesame")
    (tmp_path / "acts.pdf").write_bytes(pdf("Rime: Frost Co, open-sesame", "Night Heron: Harbour Lights"))
    model.script("read_file('acts.pdf')\n" + answer(("acts.pdf", "Harbour Lights"), ("acts.pdf", "Frost Co")))
    result = browser_agent.run("Who?", file=["acts.pdf"], secret="CODE@127.0.0.1", cite=True, no_browser=True)

    (drawn, image), (with_secret, _) = pictures_of(result)
    assert (drawn.shows, with_secret.shows) == ("page", "text")
    left, _, right, _ = where(image, HIGHLIGHT)
    assert (left / image.width, right / image.width) == pytest.approx((0.41, 0.8), abs=0.03)


def test_no_font_is_taken_for_a_character_that_it_lacks():
    assert fonts.font_for("a", 20)
    assert not fonts.font_for("\U0010fffd", 20)


def test_a_snapshot_loses_its_secrets_but_not_its_markup():
    page = '<meta charset="windows-1252"><p class="open-sesame">Caf=E9 open-sesame<input value="open-sesame">'
    [part] = parts_of(
        f"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n{page}", Secrets([], ["open-sesame"])
    )
    assert part["content"].endswith('<p class="open-sesame">Café [API key]<input value="[API key]">')
