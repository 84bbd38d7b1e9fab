"""Each provider's side of its wire format, one file each."""

from fansearch.testing.formats.arxiv import Arxiv
from fansearch.testing.formats.base import Format
from fansearch.testing.formats.brave import Brave
from fansearch.testing.formats.crossref import Crossref
from fansearch.testing.formats.duckduckgo import DuckDuckGo
from fansearch.testing.formats.europepmc import EuropePmc
from fansearch.testing.formats.exa import Exa
from fansearch.testing.formats.gemini import Gemini
from fansearch.testing.formats.openalex import OpenAlex
from fansearch.testing.formats.searxng import Searxng
from fansearch.testing.formats.serper import Serper
from fansearch.testing.formats.serply import Serply
from fansearch.testing.formats.tavily import Tavily
from fansearch.testing.formats.wikipedia import Wikipedia
from fansearch.testing.formats.youcom import YouCom

FORMATS: tuple[type[Format], ...] = (
    Gemini,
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
