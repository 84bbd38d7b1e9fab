"""The locales and periods that Brave and You.com take. Any other value costs a 422."""

from fansearch.providers.common.periods import day_range
from fansearch.query.model import Query

_COUNTRIES = """AR AT AU BE BR CA CH CL CN DE DK ES FI FR GB HK ID IN IT JP KR MX MY NL NO NZ PH PL
PT RU SA SE TR TW US ZA"""
_LANGUAGES = """ar bg bn ca cs da de en es et eu fi fr gl gu he hi hr hu is it ja kn ko lt lv ml mr
ms nl pa pl ro ru sk sl sr sv ta te th tr uk vi"""


def country(query: Query) -> str | None:
    """The query's country, if they take it."""
    return query.country if query.country and query.country in _COUNTRIES.split() else None


def language(query: Query) -> str | None:
    """The query's language as they spell it, if they take it."""
    region = query.dialect or query.country
    match query.language:
        case "zh":
            return "zh-hant" if region in ("TW", "HK", "MO") else "zh-hans"
        case "pt":
            return "pt-pt" if region == "PT" else "pt-br"
        case "en" if query.dialect == "GB":
            return "en-gb"
        case "no":
            return "nb"
        case code:
            return code if code and code in _LANGUAGES.split() else None


def freshness(query: Query, period_names: dict[str, str]) -> str | None:
    """A named period, or a range of days. An hour becomes a day."""
    if query.after or query.before:
        return "{}to{}".format(*day_range(query))
    return query.recency and period_names.get(query.recency, period_names["day"])
