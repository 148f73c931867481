import pytest

from browser_agent import Settings
from browser_agent.agent.equipment import Equipment
from browser_agent.execution.executor import Names


@pytest.fixture
def equipment():
    equipment = Equipment(Settings(code_memory=200))
    yield equipment
    equipment.close()


@pytest.fixture
def execute(equipment):
    """`execute(code)` runs one step's code. Put the user's tools into `execute.tools` before the first."""
    names = Names(equipment.vocabulary.names, {})

    def execute(code, seconds=20):
        with equipment.context.clock.limit(seconds):
            return equipment.executor.execute(code, names, equipment.context.secrets)

    execute.tools = names.functions
    return execute
