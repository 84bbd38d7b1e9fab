"""What the stand-ins that relay Google's results have in common."""

import re

from fansearch.query.model import RECENCY

_PERIODS = {f"qdr:{name[0]}": name for name in RECENCY}
_BOUND = re.compile(r"cd_(min|max):(\d+)/(\d+)/(\d{4})")


def dates(tbs: str) -> dict[str, str]:
    """The bounds in a time filter such as `qdr:w` or `cdr:1,cd_min:03/04/2025`."""
    if tbs in _PERIODS:
        return {"recency": _PERIODS[tbs]}
    return {
        "after" if end == "min" else "before": f"{year}-{month:0>2}-{day:0>2}"
        for end, month, day, year in _BOUND.findall(tbs)
    }
