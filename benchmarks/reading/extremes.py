"""Pages far larger or deeper than real ones."""

_DEEP = 30_000
_SECTION = f'<div><h2>Tides</h2><p>{"The tide turns. " * 16}<a href="/more">More</a></p></div>'

EXTREMES = {
    "5 MB of sections": _SECTION * (5_000_000 // len(_SECTION)),
    "5 MB of tiny tags": "<i>x</i>" * 625_000,
    "30,000 nested divs": "<div>text " * _DEEP,
    "30,000 nested tables": "<table><tr><td>text" * _DEEP,
    "30,000 nested lists": "<ul><li>text" * _DEEP,
    "30,000 nested <b>": "<b>text " * _DEEP,
    "500 unclosed <b>": "<p>" + "".join(f"<b id={n}>" for n in range(500)) + "<p>x" * 100_000,
    "30,000 columns": "<table><tr>" + "<td>x" * _DEEP + "<tr><td>y" * _DEEP,
    "30,000 huge spans": "<table>" + "<tr><td colspan=1000 rowspan=65534>x<td>y" * _DEEP,
    "30,000 icon cells": "<table><tr><td>x" + "<td><img alt=y>" * _DEEP,
    "30,000 exponents": "<p>" + "10<sup>6</sup> " * _DEEP,
    "30,000 nested roots": "<math>" + "<msqrt><mn>2</mn>" * _DEEP,
    "30,000 streamed parts": "".join(
        f"<div hidden id=S:{n}><p>x<template id=B:{n + 1}></template></div>" for n in range(_DEEP)
    ),
}
