"""python -m benchmarks.ranking [--data FOLDER] [--tune]"""

from argparse import ArgumentParser

from benchmarks.ranking import cost, judged, quality, tuning, waiting

parser = ArgumentParser(description="Scores ranking and merging, and measures their cost.")
judged.add_data_option(parser, "ranking/web.jsonl and the other judged sets")
parser.add_argument("--tune", action="store_true", help="cross-validate the score's constants")
options = parser.parse_args()
folder = options.data / "ranking"

if not folder.is_dir():
    print(f"Skipping the judged sets: {folder} is absent.\n")
elif options.tune:
    tuning.report(judged.load(folder))
else:
    quality.report(sets := judged.load(folder))
    waiting.report(sets)
    print("\nSame-work pairs: precision {:.3f}, recall {:.3f}\n".format(*quality.same_work(folder)))
if not options.tune:
    cost.report()
