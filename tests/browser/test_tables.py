"""Tables, grids and cards on a page, read as rows."""

import pytest

from browser_agent.browser.tables import limits, sweeping
from browser_agent.browser.tables.reading import read_from_page
from browser_agent.browser.verbs.acting import acting
from browser_agent.errors import ActionFailed, NotFound
from tests.support.servers import Http

UNSEEN = "<style>.sr {position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)}</style>"
ICON = "<svg width=12 height=12 {}><path d='M0 0h12v12z'/></svg>"
PICTURE = "data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="


class Reading:
    def __init__(self, agent, site):
        self.page, self.browser, self.site = agent.page, agent._equipment.browser, site
        self.browser.implicit_wait_secs = 0

    def open(self, html):
        self.page.go_to(self.site.page(UNSEEN + html))
        return self

    def table(self, target=None, links=False):
        with acting(self.browser):
            return read_from_page(self.browser, target, links)

    def rows(self, target=None, links=False):
        table = self.table(target, links)
        self.remarks = [*table.remarks, *filter(None, [table.shortfall, table.paging])]
        return [table.columns, *table.rows]

    def evaluate(self, expression):
        return self.browser.tab.send("Runtime.evaluate", expression=expression)["result"].get("value")


@pytest.fixture
def reading(warm, site):
    return Reading(warm[0], site)


