"""Queries that never repeat, so that nothing is answered from a cache or a call in flight."""

from collections.abc import Iterator

_WORDS = """
    alpine battery canal delta enzyme fungus glacier harbour insulin jasmine kelp lattice magnet
    nectar orbit plankton quartz radar salmon turbine uranium vaccine wetland xenon yeast zinc
    aquifer bridge ceramic drought eclipse forest granite helium irrigation jetty kiln laser
    monsoon neuron ozone polymer quarry railway satellite textile urban volcano wheat yarn
"""
_STRIDE = 7_654_321  # shares no factor with the number of queries, so it visits each once


def queries(start: int = 0) -> Iterator[str]:
    """Four different words each; 5.5 million of them."""
    words = _WORDS.split()
    count = len(words) * (len(words) - 1) * (len(words) - 2) * (len(words) - 3)
    for number in range(start, start + count):
        code, left, chosen = number * _STRIDE % count, words.copy(), []
        for _ in range(4):
            code, place = divmod(code, len(left))
            chosen.append(left.pop(place))
        yield " ".join(chosen)
