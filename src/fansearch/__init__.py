"""Search for research agents: many providers at once, merged, ranked, honest about outages."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from fansearch.version import __version__

if TYPE_CHECKING:
    from fansearch.client import InternetSearch
    from fansearch.errors import SearchUnavailable, SettingsError
    from fansearch.rank_lists import rank
    from fansearch.reading.convert import to_markdown
    from fansearch.results import Outcome, Results
    from fansearch.settings import Settings
    from fansearch.sync import SyncInternetSearch

__all__ = [
    "InternetSearch",
    "Outcome",
    "Results",
    "SearchUnavailable",
    "Settings",
    "SettingsError",
    "SyncInternetSearch",
    "__version__",
    "rank",
    "to_markdown",
]

# Loaded on first use, so that a program pays only for the parts it calls.
_HOMES = {
    "InternetSearch": "client",
    "Outcome": "results",
    "Results": "results",
    "SearchUnavailable": "errors",
    "Settings": "settings",
    "SettingsError": "errors",
    "SyncInternetSearch": "sync",
    "rank": "rank_lists",
    "to_markdown": "reading.convert",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
