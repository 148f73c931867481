"""Users' objects, as generated code and their owner see them across the two processes."""

import copy
import enum
import gc
import json
import os
import threading
import weakref
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import UTC, datetime
from decimal import Decimal
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pydantic import BaseModel

import browser_agent
from browser_agent import BrowserAgent, Settings
from browser_agent.execution.sharing.edits import apply_edit, edit_between
from browser_agent.execution.sharing.values import items_of, refill


@dataclass
class Cart:
    items: list = field(default_factory=list)
    _pin: str = "1234"

    def total(self, *, tax=0):
        return sum(self.items) + tax

    def __len__(self):
        return len(self.items)

    def __iter__(self):
        yield from self.items

    def __enter__(self):
        return "entered"

    def __exit__(self, kind, *_):
        self.items.append(kind.__name__)
        return True


class Size(enum.StrEnum):
    SMALL = "s"


class Guest(BaseModel):
    name: str


class SoldOut(LookupError):
    shelf = 7


class Rows(list):
    pass


class Measure(float):
    pass


class Fields(dict):
    def __missing__(self, key):
        return f"no {key}"


Seat = namedtuple("Seat", "row number")

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text() | st.binary()
moments = st.datetimes(timezones=st.none() | st.just(UTC)) | st.dates() | st.times() | st.timedeltas()
keys = scalars | moments | st.tuples(scalars) | st.frozensets(st.integers(), max_size=1)
plain = st.recursive(
    keys | st.sets(st.integers(), max_size=1),
    lambda inner: st.lists(inner) | st.lists(inner).map(deque) | st.tuples(inner, inner) | st.dictionaries(keys, inner),
    max_leaves=12,
)


@given(plain)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
def test_plain_data_arrives_as_it_was_sent_and_comes_back(equipment, execute, value):
    equipment.executor.give({"value": value})
    shown, returned = execute("final_answer([repr(value), value])").answer.value
    assert (shown, repr(returned)) == (repr(value), repr(value))


