import subprocess
import sys

PROGRAM = """
import sys
from browser_agent.core.imports import defer_init

defer_init("openai.types.responses")
import openai

print("openai.types.responses.response" in sys.modules, openai.types.responses.Response.__name__)
"""


def test_a_deferred_package_still_works_for_the_host_program():
    assert subprocess.check_output([sys.executable, "-c", PROGRAM], text=True) == "False Response\n"