SHAPES = {
    "merged cells under stacked headers": (
        "<thead><tr><th colspan=4>All landings<tr><th rowspan=2>Port<th rowspan=2>Boat<th colspan=2>Catch"
        "<tr><th>Cod<th>Ling<tbody><tr><th rowspan=0>Oslo<td>Tern<td colspan=2>none<tr><td>Skua<td>3<td>4"
        "<tbody><tr><td rowspan=9999>Bergen<td>Auk<td>5<td colspan=999>6",
        [
            ["Port", "Boat", "Catch / Cod", "Catch / Ling"],
            ["Oslo", "Tern", "none", "none"],
            ["Oslo", "Skua", "3", "4"],
            ["Bergen", "Auk", "5", "6"],
        ],
    ),
    "a header of bold cells, which is repeated": (
        "<tr><td><b>Boat</b><td><b>Port</b><tr><td>Tern<td>Oslo<tr><td><b>Boat</b><td><b>Port</b><tr><td>Auk<td>Bodø",
        [["Boat", "Port"], ["Tern", "Oslo"], ["Auk", "Bodø"]],
    ),
    "no header": (
        "<tr><th>Boat<td>Tern<tr><th>Port<td>Oslo",
        [["column 1", "column 2"], ["Boat", "Tern"], ["Port", "Oslo"]],
    ),
    "empty and equal headers": (
        "<tr><td><th>Fee<th>Fee<th><tr><th>May<td>1<td>2<td>&nbsp;<tr><th>June<td>3",
        [["column 1", "Fee", "Fee 2"], ["May", "1", "2"], ["June", "3", ""]],
    ),
    "sections and notes": (
        "<tr><th>Boat<th>Port<tr><th colspan=2>Sail<tr><td>Tern<td>Oslo<tr><th colspan=2>Motor<tr><td>Auk<td>Bodø",
        [["Boat", "Port", "section"], ["Tern", "Oslo", "Sail"], ["Auk", "Bodø", "Motor"]],
    ),
    "a note under a row": (
        "<tr><th>Boat<th>Port<tr><td>Tern<td>Oslo<tr><td colspan=2>Laid up<tr><td>Auk<td>Bodø",
        [["Boat", "Port", "note"], ["Tern", "Oslo", "Laid up"], ["Auk", "Bodø", ""]],
    ),
    "hidden rows and columns": (
        "<col><col style='visibility: collapse'><tr><th>Boat<th>Cost<th hidden>Id<th>Port"
        "<tr><td>Tern<td>1<td hidden>7<td>Oslo<tr hidden><td>Gone<tr style='visibility: collapse'><td>Gone",
        [["Boat", "Port"], ["Tern", "Oslo"]],
    ),
    "a table in a cell": (
        "<tr><th>Boat<th>Crew<tr><td>Tern<td><table><tr><td>Cook<td>2<tr><td>Mate<td>1</table>",
        [["Boat", "Crew"], ["Tern", "Cook 2\nMate 1"]],
    ),
    "a table that only lays out": (
        "<tr><td>Menu<td><table><tr><th>Boat<th>Port<tr><td>Tern<td>Oslo</table><tr><td>Foot<td>Note",
        [["Boat", "Port"], ["Tern", "Oslo"]],
    ),
    "a header for screen readers": (
        "<thead class=sr><tr><th>Boat<th>Port<tbody><tr><td>Tern<td>Oslo",
        [["Boat", "Port"], ["Tern", "Oslo"]],
    ),
    "a row that is all covered from above": (
        "<tr><th>Boat<th>Port<tr><td rowspan=2>Tern<td rowspan=2>Oslo<tr><tr><td>Auk<td>Bodø",
        [["Boat", "Port"], ["Tern", "Oslo"], ["Auk", "Bodø"]],
    ),
    "rows that wait to fade in": (
        "<tr><th>Boat<th>Port<tr style='opacity: 0; transition: 1s'><td>Tern<td>Oslo<i style='opacity: 0'>Edit</i>",
        [["Boat", "Port"], ["Tern", "Oslo"]],
    ),
    "an empty corner": (
        "<tr><td><td>2020<tr><td>Oslo<td>1<tr><td>Bodø<td>2",
        [["column 1", "2020"], ["Oslo", "1"], ["Bodø", "2"]],
    ),
    "a financial statement": (
        "<tr><td><td colspan=7><b>Year</b><td><tr><td><td colspan=3><b>2025</b><td><td colspan=3><b>2024</b>"
        "<tr><td>Sales<td>$<td>1,200<td><td><td>$<td>—<td><tr><td>Loss<td colspan=2>(30<td>)<td><td><td>4<td>%",
        [["column 1", "Year / 2025", "Year / 2024"], ["Sales", "$1,200", "$—"], ["Loss", "(30)", "4%"]],
    ),
    "a column of currencies": (
        "<tr><th>In<th>Fee<tr><td>$<td>1<tr><td>€<td>2",
        [["In", "Fee"], ["$", "1"], ["€", "2"]],
    ),
    "two rows to an entry": (
        "<tr><td>1.<td><td>Tern<tr><td colspan=2><td>3 votes<tr><td>2.<td><td>Auk<tr><td colspan=2><td>5 votes",
        [["column 1", "column 2", "note"], ["1.", "Tern", "3 votes"], ["2.", "Auk", "5 votes"]],
    ),
    "a frame with more words than its table": (
        f"<tr><td>{'Menu ' * 20}<td><table><tr><th>Boat<th>Port<tr><td>Tern<td>Oslo</table><tr><td>Foot<td>Note",
        [["Boat", "Port"], ["Tern", "Oslo"]],
    ),
    "a leader in bold, and a name like a sum": (
        "<tr><td><b>1</b><td><b>Tern</b><tr><td>2<td>Auk<tr><td>3<td>Skua<tr><td>Total<td>Paris",
        [["column 1", "column 2"], ["1", "Tern"], ["2", "Auk"], ["3", "Skua"], ["Total", "Paris"]],
    ),
    "only a header": ("<tr><th>Boat<th>Port", [["Boat", "Port"]]),
}


def test_the_shapes_of_html_tables(reading):
    reading.open("".join(f"<h2>{name}</h2><table>{html}</table>" for name, (html, _) in SHAPES.items()))
    assert {name: reading.rows(name) for name in SHAPES} == {name: rows for name, (_, rows) in SHAPES.items()}