@pytest.mark.parametrize(
    ("value", "code", "output"),
    [
        (Cart([1, 2]), "x.total(tax=1), len(x), [*x], 2 in x, bool(x), callable(x)", "(4, 2, [1, 2], True, True, False)"),
        (Cart(), "type(x).__name__, type(x)([5]).total(), isinstance(x, type(x)), x == x", "('Cart', 5, True, True)"),
        (Cart(), "hasattr(x, 'none'), getattr(x, 'none', 0), hasattr(x, '_pin')", "(False, 0, False)"),
        (Cart(), "with x as state:\n    1 / 0\nstate, x.items", "('entered', ['ZeroDivisionError'])"),
        (Decimal("1.10"), "x + 1, 2 * x, x > 1, round(x, 1), f'{x:.3f}', float(x)", "(Decimal('2.10'), Decimal('2.20'), True, Decimal('1.1'), '1.100', 1.1)"),
        (Size.SMALL, "x.name, x == 's', '-'.join([x, x]), {'s': 1}[x], json.dumps(x)", "('SMALL', True, 's-s', 1, '\"s\"')"),
        (Size, "[size.value for size in x], x('s') is x.SMALL", "(['s'], True)"),
        (Seat("A", 3), "row, number = x\nx.row, number, json.dumps(x), x", "('A', 3, '[\"A\", 3]', Seat(row='A', number=3))"),
        (Fields(a=1), "x['b'] = 2\nx['c'], json.dumps(x), {**x}, isinstance(x, dict)", "('no c', '{\"a\": 1, \"b\": 2}', {'a': 1, 'b': 2}, True)"),
        (Fields(), "a = json.dumps(x)\nx['b'] = 2\na, json.dumps(x)", "('{}', '{\"b\": 2}')"),
        (Rows([3, 1]), "x.append(0)\nx.sort()\n[9] + x, json.dumps(x)", "([9, 0, 1, 3], '[0, 1, 3]')"),
        (ZoneInfo("Asia/Tokyo"), "datetime.datetime.fromtimestamp(0, x).isoformat()", "1970-01-01T09:00:00+09:00"),
        ([Decimal(1), Decimal(2)], "import statistics\nstatistics.mean(x)", "1.5"),
        ([Measure(1), Measure(2)], "import statistics\nstatistics.mean(x)", "1.5"),
        (bytearray(b"[1]"), "x.append(32)\nb' ' + x, json.loads(x)", "(b' [1] ', [1])"),
        (json.loads, "try:\n    x('{')\nexcept json.JSONDecodeError as error:\n    print(error.pos)", "1"),
        (SoldOut, "try:\n    raise x('a')\nexcept x as error:\n    print(error.shelf, repr(error))", "7 SoldOut('a')"),
        (Guest(name="Heron"), "x.name, x.model_dump(), dict(x)", "('Heron', {'name': 'Heron'}, {'name': 'Heron'})"),
        (Path("a"), "str(x / 'b'), {x: 1}[x / '.']", "('a/b', 1)"),
        ({Path("a"): [1], Decimal(2): [2]}, "sorted(map(str, x)), x[2]", "(['2', 'a'], [2])"),
        (datetime(2030, 1, 2, tzinfo=ZoneInfo("Asia/Tokyo")), "(x + datetime.timedelta(1)).isoformat(), isinstance(x, datetime.datetime)", "('2030-01-03T00:00:00+09:00', True)"),
        ((n * n for n in range(4)), "next(x), list(x), next(x, 'end')", "(0, [1, 4, 9], 'end')"),
        (10**5000, "x % 7", "2"),
        ("\ud800", "len(x)", "1"),
    ],
    ids=lambda value: type(value).__name__,
)  # fmt: skip
def test_a_users_object_behaves_as_itself(equipment, execute, value, code, output):
    equipment.executor.give({"x": value})
    outcome = execute(f"import datetime, json\n{code}")
    assert (outcome.error, outcome.output) == (None, output)


@pytest.mark.parametrize(
    "code", ["x._pin", "x.items = []", "'{0._pin}'.format(x)", "x.total.__self__", "iter(x).gi_frame"]
)
def test_the_guard_holds_for_a_users_object(equipment, execute, code):
    equipment.executor.give({"x": Cart()})
    assert execute(code).error


def test_a_tools_error_is_caught_by_its_own_class_or_a_base(equipment, execute):
    def buy():
        raise SoldOut("No capes", 2)

    execute.tools |= {"buy": buy, "SoldOut": SoldOut}
    for kind in ("SoldOut", "LookupError"):
        code = (
            f"try:\n    buy()\nexcept {kind} as error:\n    print(type(error).__name__, error.args, error.shelf, error)"
        )
        assert execute(code).output == "SoldOut ('No capes', 2) 7 ('No capes', 2)"
    assert execute("buy()").error == "buy() failed: SoldOut: ('No capes', 2)"


def test_changes_are_seen_on_both_sides_within_a_step(equipment, execute):
    cart, log = Cart(), []
    execute.tools |= {"note": log.append, "fill": lambda rows: rows.append({"n": len(log)})}
    equipment.executor.give({"cart": cart, "log": log})
    code = "cart.items.append(5)\nlog.append('a')\nnote('b')\nrows = []\nfill(rows)\ncart.total(), log, rows"
    assert execute(code).output == "(5, ['a', 'b'], [{'n': 2}])"
    log.append("c")
    assert execute("log.pop(0)\nlog").output == "a\n['b', 'c']"
    assert (cart.items, log) == ([5], ["b", "c"])


