import re
import subprocess
import sys

EXTRAS = {"mcp", "agentkernel", "litellm"}


def python(source):
    return subprocess.run([sys.executable, "-c", source], capture_output=True, text=True, timeout=120, check=False)


def test_a_whole_turn_tries_to_import_no_extra(model):
    model.script("final_answer('hello')")
    # Attempts are counted, so that this also holds where an extra is not installed.
    done = python(f"""
import sys
sys.addaudithook(lambda event, args: event == "import" and args[0].split(".")[0] in {EXTRAS} and print(args[0]))
import browser_agent.cli.main, browser_agent.integrations.pytest_plugin, browser_agent.integrations.recorded_agent
from browser_agent.integrations.engine import invoke
print(invoke("", "Say hello", no_browser=True))
""")
    assert done.stdout == "hello\n", done.stderr


def test_the_pytest_plugin_imports_only_itself():
    done = python("""
import sys, pytest
before = set(sys.modules)
import browser_agent.integrations.pytest_plugin
print(*sorted(set(sys.modules) - before))
""")
    assert done.stdout.split() == [
        f"browser_agent{part}" for part in ("", ".integrations", ".integrations.pytest_plugin")
    ]


def test_mcp_without_its_extra_names_the_remedy():
    done = python("""
import sys
sys.modules["mcp"], sys.argv[1:] = None, ["mcp"]
from browser_agent.cli.main import main
main()
""")
    assert (done.returncode, done.stdout) == (2, "")
    assert re.fullmatch(r'`mcp` needs an extra: pip install .*"[./].*\[mcp\]".*\n', done.stderr)


def test_kernel_agent_without_its_extra_names_the_remedy():
    done = python("import sys; sys.modules['agentkernel'] = None; import browser_agent.integrations.agent_kernel")
    assert re.search(r'pip install .*"[./].*\[agentkernel\]"', done.stderr.splitlines()[-1])
