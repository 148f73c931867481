"""Verdicts and findings, judged against pages that one real run has read."""

import itertools
from dataclasses import replace

import pytest

from browser_agent import BrowserAgent, Settings
from browser_agent.agent.job import Accepted
from browser_agent.agent.progress import Progress
from browser_agent.answers.evidence import check_evidence
from browser_agent.core.clock import Cancellation
from browser_agent.core.rules import RULES
from browser_agent.errors import ActionFailed
from browser_agent.identity.claims import claim_job
from browser_agent.identity.judging import ONLY_A_LISTING, Claim, judge
from browser_agent.identity.names import Name
from tests.support.servers import FIXTURES, Http, ScriptedModel, Site

WORKS = "works for Harbour Lights"


def table(*rows, head="Name|Firm"):
    header = "".join(f"<th>{cell}" for cell in head.split("|")) if head else ""
    return f"<table><tr>{header}" + "".join("<tr><td>" + row.replace("|", "<td>") for row in rows) + "</table>"


def cards(*people):
    return "".join(f"<div class=card><h3>{name}</h3><p>{text}</p></div>" for name, text in people)


PAGES = {
    "hours": "<nav><a href=/h>Night Heron</a></nav><h1>The museum</h1><p>Opening hours<p>A gold flame",
    "wiki": "<h1>Night Heron</h1><h2>Costume</h2><p>A silver circlet<img src=/a.jpg>",
    "heroes": "<h1>Heroes</h1><h2>Night Heron</h2><p>A silver circlet<h2>Kiln Warden</h2><p>A gold flame"
    "<img src=/b.jpg>",
    "speakers": "<h1>Speakers</h1>" + table("Kiln Warden|Sallow Glass", "Night Heron|Harbour Lights", "Rime|Frost Co"),
    "neighbour": "<h1>Night Heron and friends</h1>" + table("Night Heron|Sallow Glass", "Kiln Warden|Harbour Lights"),
    "namesakes": table("Night Heron|Sallow Glass|Tides", "Night Heron|Harbour Lights|Lamps", head="Name|Firm|Talk"),
    "longer": table("Black Night Heron|Harbour Lights", "Night Heron Jr.|Harbour Lights", "Rime|Frost Co"),
    "deputy": table("Night Heron|Deputy Lamp Keeper|Harbour Lights Ltd", "Rime|Cook|Frost Co", head="Name|Post|Firm"),
    "cards": cards(("Kiln Warden", "Sallow Glass, taught by Night Heron"), ("Heron, Night", "At Harbour Lights")),
    "profile": "<h1>Dr Night B. Heron</h1><p>Formerly of Frost Co, she now works for Harbour Lights. "
    "Kiln Warden works for Sallow Glass.<p>She does not work for Tide Mill.",
    "sheet": table("Name|Night Heron", "Employer|Harbour Lights", head=""),
    "prose": "<p>Night Heron is our guest.<p>She works for Harbour Lights.<p>Tea is served.<p>Works for Frost Co.",
    "staff": "<header>Harbour Lights</header><h1>Our staff</h1><ul><li>Night Heron<li>Rime</ul>",
    "moved": "<p>Night Heron works for Harbour Lights (formerly Juniper Lights).<p>Night Heron's talk Tides was not "
    "withdrawn.",
    "former": "<p>Night Heron no longer works for Harbour Lights.",
    "alumni": "<h2>Former staff</h2>" + table("Night Heron|Harbour Lights", "Rime|Frost Co"),
    "cancelled": table("Night Heron|Harbour Lights|Cancelled", "Rime|Frost Co|Noon", head="Name|Firm|Slot"),
    "lists": "<p>This is the complete list of staff.<p>The other list is not complete.<p>Some of our staff"
    + table("Kiln Warden|Harbour Lights", "Rime|Harbour Lights"),
    "merged": "<table><tr><th>Name<th>Firm<th>Talk<tr><td>Kiln Warden<td rowspan=2>Harbour Lights<td>Kilns"
    "<tr><td rowspan=2>Night Heron<td>Lamps<tr><td>Frost Co<td>Tides<tr><td>Rime<td>Tide Mill<td>Ice</table>",
    "split": table("Warden|Kiln|Frost Co", "Heron|Night|Harbour Lights", head="Surname|First name|Firm"),
    "papers": "<ol><li>Heron, N., &amp; Warden, K. (2024). Lamps in fog.<li>K. Warden and N. Heron. Tides. 2022."
    "<li>Heron NB, Warden K. Reeds. 2020.<li>Heron, G. (2021). Eels.</ol>",
    "rivals": "<p>Nora Heron runs the lab.<p>N. Heron wrote Tides.",
    "columns": table(
        "Night Heron|No|Harbour Lights|2019", "Rime|Yes|Frost Co|", head="Name|Speaker|Previous employer|Left"
    ),
    "ticked": table("<input type=checkbox>|Night Heron|2020", "<input type=checkbox>|Rime|2021", head="|Name|Joined"),
    "officers": table("Night Heron FRS|Lamps in fog|Rime", "Rime|Tides for all|Night Heron", head="Name|Talk|Manager"),
    "career": "<h1>Night Heron</h1><p>2014-2020: Keeper, Frost Co<p>She was at Tide Mill, and retired in May 2021.",
    "clients": "<h2>What our clients say</h2><p>Frost Co is cool.<p>Night Heron<p>Sr. Keeper, Harbour Lights<p>Tea",
    "classes": cards(("Night Heron", "Lamps, 4 places left"), ("Rime", "Ice")),
    "titles": table("Night Heron|Not all lamps are equal", "Rime|Ice", head="Speaker|Talk"),
    "halls": table("9:00|Lamps<br>Night Heron|Tides<br>Kiln Warden", head="Time|Hall A|Hall B"),
    "terms": "<dl><dt>Keeper<dd>Night Heron<dt>Treasurer<dd>Kiln Warden</dl>"
    "<dl><dt>Rime<dd>Frost Co<dt>Night Heron<dd>Harbour Lights</dl>",
    "lines": "<p>Kiln Warden, Frost Co<br>Night Heron, Harbour Lights<br>Sand Piper, Tide Mill",
    "own": "<main><h1>Night Heron</h1><p>Tea is at four.<p>Keeper, Harbour Lights<h2>Colleagues</h2><p>Sand Piper, Dean"
    "</main><footer>Opening hours</footer>",
    "years": "<p>Night Heron, Frost Co (2015\u20132019)<p>Night Heron, Harbour Lights (2020\u20132099)"
    "<p>Night Heron was director of Tide Mill.<p>Night Heron, a former pilot, is treasurer of Dune Bank."
    "<p>Night Heron has not left Fen Clinic.",
    "news": "<p>Night Heron interviewed Barn Owl, the chief engineer of Frost Co.<p>Night Heron is deputy director of "
    "Tide Mill.<p>With Night Heron (Harbour Lights) and Sand Piper (Dune Bank).<p>Fen Clinic named Night Heron as its "
    "chief executive.<p>\u201cWe will not slow down,\u201d said Night Heron of Marsh Works.",
    "article": "<h1>Tides</h1><p>Rime<sup>1</sup>, Night Heron<sup>2</sup><h2>Acknowledgements</h2><p>We thank Night Heron.",
    "lab": "<h2>Students</h2>"
    + table("Rime|Prof. Night Heron", "Kiln Warden|Barn Owl", head="Name|Supervisor")
    + "<h2>Alumni</h2><p>Night Heron, now at Harbour Lights<h2>Associate Editors</h2><p>Night Heron, Oslo"
    "<h2>Lamp Prize</h2><p>Shortlisted: Night Heron",
    "bio": "<h1>Night Heron</h1><p>She holds a PhD, and came 2 in the Fog Run.<p>She spent years at Frost Co."
    "<p>Her husband is a surgeon at Fen Clinic.<h2>Why we no longer use lamps</h2><p>Her talk is in Hall Z.",
    "find?q=Night+Heron": "<h1>Results for Night Heron</h1>" + table("Rime|Harbour Lights", "Kiln Warden|Frost Co"),
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    """`read.sources` is what a run has seen, and `read.url(name)` where."""
    with ScriptedModel() as model, Site() as site:
        for name, html in PAGES.items():
            site.page(f"<meta charset=utf-8>{html}", f"/{name.partition('?')[0]}")
        picture = (FIXTURES / "guests/guest-01.jpg").read_bytes()
        site.routes["/a.jpg"] = site.routes["/b.jpg"] = Http(picture, headers={"Content-Type": "image/jpeg"})
        site.page(f"<iframe src={site.url('/speakers', 'localhost')}></iframe>", "/framed")
        looks = {"wiki": "look_at(S('img'))", "heroes": "look_at(S('img'))"}
        visits = [f"go_to({site.url('/' + name)!r})\n{looks.get(name, 'read_page()')}" for name in [*PAGES, "framed"]]
        model.script("\n".join(visits), "final_answer(1)")
        settings = Settings(base_url=model.base_url, home=tmp_path_factory.mktemp("home"), search="off")
        job = claim_job("Night Heron", [], None, None, settings, print)
        job.check = lambda _value, _evidence, sources: Accepted(setattr(site, "sources", sources) or 1)
        with BrowserAgent(settings) as agent:
            assert agent.carry_out(job, Cancellation(), Progress()).error is None
        site.sources.check_clock = lambda: None
        yield site


def claim(photos=0, facts=(), trust=()):
    return Claim(text="Night Heron", photos=photos, facts=list(facts), entry=None, trust=list(trust), own_files=())


def piece(read, page, quote):
    return {"source": read.url(f"/{page}"), "quote": quote}


def costume(read, verdict, signs, page="wiki", quote="A silver circlet", **more):
    """A sign for each trait: + agrees, - disagrees, ? cannot be seen; p and m are the first two, set aside."""
    agrees = {"+": True, "p": True, "-": False, "m": False, "?": None}
    traits = [{"trait": f"t{n}", "agrees": agrees[sign], "defining": sign not in "pm"} for n, sign in enumerate(signs)]
    fields = {"appearance": ["A suit."], "traits": traits, "evidence": [piece(read, page, quote)]}
    return fields | {"verdict": verdict, "reason": "So."} | more


def finding(read, kind, page=None, quote=None, fact=WORKS):
    return {"fact": fact, "finding": kind, "evidence": [piece(read, page, quote)] if page else []}


def outcome(read, value, asked, sources=None):
    try:
        accepted = judge({"reason": "So."} | value, asked, sources or read.sources)
    except ActionFailed as error:
        return f"refused: {error}"
    return f"doubted: {accepted.doubt}" if accepted.doubt else "accepted"


@pytest.mark.parametrize(
    ("verdict", "signs", "source", "expected"),
    [
        ("match", "+----", (), "a defining trait disagrees"),
        ("match", "", (), "no trait agrees"),
        ("match", "pp?", (), "all set aside"),
        ("match", "+m", (), "more traits for than against"),
        ("match", "+pm?", (), "accepted"),
        ("match", "++", ("hours", "Opening hours"), "evidence about the claimed identity"),
        ("match", "++", ("heroes", "A gold flame"), "evidence about the claimed identity"),
        ("match", "++", ("heroes", "A silver circlet"), "accepted"),
        ("match", "++", ("speakers", "Sallow Glass"), "evidence about the claimed identity"),
        ("match", "++", ("a.jpg", ""), "accepted"),
        ("match", "++", ("b.jpg", ""), "evidence about the claimed identity"),
        ("mismatch", "+++++", (), "needs a defining trait that disagrees"),
        ("mismatch", "mm?", (), "needs a defining trait that disagrees"),
        ("mismatch", "++++-", (), "accepted"),
    ],
)
def test_a_costumes_verdict_follows_from_its_traits_and_its_evidence(read, verdict, signs, source, expected):
    assert expected in outcome(read, costume(read, verdict, signs, *source), claim(photos=1))


def test_every_mix_of_traits_and_findings_allows_inconclusive_and_at_most_one_other_verdict(read):
    findings = {
        "confirmed": finding(read, "confirmed", "speakers", "Night Heron | Harbour Lights"),
        "contradicted": finding(read, "contradicted", "neighbour", "Night Heron | Sallow Glass"),
        "unknown": finding(read, "unknown"),
    }
    for signs, kind, photos in itertools.product(map("".join, itertools.product("+-pm?", repeat=2)), findings, (0, 1)):
        verdicts = ("match", "mismatch", "inconclusive")
        values = [costume(read, verdict, signs, facts=[findings[kind]]) for verdict in verdicts]
        allowed = [outcome(read, value, claim(photos, [WORKS])) == "accepted" for value in values]
        fits = "+" in signs and "-" not in signs and "m" not in signs
        is_match = kind == "confirmed" and (fits or not photos)
        assert allowed == [is_match, kind == "contradicted" or bool(photos and "-" in signs), True], (signs, kind)


def test_older_rules_accept_what_they_accepted(read):
    for value in costume(read, "match", "+----", "hours", "Opening hours"), costume(read, "mismatch", "++"):
        assert outcome(read, value, claim(1), replace(read.sources, rules=RULES[6])) == "accepted"


@pytest.mark.parametrize(
    ("kind", "fact", "page", "quote", "expected"),
    [
        ("confirmed", WORKS, "speakers", "Night Heron | Harbour Lights", "accepted"),
        ("confirmed", WORKS, "speakers", "Harbour Lights", "accepted"),
        ("confirmed", "is a listed speaker", "speakers", "Night Heron", "accepted"),
        ("confirmed", WORKS, "cards", "At Harbour Lights", "accepted"),
        ("confirmed", WORKS, "profile", "works for Harbour Lights", "accepted"),
        ("confirmed", "worked for Frost Co", "profile", "Formerly of Frost Co", "accepted"),
        ("confirmed", WORKS, "sheet", "Employer | Harbour Lights", "accepted"),
        ("confirmed", WORKS, "prose", "She works for Harbour Lights", "accepted"),
        ("confirmed", WORKS, "staff", "Night Heron", "accepted"),
        ("confirmed", WORKS, None, None, "has no quote that counts"),
        ("confirmed", WORKS, "a.jpg", "", "has no quote that counts"),
        ("confirmed", WORKS, "speakers", "Sallow Glass Night Heron", "runs from one row"),
        ("confirmed", WORKS, "neighbour", "Kiln Warden | Harbour Lights", "is not about Night Heron"),
        ("confirmed", WORKS, "neighbour", "Night Heron", "is in another's row"),
        ("confirmed", WORKS, "longer", "Night Heron | Harbour Lights", "is not about Night Heron"),
        ("confirmed", WORKS, "longer", "Night Heron Jr. | Harbour Lights", "is not about Night Heron"),
        ("confirmed", "works for Sallow Glass", "cards", "Sallow Glass, taught by Night Heron", "is not about"),
        ("confirmed", "works for Sallow Glass", "profile", "works for Sallow Glass", "is not about"),
        ("confirmed", "works for Frost Co", "prose", "Works for Frost Co", "is not about"),
        ("confirmed", WORKS, "find?q=Night+Heron", "Harbour Lights", "is not about"),
        ("confirmed", WORKS, "former", "works for Harbour Lights", 'says "no longer works for harbour'),
        ("confirmed", "works for Frost Co", "profile", "Frost Co", 'says "formerly of frost'),
        ("confirmed", "works for Tide Mill", "profile", "work for Tide Mill", 'says "not work for tide'),
        ("confirmed", WORKS, "alumni", "Night Heron | Harbour Lights", f'doubted: "{WORKS}": the source has "former"'),
        ("confirmed", WORKS, "cancelled", "Night Heron | Harbour Lights", 'the source has "cancelled"'),
        ("confirmed", WORKS, "wiki", "A silver circlet", 'does not have "Harbour Lights"'),
        ("confirmed", WORKS, "moved", "works for Harbour Lights", "accepted"),
        ("confirmed", "works for Juniper Lights", "moved", "Juniper Lights", 'says "formerly juniper'),
        ("confirmed", "speaks on Tides", "moved", "talk Tides", "accepted"),
        ("confirmed", WORKS, "deputy", "Harbour Lights Ltd", "accepted"),
        ("confirmed", "is Lamp Keeper at Harbour Lights", "deputy", "Lamp Keeper", 'has "Deputy Lamp Keeper", which'),
        ("confirmed", WORKS, "merged", "Night Heron | Harbour Lights | Lamps", "accepted"),
        ("confirmed", "speaks on Tides", "merged", "Frost Co | Tides", "accepted"),
        ("confirmed", "works for Tide Mill", "merged", "Night Heron | Tide Mill", "is not on"),
        ("confirmed", WORKS, "split", "Heron | Night | Harbour Lights", "accepted"),
        ("confirmed", "works for Frost Co", "split", "Frost Co", "is not about"),
        ("confirmed", "wrote Lamps in fog", "papers", "Lamps in fog", "accepted"),
        ("confirmed", "wrote Tides", "papers", "N. Heron. Tides", "accepted"),
        ("confirmed", "wrote Reeds", "papers", "Heron NB, Warden K. Reeds", "accepted"),
        ("confirmed", "wrote Eels", "papers", "Heron, G. (2021). Eels", "is not about"),
        ("confirmed", "wrote Tides", "rivals", "N. Heron wrote Tides", "may be Nora Heron"),
        ("confirmed", "is a speaker", "columns", "Night Heron | No", 'says "speaker: No'),
        ("confirmed", WORKS, "columns", "Night Heron | Harbour Lights", 'says "previous employer: Harbour'),
        ("confirmed", "is a member", "columns", "Night Heron", 'has "left: 2019"'),
        ("confirmed", "worked for Harbour Lights", "columns", "Night Heron | Harbour Lights", "accepted"),
        ("confirmed", "joined in 2020", "ticked", "Night Heron | 2020", "accepted"),
        ("confirmed", "speaks on Lamps", "officers", "Night Heron FRS | Lamps in fog", "accepted"),
        ("confirmed", "presents tides for all", "officers", "Night Heron FRS", "its words are in another entry"),
        ("confirmed", "speaks on Tides", "officers", "Tides for all | Night Heron", 'stands under "Manager"'),
        ("confirmed", "works for harbour lights", "speakers", "Night Heron", "accepted"),
        ("confirmed", "works for sallow glass", "speakers", "Night Heron", "is in another's row"),
        ("confirmed", "works for Frost Co", "career", "Keeper, Frost Co", 'has "2014-2020"'),
        ("confirmed", "works for Tide Mill", "career", "at Tide Mill", 'has "retired"'),
        ("confirmed", "works for Frost Co", "clients", "Frost Co is cool. Night Heron", "What our clients say"),
        ("confirmed", "is senior keeper at Harbour Lights", "clients", "Heron Sr. Keeper", "accepted"),
        ("confirmed", "teaches Lamps", "classes", "Lamps, 4 places left", "accepted"),
        ("confirmed", "is a speaker", "titles", "Night Heron | Not all lamps are equal", "accepted"),
        ("confirmed", "speaks on Lamps", "halls", "Lamps Night Heron", "accepted"),
        ("confirmed", "speaks on Tides", "halls", "Night Heron | Tides", "is in another's row"),
        ("confirmed", "is the keeper", "terms", "Keeper Night Heron", "accepted"),
        ("confirmed", "is the treasurer", "terms", "Night Heron Treasurer", "is in another's row"),
        ("confirmed", "works for Frost Co", "terms", "Frost Co Night Heron", "is in another's row"),
        ("confirmed", WORKS, "lines", "Night Heron, Harbour Lights", "accepted"),
        ("confirmed", "works for Frost Co", "lines", "Frost Co Night Heron", "is in another's row"),
        ("confirmed", "is keeper at Harbour Lights", "own", "Keeper, Harbour Lights", "accepted"),
        ("confirmed", "is director of Harbour Lights", "own", "Keeper, Harbour Lights", 'does not have "director"'),
        ("confirmed", "is a speaker", "own", "Opening hours", "is not about"),
        ("confirmed", "is a speaker", "own", "Tea is at four", "neither the name nor any word"),
        ("confirmed", "is Dean", "own", "Dean", "is not about"),
        ("confirmed", "works for Frost Co", "years", "Night Heron, Frost Co", 'has "2015\u20132019"'),
        ("confirmed", WORKS, "years", "Night Heron, Harbour Lights", "accepted"),
        ("confirmed", "is director of Tide Mill", "years", "director of Tide Mill", 'has "was director"'),
        ("confirmed", "is treasurer of Dune Bank", "years", "is treasurer of Dune Bank", "accepted"),
        ("confirmed", "works for Fen Clinic", "years", "has not left Fen Clinic", "accepted"),
        ("confirmed", "is chief engineer of Frost Co", "news", "chief engineer of Frost Co", "say that of Barn Owl"),
        ("confirmed", "is director of Tide Mill", "news", "director of Tide Mill", 'has "deputy director"'),
        ("confirmed", WORKS, "news", "Night Heron (Harbour Lights)", "accepted"),
        ("confirmed", "works for Dune Bank", "news", "and Sand Piper (Dune Bank)", "say that of Sand Piper"),
        ("confirmed", "is CEO of Fen Clinic", "news", "Night Heron as its chief executive", "accepted"),
        ("confirmed", "works for Marsh Works", "news", "Night Heron of Marsh Works", "accepted"),
        ("confirmed", "wrote Tides", "article", "Rime¹, Night Heron²", "accepted"),
        ("confirmed", "wrote Tides", "article", "We thank Night Heron", 'has "we thank"'),
        ("confirmed", "is a student", "lab", "Rime | Prof. Night Heron", 'stands under "Supervisor"'),
        ("confirmed", WORKS, "lab", "now at Harbour Lights", "accepted"),
        ("confirmed", "is the editor", "lab", "Night Heron, Oslo", 'has "associate editors"'),
        ("confirmed", "won the Lamp Prize", "lab", "Shortlisted: Night Heron", 'has "shortlisted"'),
        ("confirmed", "has a Ph.D. and came 2nd in the Fog Run", "bio", "She holds a PhD", "accepted"),
        ("confirmed", "works for Frost Co", "bio", "years at Frost Co", 'has "spent"'),
        ("confirmed", "is a surgeon at Fen Clinic", "bio", "a surgeon at Fen Clinic", "say that of her husband"),
        ("confirmed", "speaks in Hall Z", "bio", "Her talk is in Hall Z", "accepted"),
        ("contradicted", "is a member of the Guild", "speakers", "Night Heron", "silence contradicts nothing"),
        ("contradicted", "is a speaker", "columns", "Night Heron | No", "accepted"),
        ("contradicted", WORKS, "columns", "Night Heron | Harbour Lights", "accepted"),
        ("contradicted", "is cook at Harbour Lights", "deputy", "Deputy Lamp Keeper | Harbour Lights", "accepted"),
        ("contradicted", "is Lamp Keeper", "deputy", "Night Heron | Deputy Lamp Keeper", "accepted"),
        ("contradicted", WORKS, "former", "no longer works for Harbour Lights", "accepted"),
        ("contradicted", WORKS, "alumni", "Night Heron | Harbour Lights", "accepted"),
        ("contradicted", WORKS, "lists", "the complete list of staff", "accepted"),
        ("contradicted", WORKS, "lists", "Some of our staff", "call the list complete"),
        ("contradicted", WORKS, "lists", "other list is not complete", "call the list complete"),
        ("contradicted", WORKS, "lists", "Kiln Warden | Harbour Lights", "call the list complete"),
        ("contradicted", WORKS, "namesakes", "Night Heron | Sallow Glass", "may be a namesake's"),
        ("contradicted", WORKS, "speakers", "Night Heron | Harbour Lights", "the same as the fact"),
        ("contradicted", "speaks on Tides", "namesakes", "Night Heron | Sallow Glass | Tides", "the same as the fact"),
    ],
)
def test_a_finding_needs_evidence_about_that_very_person(read, kind, fact, page, quote, expected):
    value = {"verdict": "inconclusive", "facts": [finding(read, kind, page, quote, fact)]}
    assert expected in outcome(read, value, claim(facts=[fact]))


def test_older_rules_find_a_merged_cell_only_where_they_did(read):
    pieces = [piece(read, "merged", "Night Heron | Harbour Lights | Lamps")]
    with pytest.raises(ActionFailed, match="is not on"):
        check_evidence(pieces, replace(read.sources, rules=RULES[6]))


def test_what_else_the_claim_says_tells_namesakes_apart(read):
    asked = replace(claim(facts=[WORKS]), text="Night Heron, speaker on Tides")
    findings = [finding(read, "confirmed", "namesakes", "Lamps"), finding(read, "contradicted", "namesakes", "Tides")]
    wrong, right = (outcome(read, {"verdict": "inconclusive", "facts": [each]}, asked) for each in findings)
    assert ("fits the claim better" in wrong, right) == (True, "accepted")


def test_facts_from_two_rows_of_one_name_are_doubted_and_unknown_unless_the_model_stands_by_them(read):
    talk = "gives the talk Tides"
    findings = [
        finding(read, "confirmed", "namesakes", "Night Heron | Harbour Lights"),
        finding(read, "confirmed", "namesakes", "Night Heron | Tides", talk),
    ]
    accepted = judge({"verdict": "match", "reason": "So.", "facts": findings}, claim(0, [WORKS, talk]), read.sources)
    stood_by, unanswered = accepted.answer, accepted.if_unanswered.answer
    assert (stood_by.verdict, "may be namesakes" in stood_by.notes[0], stood_by.notes[1]) == (
        "match",
        True,
        ONLY_A_LISTING,
    )
    assert [each["finding"] for each in unanswered.facts] == ["confirmed", "unknown"]
    assert (unanswered.verdict, 'answered "match"' in unanswered.notes[1]) == ("inconclusive", True)


def test_only_the_stated_facts_are_checked_and_each_is_answered(read):
    good = finding(read, "confirmed", "speakers", "Harbour Lights", "Works for harbour lights.")
    asked = claim(facts=[WORKS, "is a speaker"])
    assert "is not a stated fact" in outcome(read, {"verdict": "match", "facts": [good | {"fact": "is 40"}]}, asked)
    assert '"is a speaker" is not' in outcome(read, {"verdict": "match", "facts": [good]}, asked)
    answer = judge({"verdict": "inconclusive", "reason": "So.", "facts": [good]}, asked, read.sources).answer
    assert [(each["fact"], each["finding"]) for each in answer.facts] == [
        (WORKS, "confirmed"),
        ("is a speaker", "unknown"),
    ]
    assert "gave no finding" in answer.notes[0]


def test_only_trusted_hosts_count_also_inside_a_frame(read):
    def confirmed_on(page, *trust):
        value = {"verdict": "match", "facts": [finding(read, "confirmed", page, "Night Heron | Harbour Lights")]}
        return outcome(read, value, claim(0, [WORKS], trust))

    assert [confirmed_on("speakers", "127.0.0.1"), confirmed_on("framed", "127.0.0.1", "localhost")] == ["accepted"] * 2
    for page, host in ("speakers", "localhost"), ("speakers", "127.0.0.1:1"), ("framed", "127.0.0.1"):
        assert "only the trusted hosts count" in confirmed_on(page, host)
    answer = judge(costume(read, "inconclusive", "+"), claim(1, trust=["*.example.org"]), read.sources).answer
    assert (answer.evidence, "is left out" in answer.notes[0]) == ([], True)


@pytest.mark.parametrize(
    ("claimed", "has", "has_not"),
    [
        ("Dr. Night Heron, a listed speaker", ["NIGHT HERON's talk", "Heron, Night", "Night B. Heron"], ["Heron"]),
        ("I am Night Heron from Harbour Lights", ["night-heron"], ["Night Heronry", "At night, Heron came"]),
        ("Heron, Night", ["Night Heron, Senior Keeper"], ["Night Heron III", "Night Heron, Jr."]),
        ("Night Heron, Jr.", ["Night Heron Jr", "Night Heron, Jr."], ["Night Heron", "Night Heron, Sr."]),
        ('Night "Owl" Heron', ["Night \u201cOwl\u201d Heron", "Night Owl Heron"], ["Night & Owl Heron"]),
        ("Puffin & Auk", ["Puffin & Auk"], ["Puffin & Auk II", "Puffin"]),
        ("the Queen of Hearts", ["Queen of Hearts"], ["The Queen"]),
        ("Spiderman (1962)", ["Spider-Man"], ["Spider"]),
        ("Doctor Strange", ["Doctor Strange"], ["A strange day"]),
        ("capitan brujula", ["Capitán Brújula"], ["Capitán"]),
        ("a harbour steward", ["Harbour stewards wear blue"], ["A steward"]),
        ("Ночная Цапля", ["ночная цапля"], ["Цапля"]),
        ("夜 鷺", ["講演者は夜鷺です"], ["白鷺"]),
        (
            "Night Heron",
            ["N. B. Heron", "Heron, Prof. Night", "Heron, N.", "Heron N"],
            ["G. N. Heron", "Grey Heron, N. Piper", "Heron, G."],
        ),
        ("Ash Piper", ["A. Piper"], ["A Piper came"]),
        ("Joerg Gruenfink", ["Jörg Grünfink"], ["Jörg Grün"]),
        ("Jörg Grünfink", ["Joerg Gruenfink", "Jorg Grunfink"], []),
        ("?!", [], ["?!"]),
    ],
)
def test_the_name_in_a_claim_is_found_as_sources_write_it(claimed, has, has_not):
    assert [text for text in [*has, *has_not] if Name(claimed).is_in(text)] == has
