"""How often an audit's bound holds, on real proposals whose true accuracy is known.

    python -m tests.benchmarks.audits

For each English bench word: seeds, 25 answers and a bootstrap at 0.95; then many audits of those
proposals. naive-bayes is included because its proposals are much worse than they claim.
"""

import json
import os
import random
from functools import cache
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from tests.support import Project, json_lines
from wsdtui.stats import audit

LEVEL = 0.95
AUDITS = 2000


def snapshots(folder):
    bench = Path(os.environ["WSDTUI_PUBLIC_DATA"], "bench")
    records = [
        r for n in ("senseval", "coarse") for r in json_lines((bench / f"{n}.jsonl").read_text())
    ]
    truth = {record["id"]: record.pop("sense") for record in records}
    project = Project(folder / "audits.db")
    project.add(records)
    for word, seeds in json.loads((bench / "seeds.json").read_text()).items():
        for sense, patterns in seeds.items():
            project.run("sense add", word, sense)
            project.run("seed add", word, sense, *patterns)
        for _ in range(5):
            ids = project.next_ids(word, 5, "--annotator", "replay")
            project.label("replay", {name: truth[name] for name in ids})
        for model in ("ig-bayes", "naive-bayes"):
            project.run("bootstrap", "--word", word, "--model", model, "--confidence", LEVEL)
            rows = project.export("--word", word, "--tier", "silver").values()
            if proposals := [row for row in rows if row["tier"] == "proposal"]:
                marks = [row["sense"] == truth[row["id"]] for row in proposals]
                yield model, marks, fmean(row["confidence"] for row in proposals)


def main():
    rng, results = random.Random(0), {}
    lower_bound = cache(audit.lower_bound)
    with TemporaryDirectory() as folder:
        for model, marks, expected in snapshots(Path(folder)):
            size, accuracy = audit.sample_size(len(marks), LEVEL, expected), fmean(marks)
            bounds = [
                lower_bound(len(marks), size, sum(rng.sample(marks, size))) for _ in range(AUDITS)
            ]
            held = fmean(bound <= accuracy + 1e-12 for bound in bounds)
            passed = fmean(bound >= LEVEL for bound in bounds)
            results.setdefault(model, []).append((accuracy, size, held, passed))
    print("| Model | Words | Right | Sample | Bound held | Worst | Good passed | Bad passed |")
    print(f"|{' --- |' * 8}")
    for model, words in results.items():
        accuracy, size, held, _ = zip(*words, strict=True)
        passes = ([w[3] for w in words if (w[0] >= LEVEL) == good] for good in (True, False))
        cells = [
            f"{fmean(accuracy):.1%}",
            f"{fmean(size):.0f}",
            f"{fmean(held):.1%}",
            f"{min(held):.1%}",
        ]
        cells += [
            f"{fmean(rates):.1%} ({len(rates)} words)" if rates else "none" for rates in passes
        ]
        print(f"| {model} | {len(words)} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
