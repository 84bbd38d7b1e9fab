"""Papers' identifiers, however they are written: DOIs, arXiv ids, PMIDs and PMC ids."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple
from urllib.parse import quote, unquote

Scheme = Literal["doi", "arxiv", "pmid", "pmcid"]

MAX_IDENTIFIERS = 100
ARXIV_DOI = "10.48550/arxiv."
FORMS = "a DOI (10.1038/nature14539), arXiv:1706.03762, PMID:26017442 or PMC4567890"

_MONTH = "(?:0[1-9]|1[0-2])"
_ARCHIVE = """(?:
    cs|math|nlin|physics|(?:acc|astro|atom|chem|math|plasm|quant)-ph|(?:hep|nucl|mtrl)-[a-z]{2,3}
    |cond-mat|gr-qc|q-(?:alg|bio)|adap-org|alg-geom|ao-sci|bayes-an|chao-dyn|cmp-lg|comp-gas|dg-ga
    |funct-an|patt-sol|solv-int|supr-con
)"""
# With no label, a number must be one that arXiv could have given: five digits began in 2015.
_POSSIBLE = rf"(?:0[7-9]|1[0-4]){_MONTH}\.\d{{4}}(?!\d)|(?:1[5-9]|[23]\d){_MONTH}\.\d{{5}}"
_NEXT = r"10\.\d{4}|\d{4}\.\d{4}|doi|arxiv|pm[ic]|http"  # a comma before these parts a list
_WRITTEN = rf"""(?aix)
    (?<![\w./:=+$€£-])
    (?:
        (?:
            (?P<arxiv_link>
                (?:https?://)?(?:\w++\.){{0,2}}(?:arxiv|ar5iv|alphaxiv)\.org/(?:abs|pdf|html)/
                | (?:(?:https?://)?(?:dx\.)?doi\.org/|doi:?\ ?)?10\.48550(?:/|%2f)arxiv\.
            )
            | (?:arxiv(?:\ id)?\ ?[:.]?\ ?|abs/|id:)
            | (?={_POSSIBLE}|{_ARCHIVE}[./])
        )
        (?:(?P<number>\d{{4}}\.\d{{4,5}})|(?P<archive>{_ARCHIVE})(?:\.[a-z-]++)?(?P<old>/\d{{7}}))
        (?P<version>v\d{{1,3}})?(?:\.pdf)?(?!\w|\.\d)
        (?(arxiv_link)/?(?:[?\#][!-~]*)?)(?:\ ?\[[a-z-]++(?:\.[a-z-]++)?\])?
      |
        (?P<pubmed_link>(?:https?://)?(?:\w++\.)?(?:
            (?<=pubmed\.)ncbi\.nlm\.nih\.gov/ | ncbi\.nlm\.nih\.gov/(?:pubmed|(?:pmc/)?articles)/
            | europepmc\.org/(?:(?:article|abstract)/(?:med|pmc(?=/pmc))|articles)/
        ))?
        (?:
            (?(pubmed_link)|pmid\ ?[:\#]?\ ?)(?P<pmid>[1-9]\d{{0,8}})
            | (?:pmcid\ ?:?\ ?(?:pmc)?|pmc:\ ?(?:pmc)?|pmc(?(pubmed_link)|(?=\d{{5}})))
              (?P<pmcid>[1-9]\d{{0,8}})
        )
        (?!\w|[.-]\d)(?(pubmed_link)(?:[/?\#][!-~]*)?)
      |
        (?:
            (?:doi:\ ?)?(?P<doi_link>
                (?:https?://)?(?:(?:dx\.|www\.)?doi\.org|[\w.-]++/doi(?:/[a-z]++)?)/
            )
            | (?:urn:|info:)?doi\ ?[:/]?\ ?
        )?
        (?P<doi>10\.\d{{4,9}}(?:\.\d++)*(?:/|%2f)[^\x00-\x20\x7f-\U0010ffff",|\\]++
            (?:,(?!{_NEXT})(?=\w)[^\x00-\x20\x7f-\U0010ffff",|\\]++)*+)
    )
"""
_DIGITS = re.compile(r"\d{4}|PMID|pmid")
_ANNOUNCED = re.compile(
    r"(?i)(?:doi|pmid|pmcid):(?: \d)?\S*|arxiv:(?: ?[\d.v]*|[^\s\d]*\d\S*)|10\.\d{4,9}/\S*"
)
_LABELS = {"doi": "doi:", "arxiv": "arXiv:", "pmid": "PMID:", "pmcid": ""}
_PAGES = {
    "doi": "https://doi.org/{}",
    "arxiv": "https://arxiv.org/abs/{}",
    "pmid": "https://pubmed.ncbi.nlm.nih.gov/{}/",
    "pmcid": "https://pmc.ncbi.nlm.nih.gov/articles/{}/",
}
_OPENING = {")": "(", "]": "[", "}": "{", ">": "<"}
_WRAPPING = " \t\r\n\ufeff.,;:!?'\"`*“”‘’()[]{}<>。"


class Identifier(NamedTuple):
    """Equal for every way of writing it."""

    scheme: Scheme
    value: str  # without label or version: "10.1038/nature14539", "2403.01234", "PMC4567890"
    version: str = ""  # of an arXiv paper, where one was named: "v2"

    def __str__(self) -> str:
        return _LABELS[self.scheme] + self.value + self.version

    @property
    def doi(self) -> str:
        """Every arXiv paper has a DOI too. Empty for PubMed's ids."""
        return {"doi": self.value, "arxiv": ARXIV_DOI + self.value}.get(self.scheme, "")

    @property
    def url(self) -> str:
        """The page at which its registry shows it, or sends a reader on."""
        return _PAGES[self.scheme].format(quote(self.value, "/:;()") + self.version)


def listing(papers: Sequence[Identifier]) -> str:
    """The first few, for a message."""
    more = f" and {len(papers) - 3} more" if len(papers) > 3 else ""
    return ", ".join(map(str, papers[:3])) + more


def parse_identifier(text: str) -> Identifier | None:
    """The identifier, where `text` is one and nothing more."""
    found, rest = split_identifiers(text)
    return found[0] if len(found) == 1 and not rest.strip(_WRAPPING) else None


def check_identifier(text: str) -> None:
    """Raises a ValueError where `text` is meant as one identifier, and is none."""
    if _ANNOUNCED.fullmatch(text.strip()) and not split_identifiers(text)[0]:
        raise ValueError(f"{text.strip()!r:.120} is a malformed identifier. Give {FORMS}.")


def identifier_of(row: Mapping[str, Any]) -> Identifier | None:
    """What names the paper of a row, whole or as it is stored; None for any other page."""
    found = (parse_identifier(row.get(key) or "") for key in ("doi", "url", "pdf_url"))
    return next(filter(None, found), None)


def is_about(row: Mapping[str, Any], paper: Identifier) -> bool:
    """Whether the row is this paper, in any version."""
    names = [row.get(key, "") for key in ("doi", "url", "pdf_url", "pmcid")]
    found = filter(None, map(parse_identifier, [*names, f"PMID:{row.get('pmid')}"]))
    return any((it.scheme, it.value) == (paper.scheme, paper.value) for it in found)


def split_identifiers(text: str) -> tuple[tuple[Identifier, ...], str]:
    """The identifiers in `text`, each once, and the text without them."""
    if not _DIGITS.search(text):  # spares most searches from compiling the pattern
        return (), text
    found: dict[Identifier, None] = {}

    def take(written: re.Match[str]) -> str:
        identifier = _doi(written) if written["doi"] else _numbered(written)
        if not identifier or len(found) == MAX_IDENTIFIERS:
            return written[0]
        found[identifier] = None
        return " "

    rest = re.sub(_WRITTEN, take, text)
    return tuple(found), " ".join(rest.split())


def _numbered(written: re.Match[str]) -> Identifier:
    if written["pmid"]:
        return Identifier("pmid", written["pmid"])
    if written["pmcid"]:
        return Identifier("pmcid", f"PMC{written['pmcid']}")
    value = written["number"] or written["archive"].lower() + written["old"]
    return Identifier("arxiv", value, (written["version"] or "").lower())


def _doi(written: re.Match[str]) -> Identifier | None:
    """A DOI may hold brackets, so only an unmatched one belongs to the sentence."""
    doi = re.split(r"[?#]", written["doi"])[0] if written["doi_link"] else written["doi"]
    doi = re.split(r'\]\(|[\s"|\\]|,(?!\w)', unquote(doi[:300]).lower())[0]
    while doi[-1] in ".;:!?'`*/" or doi.count(doi[-1]) > doi.count(_OPENING.get(doi[-1], doi[-1])):
        doi = doi[:-1]
    return Identifier("doi", doi) if "/" in doi and doi.isprintable() else None
