"""When two URLs name the same page, and which paper a URL names."""

import re
from functools import lru_cache
from hashlib import blake2s
from urllib.parse import unquote

_TRACKING = re.compile(
    r"utm_(?!zone|east|north|[xy]$)\w+"  # those are map coordinates
    r"|mtm_\w+|pk_(?:campaign|kwd|medium|source)|(?:g|d|fb|tt|tw|y|ys)clid|msclkid"
    r"|gclsrc|[gw]braid|gad_(?:source|campaignid)|srsltid|msockid|mc_[ce]id|igshi?d?|mkt_tok"
    r"|_ga|_gl|_hsenc|_hsmi|__hs(?:tc|sc|fp)|ref_src|li_fat_id|vero_id|oly_(?:anon|enc)_id",
    re.IGNORECASE,
)
_AMP_SWITCH = re.compile(r"_?amp(?:=1?|=true)?|(?:output(?:type)?|format)=amp|usqp=.*", re.I)

# Most URLs are already in their normal form, and a full parse costs five times this match.
_PLAIN = re.compile(
    r"https?://((?:[a-z0-9-]++\.)++[a-z]++)((?:/(?!\.)[a-zA-Z0-9_.~,:;=+@!$&'()*-]*+)*+)"
)
# Of a URL in its normal form. Asking the parser for each part would cost twice as much.
_PARTS = re.compile(r"https?://(?:[^/@]*+@)?([^/]++)([^?#]*+)([^#]*+)")
_EDITIONS = ("www.", "m.", "mobile.", "amp.")
_SECOND_LEVELS = frozenset({"ac", "co", "com", "edu", "gov", "net", "org"})
_AMP_CACHE = re.compile(
    r"(?:google\.[a-z.]+/amp|[\w-]+\.cdn\.ampproject\.org/[cv])/(?:s/)?(.+\..+)"
)
_AMP_MARK = re.compile(r"/amp(?=[/?]|$)|\.amp(?=\.html?|\?|$)|/amp\.html")
_RESERVED = re.compile(r"%(2[35f]|3f)", re.IGNORECASE)

_ROUTE = re.compile(r"#(?:!/?|/)(.*)")  # a fragment that a script shows as a page of its own

_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?"
_ARXIV_PAGE = re.compile(
    rf"(?:\w++\.){{0,2}}(?:arxiv|ar5iv)\.org/(?:abs|pdf|html|format)/{_ARXIV_ID}(?:\.pdf)?(?:\?|$)",
    re.I,
)
_SUBJECT_CLASS = re.compile(r"\.\w\w/")  # math.GT/0309136 is math/0309136
_ARXIV_DOI = re.compile(rf"10\.48550/arxiv\.{_ARXIV_ID}$")
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_DOI_IN_URL = re.compile(
    r"^[^?]*?/(10\.\d{4,9}/[^?]{1,200})|[?&](?:id|doi)=(10\.\d{4,9}/[^&]{1,200})"
)
_VIEW = re.compile(r"(?:/(?:full|fulltext(?:\.html)?|abstract|abs|e?pdf|html|meta)|\.pdf|\.html)$")
# URLs that hold a paper's DOI, and show a part of it or what others say of it.
_BESIDE_A_PAPER = re.compile(
    r"^(?:[\w-]+\.)*(?:pubpeer\.com|altmetric\.com|scite\.ai|github\.com|wikipedia\.org)/"
    r"|/(?:suppl\w*|esm|figures?|tables?|metrics|comments?|peer-?reviews?|citedby)(?:[/?]|$)",
    re.IGNORECASE,
)
_NATURE = re.compile(r"nature\.com/articles/([a-z][\w.-]+?)(?:\.pdf)?(?:\?|$)")
_PREPRINT_VIEW = re.compile(r"(?<=\d)v\d+(?:\.[a-z.+-]+)?$")


def url_key(url: str) -> str | None:
    """What all spellings of one page share; None where this is no http(s) URL."""
    key = _key(url)
    if key and "amp" in key and (cached := _AMP_CACHE.fullmatch(key)):
        return _key(f"https://{cached[1]}") or key
    return key


def row_id(url: str) -> str:
    """A short name for a page, the same in every search and process."""
    return key_id(url_key(url) or url)


def key_id(key: str) -> str:
    """The row id of a page's key."""
    return blake2s(key.encode(errors="replace"), digest_size=5).hexdigest()


def without_tracking(url: str) -> str:
    """The URL as it was given, less its tracking parameters."""
    if "?" not in url:
        return url
    address, hash_sign, fragment = url.partition("#")
    page, _, query = address.partition("?")
    pairs = query.split("&")
    kept = [pair for pair in pairs if not _is_tracking(pair)]
    if kept == pairs:
        return url
    return page + ("?" if kept else "") + "&".join(kept) + hash_sign + fragment


def arxiv_id(url: str) -> str | None:
    """The arXiv identifier, without its version, of an abstract, PDF or DOI link."""
    key = url_key(url)
    return (arxiv_in_key(key) or arxiv_in_doi(doi_in_key(key) or "")) if key else None


