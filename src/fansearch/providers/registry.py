"""Every provider by name: ours, and those that other packages add."""

import logging
import re
from collections.abc import Mapping
from functools import cache
from inspect import isabstract

from fansearch.providers.arxiv import Arxiv
from fansearch.providers.base import Provider
from fansearch.providers.brave import Brave
from fansearch.providers.crossref import Crossref
from fansearch.providers.duckduckgo import DuckDuckGo
from fansearch.providers.europepmc import EuropePmc
from fansearch.providers.exa import Exa
from fansearch.providers.google_grounded import GoogleGrounded
from fansearch.providers.openalex import OpenAlex
from fansearch.providers.searxng import Searxng
from fansearch.providers.serper import Serper
from fansearch.providers.serply import Serply
from fansearch.providers.tavily import Tavily
from fansearch.providers.wikipedia import Wikipedia
from fansearch.providers.youcom import YouCom

ENTRY_POINT_GROUP = "fansearch.providers"

log = logging.getLogger(__name__)

_CLASSES: tuple[type[Provider], ...] = (
    GoogleGrounded,
    Serply,
    Serper,
    Searxng,
    Arxiv,
    Crossref,
    Wikipedia,
    Tavily,
    Brave,
    YouCom,
    Exa,
    DuckDuckGo,
    OpenAlex,
    EuropePmc,
)
BUILT_IN: Mapping[str, type[Provider]] = {provider.name: provider for provider in _CLASSES}


@cache
def plugins() -> Mapping[str, type[Provider]]:
    """The providers of installed packages. A broken one is logged and left out."""
    from importlib.metadata import entry_points

    found: dict[str, type[Provider]] = {}
    for entry in entry_points(group=ENTRY_POINT_GROUP):
        try:
            provider = entry.load()
            _check(provider, taken={**BUILT_IN, **found})
        except Exception as error:
            log.warning("The provider plugin %s is left out: %r", entry.value, error)
        else:
            found[provider.name] = provider
    return found


def _check(provider: type, taken: Mapping[str, object]) -> None:
    if not issubclass(provider, Provider) or isabstract(provider) or not provider.default_url:
        raise TypeError("it must be a Provider with default_url, request() and parse()")
    if not re.fullmatch(r"[a-z][a-z0-9_]*", provider.name):
        raise ValueError(f"its name, {provider.name}, must be lower-case letters, digits and _")
    if provider.name in taken:
        raise ValueError(f"the name {provider.name} is taken")
