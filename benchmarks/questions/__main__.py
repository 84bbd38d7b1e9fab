"""python -m benchmarks.questions [--data FOLDER]"""

from argparse import ArgumentParser
from statistics import fmean

from benchmarks.questions.scoring import SETS, judged_score, keywords_score
from benchmarks.ranking.judged import add_data_option
from benchmarks.tables import print_table

HEADINGS = ("Queries", "nDCG@10", "Rows shuffled", "Any word", "No rows", "Requests a search")

parser = ArgumentParser(description="Scores what questions find at a literal arXiv.")
add_data_option(parser, "questions/scifact.papers.jsonl.gz, ranking/scifact.jsonl and the like")
data = parser.parse_args().data

if not (data / "questions").is_dir():
    print(f"Skipping the questions: {data / 'questions'} is absent.")
else:
    found = {name: judged_score(data, name) for name in SETS}
    means = list(map(fmean, zip(*found.values(), strict=True)))
    rows = [*found.items(), ("Their mean", means), ("keywords", keywords_score(data))]
    layout = ("{:.3f}", "{:.3f}", "{:.3f}", "{:.1%}", "{:.2f}")
    print_table(HEADINGS, ([name, *map(str.format, layout, score)] for name, score in rows))