def test_changes_to_large_data_go_along_when_it_is_passed_and_when_the_step_ends(equipment, execute):
    rows = [{"n": n} for n in range(20_000)]
    execute.tools["last"] = lambda given: given is rows and given[-1]["n"]
    equipment.executor.give({"rows": rows})
    assert execute("rows[-1]['n'] = 'passed'\nlast(rows)\nrows[0]['n'] = 'ended'").output == "passed"
    assert rows[0] == {"n": "ended"}


def test_what_others_put_into_the_same_containers_stays(equipment, execute):
    found, by_name, seen = [0], {"a": 0, "z": 0}, {0}

    def others():
        found.append("theirs")
        by_name["theirs"] = 1
        seen.add("theirs")

    equipment.executor.give({"found": found, "by_name": by_name, "seen": seen})
    with ThreadPoolExecutor() as pool:
        execute("pass")
        running = pool.submit(
            execute, "found[0] = 1\nfound.append(2)\ndel by_name['a']\nseen.add(2)\nsum(range(10**7))"
        )
        others()
        running.result()
    assert (set(found), by_name, seen) == ({1, 2, "theirs"}, {"z": 0, "theirs": 1}, {0, 2, "theirs"})
    assert execute("final_answer([list(found), dict(by_name), set(seen)])").answer.value == [found, by_name, seen]


few = st.lists(st.integers(0, 6), max_size=6)


@given(few, few, st.sampled_from([list, deque, set, bytearray, lambda keys: dict(zip(keys, keys[::-1], strict=True))]))
def test_an_edit_makes_the_same_change_and_spares_what_was_added_meanwhile(before, after, make):
    old, new = items_of(make(before)), items_of(make(after))
    edit, same, busy = edit_between(make(before), old, new), make(before), make(before)
    refill(busy, old + [99] * (2 if isinstance(busy, dict) else 1))
    agreed = apply_edit(same, old, edit)
    apply_edit(busy, old, edit)
    ordered = sorted if make is set else list
    assert ordered(items_of(same)) == ordered(agreed) == ordered(new)
    assert (99 in busy, ordered(item for item in items_of(busy) if item != 99)) == (True, ordered(new))


def test_a_small_list_stays_in_step_beside_large_data(equipment, execute):
    cart, rows = [], [{"n": n} for n in range(6000)]
    execute.tools |= {"add": cart.append, "fetch": lambda: rows}
    equipment.executor.give({"cart": cart})
    assert (
        execute("rows = fetch()\nadd('a')\ncart.append('b')\nadd('c')\ncart").output == str(cart) == "['a', 'b', 'c']"
    )


def test_code_that_sleeps_sees_what_another_thread_does(equipment, execute):
    inbox, variables = [], equipment.executor.variables
    variables |= {"inbox": inbox, "done": False}
    execute.tools["later"] = lambda: threading.Timer(
        0.1, lambda: (inbox.append(1), variables.update(done=True))
    ).start()
    assert execute("import time\nlater()\nwhile not (inbox and done):\n    time.sleep(0.02)\ninbox").output == "[1]"


def test_what_a_tool_was_given_outlives_the_process(model):
    kept = []
    model.script("import collections\nkeep([{'a': 1}.values(), collections.namedtuple('P', 'x')(2)])\nfinal_answer(1)")
    browser_agent.run("Go", no_browser=True, additional_args={"keep": kept.extend})
    assert (list(kept[0]), kept[1].x) == ([1], 2)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_host_leaves_the_process_alone(equipment, execute):
    execute("kept = 1\nnumbers = iter([7])")
    if (forked := os.fork()) == 0:
        try:
            kept = equipment.executor.variables["kept"]
            equipment.executor.close()
            os._exit(kept + 1)
        finally:
            os._exit(0)
    assert (os.waitstatus_to_exitcode(os.waitpid(forked, 0)[1]), execute("next(numbers)").output) == (2, "7")


