"""Where the first release had `Spending`. Programs import it from here."""

from browser_agent.model.spending import Spending

__all__ = ["Spending"]
