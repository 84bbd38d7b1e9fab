"""Compare the token estimate with two of OpenAI's tokenizers. Needs bpe-openai and django."""

import argparse
import base64
import gettext
import json
import random
import sys
import uuid
from collections.abc import Iterable
from pathlib import Path
from statistics import median

from benchmarks.reading.__main__ import DEFAULT_DATA, load, ours
from fansearch.tokens import estimate_tokens

_SAMPLE = 1000  # characters
_SAMPLES_PER_TEXT = 8


def made_up() -> list[str]:
    chance = random.Random(0)
    return [
        "".join(f"| {chance.random():.3f} | {chance.randrange(999)} |\n" for _ in range(600)),
        json.dumps([{"id": chance.randrange(10**6), "ok": True} for _ in range(400)]),
        " ".join(str(uuid.UUID(bytes=chance.randbytes(16))) for _ in range(300)),
        base64.b64encode(chance.randbytes(6000)).decode(),
        "".join(chr(chance.randrange(0x1F600, 0x1F650)) for _ in range(8000)),
    ]


def translations(package: Path) -> dict[str, str]:
    texts = {}
    for path in sorted(package.glob("conf/locale/*/LC_MESSAGES/django.mo")):
        with path.open("rb") as file:
            catalog = vars(gettext.GNUTranslations(file))["_catalog"]
        texts[path.parts[-3]] = " ".join(text for source, text in catalog.items() if source)
    return texts


def samples(texts: Iterable[str]) -> list[str]:
    return [
        text[start : start + _SAMPLE]
        for text in texts
        for start in range(0, len(text) - _SAMPLE + 1, _SAMPLE)[:_SAMPLES_PER_TEXT]
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("--data", type=Path, default=DEFAULT_DATA, help="folder of index.jsonl")
    folder = parser.parse_args().data
    try:
        import bpe_openai
        import django
    except ImportError as missing:
        sys.exit(f"Skipped: {missing.name} is not installed.")
    languages = translations(Path(django.__file__).parent)
    sources = sorted(Path(json.__file__).parents[1].glob("[a-c]*.py"))
    groups = {
        "Python source": samples(path.read_text(encoding="utf-8") for path in sources),
        "numbers, ids, emoji": samples(made_up()),
        "Chinese": samples(languages[name] for name in ("zh_Hans", "zh_Hant")),
        f"{len(languages)} languages": samples(languages.values()),
    }
    if (folder / "index.jsonl").is_file():
        groups["pages and papers"] = samples(ours(one.data, one.url) for one in load(folder))
    else:
        print(f"Skipped the pages: there is no index.jsonl in {folder}.")
    for name in ("o200k_base", "cl100k_base"):
        encode = bpe_openai.get_encoding(name).encode
        print(f"\n{name + ' / estimate':<24}{'n':>5}{'median':>8}{'highest':>9}{'over 1':>8}")
        for label, texts in groups.items():
            ratios = [len(encode(text)) / estimate_tokens(text) for text in texts]
            over = sum(ratio > 1 for ratio in ratios)
            print(f"{label:<24}{len(texts):>5}{median(ratios):>8.2f}{max(ratios):>9.2f}{over:>8}")


if __name__ == "__main__":
    main()