CELLS = {
    "  Night \n Heron ": "Night Heron",
    "&nbsp;": "",
    "<b>Tern</b>s<span class=sr> (opens a window)</span><span hidden>x</span>": "Terns",
    "<span style='text-transform: uppercase'>McAuley</span>": "McAuley",
    "Quay 1<br>Oslo<p>Norway</p>": "Quay 1\nOslo\nNorway",
    "<span style='white-space: pre-wrap'>one\ntwo</span>": "one\ntwo",
    "<div style='display: flex'><div>3</div><div>kg</div></div>": "3 kg",
    "10<sup>3</sup>": "10³",
    "369<sup><a href=#note>[2]</a></sup><sup>[<i>dubious</i>]</sup>": "369",
    "12<a href=#note><sup>3</sup></a>": "12",
    "<sup><a href=#note>[2]</a></sup>": "[2]",
    "<span class=price>5</span><style>.price::before {content: '$'}</style>": "$5",
    "<details><summary>More</summary>folded<p>away</details>": "More",
    "<input value=12>": "12",
    "<input type=password value=hunter2>": "",
    "<select><option>Oslo<option selected>Bodø</select>": "Bodø",
    "<input type=checkbox checked>": "checked",
    "<label><input type=radio name=r>Sail</label><label><input type=radio name=r checked>Motor</label>": "Motor",
    f"<img src={PICTURE} width=12 alt=True>": "True",
    f"<img src={PICTURE} alt=Flag> Norway": "Norway",
    f"<button aria-label=Edit>{ICON.format('')}</button>": "Edit",
    ICON.format("class=lucide-check"): "check",
}


def test_a_cell_is_what_a_person_reads_in_it(reading):
    body = "".join(f"<tr><td><input type=checkbox><td>{n}<td>{html}" for n, html in enumerate(CELLS))
    head = (
        f"<th><input type=checkbox><th style='text-transform: uppercase'>No. ▼<th>Says {ICON.format('aria-label=Menu')}"
    )
    header, *rows = reading.open(f"<table><thead><tr>{head}<tbody>{body}</table>").rows()
    assert header == ["No.", "Says"]
    assert dict(zip(CELLS, (says for _, says in rows), strict=True)) == CELLS
    assert reading.remarks == ['Marks of footnotes, such as "[2]", are left out.']


def test_a_long_table_reads_as_a_short_one_does(reading):
    cases = {"<u style='text-transform: uppercase'>1</u>": "1", "<u style='text-transform: uppercase'>a</u>": "a"}
    cases |= {
        "<input value=''>": "",
        "<input value='3'>": "3",
        "<u class=sr></u>5": "5",
        "<u class=sr>4</u>5": "5",
        **CELLS,
    }
    body = "<tr><td>1<td>2" * 200 + "".join(f"<tr><td>1<td>{html}" for html in cases) * 2
    rows = reading.open(f"<table><tr><th>No.<th>Says{body.replace('name=r', '')}</table>").rows()
    assert [says for _, says in rows[201:]] == [*cases.values()] * 2


def test_a_long_table_has_each_link_in_its_own_cell(reading, site):
    hrefs = [f"/{n}" if n % 3 else "#" for n in range(210)]
    body = "".join(
        f"<tr><td>1<td><a href={href}>Tern</a> <a href=/>Map</a><td><a hidden href=/>x</a>" for href in hrefs
    )
    reading.open(f"<table><tr><th>No.<th>Boat<th>Fee{body}{body.replace('<a hidden href=/>x</a>', '')}</table>")
    expected = [["1", "Tern Map", site.url(href.strip("#")), ""] for href in hrefs]
    assert reading.rows(links=True) == [["No.", "Boat", "Boat link", "Fee"], *expected * 2]


def test_a_password_that_is_being_shown_is_not_read(reading):
    reading.open("<table><tr><th>User<th>Key<tr><td>root<td><input type=password value=hunter2 id=key></table>")
    reading.page.observe()
    reading.evaluate("key.type = 'text'")
    assert reading.rows() == [["User", "Key"], ["root", ""]]


def test_what_is_no_row_is_told(reading):
    head = "<thead><tr><th>Boat<th>Fee<tbody>"
    reading.open(
        f"<table aria-label=Fees>{head}<tr><td><a href=/tern>Tern</a><td>1<tr><td>Auk<td>2<tfoot><tr><td>Total<td>3"
        f"</table><p>1–2 of 3,376 <a href=?2>Next page</a><table aria-label=Debts>{head}<tr><td colspan=2>No results"
    )
    assert reading.rows("Fees", links=True) == [
        ["Boat", "Boat link", "Fee"],
        ["Tern", reading.site.url("/tern"), "1"],
        ["Auk", "", "2"],
    ]
    assert reading.remarks == [
        'Not counted as rows: "Total, Fee: 3".',
        'The table has more pages, with 3,376 rows in all: see "Next page".',
    ]
    assert reading.rows("Debts") == [["Boat", "Fee"]]
    assert reading.remarks[0] == 'The table has no rows. It says "No results".'


