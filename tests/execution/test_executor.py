from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    "code",
    [
        "import os",
        "import selenium.webdriver",
        "from pathlib import Path",
        "from helium import get_driver",
        "import helium\nhelium.kill_browser()",
        "import helium\nhelium.start_chrome()",
        "import helium._impl",
        "open('stolen', 'w')",
        "eval('1')",
        "__import__('os')",
        "Text('a')._browser",
        "getattr(Text, '_browser')",
        "list(map(getattr, [Text], ['_browser']))",
        "click.__self__",
        "'{0._browser}'.format(Text)",
        "str.format('{0._browser}', Text)",
        "'{a._browser}'.format_map({'a': Text})",
        "f'{Text._browser}'",
        "import collections\ncollections.UserString",
        "(x for x in [1]).gi_frame",
        "try:\n    Text('a').nothing\nexcept AttributeError as error:\n    error.obj",
        "import random\nrandom._os",
        "import json\njson.codecs",
        "import re\nre.enum",
        "import time\ntime.clock_settime",
        "Text.exists = 1",
        "import json\njson.JSONDecoder.decode = 1",
        "class Mine(Text):\n    pass",
        "type('Mine', (Text,), {})",
        "type(Text)('Mine', (), {})",
        "Text.mro()",
        "for __builtins__ in []:\n    pass\n__builtins__",
        "def __import__():\n    pass",
        "if False:\n    open = 1\nopen('stolen', 'w')",
        "(lambda reach=Text._browser: reach)()",
        "match Text('a'):\n    case Text(_browser=browser):\n        pass",
        "raise BaseException",
    ],
)
def test_generated_code_reaches_nothing_but_its_vocabulary(execute, code):
    assert execute(code).error
    assert not Path("stolen").exists()


@pytest.mark.parametrize(
    ("code", "output"),
    [
        ("import json, re\nprint(json.dumps(re.findall(r'\\d', 'a1b2')))", '["1", "2"]'),
        (
            "from math import *\nfrom datetime import date as d\nprint(floor(pi), d(2030, 1, 2).isoformat())",
            "3 2030-01-02",
        ),
        ("from collections import Counter\nCounter('aab').most_common(1)", "[('a', 2)]"),
        ("print('{} {n:.1f}'.format('a', n=2), type(1).__name__, sep='|', end='!')", "a 2.0|int!"),
        (
            "def first(xs):\n    for x in xs:\n        try:\n            return x\n        except Exception:\n            pass\nfirst([7, 8])",
            "7",
        ),
        ("first, *rest = [*'ab', (n := 3)]\n{**{first: rest}, 'n': n}", "{'a': ['b', 3], 'n': 3}"),
        ("import datetime\ndatetime.datetime.strptime('3 2030', '%m %Y').strftime('%b')", "Mar"),
        ("select = log = 2\nsorted([1, 3], key=lambda n: -n * log)", "[3, 1]"),
        ("import queue\nq = queue.Queue()\nq.put(1)\nq.get(timeout=5), q.empty()", "(1, True)"),
        ("import helium as h\nh.Point(1, 2) + (1, 1)", "Point(x=2, y=3)"),
    ],
)
def test_ordinary_python_works(execute, code, output):
    outcome = execute(code)
    assert (outcome.error, outcome.output) == (None, output)


def test_a_misspelt_name_stops_the_step_before_it_starts(execute):
    outcome = execute("price1 = 5\nprint('started')\nprint(price2)")
    assert (outcome.output, outcome.error) == ("", "Nothing was run. `price2` is not defined or not available.")


@pytest.mark.parametrize(
    "code",
    [
        "while True:\n    pass",
        "import time\ntime.sleep(1000)",
        "from time import sleep\nwhile True:\n    try:\n        sleep(1)\n    except BaseException:\n        pass",
        "while True:\n    try:\n        import time; time.sleep(9)\n    finally:\n        continue",
        "[0 for a in range(10**6) for b in range(10**6)]",
        "import itertools\nsum(itertools.count())",
        "max(map(lambda n: n, range(10**12)))",
        "wait_until(lambda: False, 1000)",
    ],
)
def test_endless_code_is_really_stopped_on_any_thread(execute, code):
    with ThreadPoolExecutor() as pool:
        assert "stopped at the step's time limit" in pool.submit(execute, code, 0.2).result().error


def test_output_is_capped(execute):
    output = execute("for n in range(50):\n    print('x' * 1_000_000)").output
    assert len(output) < 10_100
    assert output.endswith("[cut: 50,000,050 characters were printed]")


def test_final_answer_cannot_be_caught(execute):
    outcome = execute("try:\n    final_answer(1)\nexcept:\n    pass\nprint('after')")
    assert (outcome.answer.value, outcome.output) == (1, "")


@pytest.mark.parametrize(
    "wait", ["q.get()", "q.put(1); q.put(2)", "q.put(1); q.join()", "q.mutex.acquire()", "queue.Queue.get(q)"]
)
def test_a_queue_never_waits(execute, wait):
    assert execute(f"import queue\nq = queue.Queue(1)\n{wait}").error


def test_a_variable_named_final_answer_does_not_hide_the_function(execute):
    assert execute("final_answer = 'Heron'\nfinal_answer(final_answer)").answer.value == "Heron"