def arxiv_pdf(url: str) -> str | None:
    """The open PDF of an arXiv link, in the version that the link names."""
    if not (paper := arxiv_id(url)):
        return None
    version = re.search(r"\d(v\d+)", url.partition("?")[0])
    return f"https://arxiv.org/pdf/{paper}{version[1] if version else ''}"


def bare_doi(text: str) -> str | None:
    """A DOI in lower case, from any of its spellings: `doi:10.1/X`, `https://doi.org/10.1/X`."""
    found = _DOI.search(unquote(text))
    return found[0].lower() if found else None


def arxiv_in_key(key: str) -> str | None:
    """The arXiv id in a page's key, if any."""
    found = "iv.org/" in key and _ARXIV_PAGE.match(key)
    return _SUBJECT_CLASS.sub("/", found[1].lower()) if found else None


def arxiv_in_doi(doi: str) -> str | None:
    """The arXiv id in one of arXiv's own DOIs."""
    found = _ARXIV_DOI.match(doi)
    return found[1] if found else None


def doi_in_key(key: str) -> str | None:
    """The DOI, in lower case, of a DOI link or of a publisher's URL that holds one."""
    if key.startswith("nature.com/") and (article := _NATURE.match(key)):
        return f"10.1038/{article[1].lower()}"
    if "10." not in key or not (found := _DOI_IN_URL.search(unquote(key))):
        return None
    doi = (found[1] or found[2]).lower()
    if key.startswith(("doi.org/", "dx.doi.org/")):
        return doi
    if _BESIDE_A_PAPER.search(key):
        return None
    doi = _VIEW.sub("", doi)
    return _PREPRINT_VIEW.sub("", doi) if "rxiv.org/" in key else doi


def amp_original(key: str) -> str | None:
    """The page of which this looks like the AMP copy. Only a guess: amplifiers have pages too."""
    original = _AMP_MARK.sub("", key, count=1)
    return None if original == key else original


def is_side_edition(url: str, key: str) -> bool:
    """Whether this looks like a mobile or AMP copy, which makes a worse link than the page."""
    host = url.partition("//")[2].partition("/")[0].lower().removeprefix("www.")
    return (
        not key.startswith(host.partition(":")[0])
        or amp_original(key) is not None
        or any(map(_AMP_SWITCH.fullmatch, url.partition("?")[2].split("&")))
    )


def is_pdf(key: str) -> bool:
    """Whether a page's key looks like that of a PDF."""
    return key.partition("?")[0].endswith((".pdf", ".PDF")) or key.startswith("arxiv.org/pdf/")


def _key(url: str) -> str | None:
    if plain := _PLAIN.fullmatch(url):
        host, path = plain.groups()
        query = ""
    elif parts := _parsed(url):
        host, path, query = parts
    else:
        return None
    return _main_host(host) + path.rstrip("/") + query + (_route(url) if "#" in url else "")


def _route(url: str) -> str:
    """`#/install` or `#!/install`, in one spelling. Any other fragment is a place on the page."""
    if not (found := _ROUTE.match(url, url.index("#"))):
        return ""
    address = found[1].partition("#")[0].partition(":~:")[0]  # it may have an anchor of its own
    path, mark, query = _decoded(without_tracking(address)).strip().partition("?")
    return f"#/{path.rstrip('/')}{mark}{query}".removesuffix("#/")


def _parsed(url: str) -> tuple[str, str, str] | None:
    """Host, path and query as a browser reads them, each in one spelling."""
    from ada_url import normalize_url

    try:
        parts = _PARTS.match(normalize_url(url))
    except ValueError:
        return None
    if not parts:
        return None
    host, path, query = parts.groups()
    if "%" in path:
        path = _decoded(_RESERVED.sub(lambda escape: f"%25{escape[1].upper()}", path))
    if query:
        pairs = [
            _decoded(pair.replace("+", " ")).replace("&", "%26")
            for pair in query[1:].split("&")
            if pair and not _is_tracking(pair) and not _AMP_SWITCH.fullmatch(pair)
        ]
        pairs.sort(key=lambda pair: pair.partition("=")[0])
        query = "?" + "&".join(pairs) if pairs else ""
    return host.rstrip("."), path, query


def _decoded(text: str) -> str:
    return unquote(text, errors="backslashreplace")  # legacy encodings stay apart


def _is_tracking(pair: str) -> bool:
    return _TRACKING.fullmatch(pair.partition("=")[0]) is not None


@lru_cache(maxsize=1024)
def _main_host(host: str) -> str:
    """Without `www.`, or a mobile or AMP label, unless that is the site's name (`mobile.de`)."""
    while host.startswith(_EDITIONS):
        rest = host.partition(".")[2]
        name, _, suffix = rest.partition(".")
        if not suffix or (name in _SECOND_LEVELS and len(suffix) == 2):
            break
        host = rest
    return host.replace(".m.wik", ".wik")  # Wikimedia puts the language first