def test_a_table_is_found_by_what_is_said_of_it(reading, site, monkeypatch):
    def table(header, cell, rows=1):
        return f"<tr><th>Name<th>{header}" + f"<tr><td>{cell}<td>1" * rows + "</table>"

    framed = site.page(f"<table>{table('Depth', 'Basin')}", "/framed", host="localhost")
    reading.open(
        f"<nav><table>{table('Hits', 'Home', 20)}</nav><h2>Crew</h2><div id=crew><table>{table('Age', 'Cook')}</div>"
        f"<table><caption>Boats</caption>{table('Length', 'Tern', 5)}<iframe src={framed}></iframe><p id=host></p>"
        "<dialog id=box><table><tr><th>Name<th>Fee<tr><td>Mooring<td>1</table></dialog>"
        f"<script>host.attachShadow({{mode: 'open'}}).innerHTML = `<table>{table('Height', 'Tide')}`</script>"
    )
    assert reading.rows()[0] == ["Name", "Length"]
    assert reading.remarks == ['Read the table "Boats". Also here, to give as the target: "Age", "Height", "Depth".']
    frame = reading.page.S("iframe")._element()
    targets = {
        "Age": ["age", "Cook", "table 2", reading.page.S("#crew")._element(), reading.page.Text("Cook")._element()],
        "Depth": ["Basin", frame, (frame.box.x + 20, frame.box.y + 20)],
        "Height": ["Tide"],
    }
    for header, ways in targets.items():
        assert [reading.rows(way)[0][1] for way in ways] == [header] * len(ways)
    assert reading.rows("Name")[0][1] == "Length" and reading.remarks[0].startswith('"Name" fits 5 tables')
    with pytest.raises(NotFound, match=r'No table has .* "Mooring". These can be the target: "Age", "Boats"'):
        reading.rows("Mooring")
    monkeypatch.setattr(reading.browser.context, "is_exact", True)
    with pytest.raises(NotFound, match='"Name" fits 5 tables'):
        reading.rows("Name")
    reading.evaluate("box.showModal()")
    assert reading.rows()[0] == ["Name", "Fee"]
    with pytest.raises(NotFound, match="shows no table or list"):
        reading.open("<h1>Tides</h1><p>High at noon.<p>Low at six.").rows()


def test_a_table_in_pieces_is_read_as_one(reading):
    def row(number, *cells, role="gridcell"):
        inner = "".join(f"<span role={role} aria-colindex={column}>{text}</span>" for column, text in cells)
        return f"<div role=row aria-rowindex={number} style='position: absolute; top: {number * 20}px'>{inner}</div>"

    pinned = row(3, (1, "Auk")) + row(1, (1, "Boat"), role="columnheader") + row(2, (1, "Tern"))
    rest = row(1, (3, "Fee"), (2, "Port"), role="columnheader") + row(3, (3, "2")) + row(2, (3, "1"), (2, "Oslo"))
    reading.open(
        "<div role=grid aria-label=Pinned aria-rowcount=41 style='position: relative; height: 99px'>"
        f"<div style='margin-left: 99px'>{rest}</div><div>{pinned}</div></div>"
        "<h2>Split</h2><div><div><table width=300><thead><tr><th>Boat<th>Fee</table></div>"
        "<div><table width=300><tr><td>Tern<td>1</table></div></div>"
    )
    assert reading.rows("Pinned") == [["Boat", "Port", "Fee"], ["Tern", "Oslo", "1"], ["Auk", "", "2"]]
    assert reading.remarks == ["The page gives the table 40 rows, but 2 could be read."]
    assert reading.rows("Split") == [["Boat", "Fee"], ["Tern", "1"]]


