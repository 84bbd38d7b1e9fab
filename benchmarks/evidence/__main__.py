"""python -m benchmarks.evidence [--data FOLDER] [--rerank [MODEL]]"""

from argparse import ArgumentParser
from collections.abc import Iterator
from functools import partial
from statistics import fmean

from benchmarks.evidence.methods import Method, Ours, bm25_paragraphs, longer, starts
from benchmarks.evidence.questions import Question, load
from benchmarks.evidence.scoring import COUNTED, cpu_ms, run, unrelated_share
from benchmarks.ranking.judged import add_data_option
from benchmarks.tables import print_table
from fansearch import Settings
from fansearch.reading.passages.scoring import Weights

COLUMNS = (*COUNTED, "xquad")


def rows(methods: dict[str, Method], questions: list[Question]) -> Iterator[list[str]]:
    ours = run(Ours, questions)
    for name, method in methods.items():
        own = ours if method is Ours else run(method, questions)
        shares = [*(fmean(own.hits[column]) for column in COLUMNS), own.mean]
        gain = "" if own is ours else "{:+.3f} ± {:.3f}".format(*own.gain_over(ours))
        yield [name, *map("{:.3f}".format, shares), gain, f"{own.filled:.0%}"]


def report(questions: list[Question], model: str | None) -> None:
    methods = {
        "The documents' start": starts,
        "BM25 over paragraphs": bm25_paragraphs,
        "fansearch": Ours,
    }
    for signal in Weights._fields:
        methods[f"without {signal}"] = partial(Ours, weights=Weights(**{signal: 0}))
    if model:
        from fansearch.reading.reranking.model import load as load_model

        methods["with the reranker"] = partial(Ours, score=load_model(model).score)
    print_table(
        ("Method", *COLUMNS, "Mean", "Against fansearch", "Budget filled"), rows(methods, questions)
    )

    sets = {name: [it for it in questions if it.collection == name] for name in COUNTED}
    rest = {name: [it for it in questions if it.collection != name] for name in COUNTED}
    shares = {
        "of the same set": [unrelated_share(sets[name], sets[name]) for name in COUNTED],
        "of other sets": [unrelated_share(sets[name], rest[name]) for name in COUNTED],
    }
    print_table(
        ("Tokens from four pages", *COUNTED),
        ([name, *map("{:.1%}".format, own)] for name, own in shares.items()),
    )
    print_table(
        ("CPU ms a question", *COUNTED),
        (
            [f"{times} times the text"]
            + [
                f"{cpu_ms(Ours, [longer(it, times) for it in own[::4]]):.0f}"
                for own in sets.values()
            ]
            for times in (1, 10)
        ),
    )


parser = ArgumentParser(description="Scores whether the chosen passages hold the answer.")
add_data_option(parser, "evidence/dev/nq.jsonl.gz and the like")
default_model = Settings.model_fields["fansearch_rerank_model"].default
parser.add_argument("--rerank", nargs="?", const=default_model, help="takes some minutes more")
options = parser.parse_args()
if (folder := options.data / "evidence" / "dev").is_dir():
    report(load(folder), options.rerank)
else:
    print(f"Skipping the evidence: {folder} is absent.")
