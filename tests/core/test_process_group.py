import signal
import subprocess
import sys
from pathlib import Path

from browser_agent.core.process_group import GroupWithFolder
from tests.support.processes import wait_for

KILLED_WHILE_REMOVING = """
import os, shutil, signal
from browser_agent.core.process_group import GroupWithFolder
group = GroupWithFolder()
print(group.folder, flush=True)
shutil.rmtree = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
group.end()
"""


def test_a_kill_during_the_clean_up_leaves_no_folder():
    done = subprocess.run([sys.executable, "-c", KILLED_WHILE_REMOVING], capture_output=True, text=True, check=False)
    assert done.returncode == -signal.SIGKILL, done.stderr
    wait_for(lambda: not Path(done.stdout.strip()).exists(), 10)


def test_ending_leaves_no_folder_and_no_watchdog(new_processes):
    group = GroupWithFolder()
    assert new_processes("browser-agent-watchdog")
    group.end()
    assert not group.folder.exists() and not new_processes("browser-agent-watchdog")