def test_cards_keep_their_fields_in_columns(reading):
    def card(name, price, badge="", tags=(), port=""):
        badge = badge and f"<span class='badge {badge}'>{badge}</span>"
        tags = "".join(f"<a class=tag href=/t>{tag}</a> " for tag in tags)
        return (
            f"<div class='col'><div class=card>{badge}<h3><a href=/{name}>{name}</a></h3><div class='mt-2 flex'>"
            f"<span class='text-lg card__price'>{price}</span></div><div>{tags}</div>"
            f"{port and f'<dl><dt>Port<dd>{port}</dl>'}<p>Built: 19{price}</p></div></div>"
        )

    cards = (
        card("Tern", 10, tags=["sail", "wood"]),
        card("Auk", 20, "sale", port="Oslo"),
        card("Skua", 30, "new", ["tug"]),
    )
    reading.open(
        "<nav><ul><li><a href=/>Home</a><li><a href=/>Boats</a></ul></nav><h1>For sale</h1>"
        f"<div><div class=row>{cards[0]}{cards[1]}</div><div class=row>{cards[2]}</div></div>"
        "<h2>Words</h2><dl><dt>Aft<dd>Behind<dt>Port<dd>Left<dd>Harbour</dl>"
    )
    assert reading.rows() == [
        ["badge", "title", "price", "Port", "tag", "Built"],
        ["", "Tern", "10", "", "sail, wood", "1910"],
        ["sale", "Auk", "20", "Oslo", "", "1920"],
        ["new", "Skua", "30", "", "tug", "1930"],
    ]
    assert reading.table(links=True).as_dicts()[1]["title link"] == reading.site.url("/Auk")
    assert reading.rows("Words") == [["term", "description"], ["Aft", "Behind"], ["Port", "Left, Harbour"]]


def test_a_card_with_another_class_or_tag_is_not_lost(reading):
    kinds = ["a class='featured card'", "a class=card", "a class=card", "div class=card", "a class=card"]
    cards = [
        f"<{kind} style='display: block'><h3>Tern</h3><p>{n}</p></{kind.split()[0]}>" for n, kind in enumerate(kinds)
    ]
    expected = [["title", "text"], *(["Tern", str(n)] for n in range(5))]
    assert reading.open(f"<div>{''.join(cards)}<div class=pager><a>1</a> <a>2</a></div></div>").rows() == expected
    cards = [f"<div class=col style='height: 80px'><h3>Tern</h3><p>{n}</p></div>" for n in range(5)]
    lines = f"<div class=row>{''.join(cards[:3])}</div><div class=row>{''.join(cards[3:])}<div class=col></div></div>"
    assert reading.open(f"<div>{lines}</div>").rows() == expected


def test_the_pages_of_a_list_have_the_same_keys(reading):
    def page(*cards):
        kinds = ("text-lg", "text-xs", "text-sm", "text-xl")
        fields = ("".join(f"<p class={k}>{t}" for k, t in zip(kinds, card, strict=True) if t) for card in cards)
        return reading.open(f"<div class=row>{''.join(f'<div class=col>{each}</div>' for each in fields)}</div>").rows()

    keys = ["text", "text 2", "text 3"]
    assert page(*[("Tern", "", "Oslo", "10")] * 3) == [keys, *[["Tern", "Oslo", "10"]] * 3]
    assert page(*[("Auk", "", "", "20")] * 3) == [keys, *[["Auk", "", "20"]] * 3]
    assert page(("Skua", "new", "Vik", "30")) == [[*keys, "text 4"], ["Skua", "Vik", "30", "new"]]


def test_the_parts_of_a_list_under_other_headings_are_named(reading):
    job = "<li><a href=/>Cook</a><span class=port>Oslo</span>"
    assert len(reading.open(f"<h2>Galley</h2><ul>{job * 5}</ul><h2>Deck</h2><ul>{job * 2}</ul>").rows()) == 6
    assert reading.remarks == ['Read the list "Galley". Also here, to give as the target: "Deck".']
    reading.rows(reading.page.S("body")._element())
    assert reading.remarks == ['Read the list "Galley". Also here, to give as the target: "Deck".']


def test_a_table_that_is_replaced_as_it_scrolls_is_read_whole(reading):
    reading.open("""<div id=view style='height: 200px; overflow: auto'><div id=sheet style='height: 800px'></div></div>
    <script>(view.onscroll = () => {
      const first = Math.min(25, Math.floor(view.scrollTop / 20));
      const rows = Array.from({length: 15}, (_, n) => `<tr style='height: 20px'><td>${first + n}<td>Oslo`);
      sheet.innerHTML = `<table cellspacing=0 style='position: relative; top: ${first * 20}px'>${rows.join('')}</table>`;
    })()</script>""")
    assert reading.rows()[1:] == [[str(n), "Oslo"] for n in range(40)]


