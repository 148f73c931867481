import subprocess
import sys

HOST_PROGRAM = """
import sys
from concurrent.futures import ThreadPoolExecutor

import browser_agent


def name_of_response(_):
    from openai.types.responses import Response

    return Response.__name__


print(browser_agent.run("Go", no_browser=True).answer, *set(ThreadPoolExecutor(8).map(name_of_response, range(8))))
"""
OUR_COMMAND = """
import sys
from browser_agent.core.imports import claim_process, defer_init

claim_process()
defer_init("openai", "types", "types.responses")
import openai

print("openai.types.responses.response" in sys.modules, openai.types.responses.Response.__name__)
"""


def output_of(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True)


def test_a_run_leaves_the_openai_package_whole_for_the_host_programs_threads(model):
    model.script("final_answer('ran')")
    assert output_of(HOST_PROGRAM) == "ran Response\n"


def test_a_deferred_package_still_works_in_our_own_process():
    assert output_of(OUR_COMMAND) == "False Response\n"