def test_a_tool_gets_real_containers_and_can_call_back_from_any_thread(execute):
    received = []
    execute.tools |= {"keep": received.append, "spread": lambda work: list(ThreadPoolExecutor(4).map(work, range(40)))}
    code = """from collections import Counter, OrderedDict, defaultdict, namedtuple
loop = []
loop.append(loop)
keep([Counter('aa'), OrderedDict(a=1), defaultdict(list), loop, namedtuple('P', 'x')(1)])
sum(spread(lambda n: (Point(n, 0) + (1, 1)).x))"""
    assert execute(code).output == str(sum(range(1, 41)))
    counter, ordered, by_default, loop, point = received[0]
    assert [type(each) for each in (counter, ordered, by_default)] == [Counter, OrderedDict, defaultdict]
    assert (counter["a"], by_default["new"], loop[0] is loop, point.x, json.dumps(point)) == (2, [], True, 1, "[1]")


def test_what_the_code_lets_go_of_is_freed(execute):
    made = []

    def make():
        made.append(weakref.ref(cart := Cart()))
        return [cart]

    execute.tools["make"] = make
    execute("kept = make()\nfor _ in range(50):\n    make()")
    execute("pass")
    gc.collect()
    assert [bool(cart() is not None) for cart in made] == [True] + [False] * 50


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
def test_a_file_that_the_code_drops_is_closed_at_once(execute):
    path = Path("note.txt")
    execute.tools |= {"opened": lambda: path.open("w"), "read": path.read_text, "copied": copy.deepcopy}
    assert execute("size = opened().write('hi')\nread(), copied([lambda: 1])[0]()").output == "('hi', 1)"


def test_variables_can_be_read_changed_and_removed(model):
    model.script(
        "rows = [1]\ndef twice(n):\n    return 2 * n\ngone = 1\nfinal_answer('set')",
        "given.append(rows)\nadded = 5\nfinal_answer([rows, seeded])",
        "gone",
        "final_answer('ok')",
    )
    with BrowserAgent(Settings(no_browser=True)) as agent:
        agent.run("Set")
        variables, mine = agent.variables, []
        assert (type(variables), variables["rows"], variables["twice"](4)) == (dict, [1], 8)
        variables["rows"].append(2)
        variables["seeded"] = "yes"
        del variables["gone"]
        assert agent.run("Use", additional_args={"given": mine}).answer == [[1, 2], "yes"]
        assert (variables["added"], variables["given"] is mine, mine[0] is variables["rows"]) == (5, True, True)
        agent.run("Miss")
    assert "`gone` is not defined" in model.requests[-1].latest


def test_a_tool_can_use_the_variables_in_the_middle_of_a_step(model):
    def read_total() -> int:
        """The code's own total."""
        return agent.variables["total"]

    model.script("total = 7\nfinal_answer(read_total())")
    with BrowserAgent(Settings(no_browser=True), tools=[read_total]) as agent:
        assert agent.run("Go").answer == 7


@pytest.mark.parametrize(
    ("code", "answer"),
    [
        ("n * n for n in range(3)", [0, 1, 4]),
        ("{'guest': guest, 'when': datetime.date(2030, 1, 2), 'at': Point(1, 2)}", {"guest": {"name": "Heron"}, "when": "2030-01-02", "at": [1, 2]}),
        ("collections.namedtuple('P', 'x')({1})", [[1]]),
    ],
)  # fmt: skip
def test_an_answer_may_hold_generators_and_users_objects(model, code, answer):
    model.script(f"import collections, datetime\nfinal_answer({code})")
    assert browser_agent.run("Go", no_browser=True, additional_args={"guest": Guest(name="Heron")}).answer == answer


@pytest.mark.parametrize("code", ["1 / n for n in [0]", "n for n in range(10**12) if n < 0"])
def test_an_answer_whose_generator_fails_or_never_ends_goes_back(model, code):
    model.script(f"final_answer({code})", "final_answer('ok')")
    assert browser_agent.run("Go", no_browser=True, step_timeout=2).answer == "ok"
    assert "The answer was not accepted" in model.requests[1].latest