# Reuses its rows' elements and numbers nothing. Every ten rows read the same. Scrolled sideways, it draws one fewer.
VIRTUAL = """
<div role=grid><div id=view style='width: 300px; height: 300px; overflow: auto'>
<div id=sheet style='position: relative; height: %(rows)d0px; width: %(columns)d00px; font-size: 8px'></div></div></div>
<script>
const textOf = %(text)s, pool = Array.from({length: 32}, () => sheet.appendChild(document.createElement('div')));
function draw() {
  const first = Math.min(Math.floor(view.scrollTop / 10), %(rows)d - 32), left = Math.floor(view.scrollLeft / 100);
  for (let n = first; n < first + 32; n++) {
    const columns = [0, 1, 2, 3].map((c) => left + c).filter((c) => c < %(columns)d && !(left && n && n === first));
    Object.assign(pool[n %% 32], {role: 'row', style: `position: absolute; top: ${n}0px; height: 10px; width: 100%%`,
      innerHTML: columns.map((c) => `<i role=cell style='position: absolute; left: ${c}00px'>${textOf(n, c)}</i>`).join('')});
  }
}
view.onscroll = draw; view.scrollTop = 250; draw();
</script>"""


@pytest.mark.parametrize("columns", [2, 7])
def test_a_grid_that_draws_only_what_is_in_view_is_read_whole(reading, columns):
    reading.open(VIRTUAL % {"rows": 95, "columns": columns, "text": "(n, c) => `r${Math.floor(n / 10)}c${c}`"})
    assert reading.rows()[1:] == [[f"r{n // 10}c{c}" for c in range(columns)] for n in range(95)]
    assert (reading.remarks, reading.evaluate("`${view.scrollTop} ${view.scrollLeft}`")) == ([], "250 0")


def test_rows_that_come_from_the_server_are_waited_for_and_missed_ones_told(reading, site):
    site.routes["/rows"] = lambda request: Http("ok", 500 if request.query["block"] == "2" else 200, delay=0.1)
    text = """(n, c) => {
      const block = Math.floor(n / 40);
      window[block + 'b'] ??= (fetch('/rows?block=' + block).then((reply) => draw(window[block + 'b'] = reply.ok)), false);
      return window[block + 'b'] ? `r${n}` : 'Loading…';
    }"""
    rows = reading.open(VIRTUAL % {"rows": 95, "columns": 2, "text": text}).rows()
    assert rows[1:] == [[f"r{n}"] * 2 for n in range(80)]
    assert reading.remarks == ["These 80 rows may not be the whole table: 15 rows never loaded."]


def test_a_feed_is_followed_for_a_while_and_an_endless_one_is_told(reading, monkeypatch):
    feed = """<ul id=feed></ul><script>
    const more = () => { for (let n = 0; n < 10; n++) feed.innerHTML += `<li style='height: 120px'><h3>Post ${feed.children.length}</h3><p>Text` };
    onscroll = () => scrollY + innerHeight > feed.offsetHeight && feed.children.length < %d && more(); more()</script>"""
    monkeypatch.setattr(sweeping, "MOST_LOADS_OF_A_PAGE", 3)
    assert [row[0] for row in reading.open(feed % 30).rows()] == ["title", *(f"Post {n}" for n in range(30))]
    assert (len(reading.remarks), reading.evaluate("scrollY")) == (1, 0)
    assert len(reading.open(feed % 9999).rows()) == 41
    assert reading.remarks[1].startswith("These 40 rows may not be the whole table: more still came after 3 loads")


@pytest.mark.parametrize(("limit", "most"), [("ROWS", 10), ("CELLS", 30), ("CHARACTERS", 99)])
def test_a_table_over_a_limit_is_refused(reading, monkeypatch, limit, most):
    monkeypatch.setattr(limits, f"MOST_{limit}", most)
    with pytest.raises(ActionFailed, match=f"{limit.lower()}, and the limit is {most}"):
        reading.open("<table><tr><th>Boat<th>Port" + "<tr><td>Tern<td>Oslo" * 20).rows()
