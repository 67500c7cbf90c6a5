"""Times every command and every screen at several sizes, with the peers in the same run.

    python -m tests.benchmarks.scale [--sizes 1000,100000,1000000] [--no-screens]

Each size runs as one large word, and as small words of 200 contexts each.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.benchmarks import corpus, screens
from tests.terminal import WSDTUI

SMALL_WORD = 200
PEER = Path(__file__).with_name("self_training_peer.py")


def timed(*command):
    """Seconds and peak megabytes, which Linux never reports as less than this process's."""
    started = time.perf_counter()
    process = subprocess.Popen(map(str, command), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    errors = process.stderr.read()
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{command}: {errors.decode()}"
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def write_answers(path, answers, start, stop):
    records = ({"id": f"c{number}", "sense": answers[number]} for number in range(start, stop))
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def measure(folder, size, words, with_screens):
    project, contexts, out = folder / "p.db", folder / "contexts.jsonl", folder / "out.jsonl"
    answers = corpus.write_contexts(contexts, size, words)
    corpus.write_inventory(folder, words)
    word = corpus.word_names(words)[0]
    one, some = (write_answers(folder / f"{n}.jsonl", answers, 0, n) for n in (1, 100))
    proposals = write_answers(folder / "agent.jsonl", answers, 100, 200)
    (folder / "new.txt").write_text(f"The modern {word} gallery opened in May.\n")
    figures = {}

    def run(name, *arguments):
        figures[name], megabytes = timed(*WSDTUI, *arguments)
        if name in ("import", "export silver", "bootstrap ig-bayes"):
            figures[f"{name}: peak MB"] = megabytes
        return figures[name]

    shared = run("import", "import", project, contexts)
    shared += run("sense import", "sense", "import", project, folder / "senses.csv")
    shared += run("seed import", "seed", "import", project, folder / "seeds.csv")
    unprepared = folder / "unprepared.db"
    run("backup", "backup", project, unprepared)
    for model, copy in (("naive-bayes", unprepared), ("ig-bayes", project)):
        total = shared + run(f"bootstrap {model}", "bootstrap", copy, "--model", model)
        total += run("export silver", "export", copy, "--tier", "silver", "-o", out)
        figures[f"PIPELINE {model}"] = total
    unprepared.unlink()
    if words == 1:
        peer = timed(sys.executable, PEER, contexts, folder / "seeds.csv", out)
        figures["PIPELINE scikit-learn peer"] = peer[0]
    figures["import sklearn.naive_bayes"] = timed(
        sys.executable, "-c", "import sklearn.naive_bayes"
    )[0]
    run("--help", "--help")
    run("status", "status", project)
    run("label one", "label", project, one)
    run("undo", "undo", project)
    run("label 100", "label", project, some)
    run("propose 100", "propose", project, proposals, "--agent", "script")
    run("agents", "agents", project)
    run("undo proposals", "undo", project, "--annotator", "script")
    run("sense rename", "sense", "rename", project, word, "art", "arts")
    run("next", "next", project, word)
    run("predict", "predict", project)
    run("bootstrap again", "bootstrap", project)
    run("seed list", "seed", "list", project, word)
    run("seed suggest", "seed", "suggest", project, word)
    run("estimate", "estimate", project, "--word", word)
    run("doubts", "doubts", project, "--word", word)
    run("gain", "gain", project)
    run("tag", "tag", project, folder / "new.txt")
    run("agreement", "agreement", project)
    run("export gold", "export", project, "-o", out)
    run("export all, CSV", "export", project, "--tier", "all", "-o", folder / "out.csv")
    run("import again", "import", project, contexts)
    run("merge into a new project", "merge", folder / "merged.db", project)
    if words == 1:
        run("evaluate ig-bayes", "evaluate", project, "--model", "ig-bayes")
        run("simulate 25 answers", "simulate", project, "--answers", "25")
    if with_screens:
        figures |= screens.measure(project, word, size // words)
    if words == 1:
        run("bootstrap, proposing everything", "bootstrap", project, "--confidence", "0.25")
        run("audit", "audit", project, word)
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", default="1000,100000,1000000")
    parser.add_argument("--shapes", default="one,many")
    parser.add_argument("--no-screens", action="store_true")
    options = parser.parse_args()
    columns = {}
    for shape in options.shapes.split(","):
        for size in map(int, options.sizes.split(",")):
            words = 1 if shape == "one" else size // SMALL_WORD
            with TemporaryDirectory() as folder:
                title = f"{size:,} in {words:,}"
                columns[title] = measure(Path(folder), size, words, not options.no_screens)
            print(title, json.dumps(columns[title]), file=sys.stderr, flush=True)
    print(f"| Contexts in words | {' | '.join(columns)} |\n|{' --- |' * (len(columns) + 1)}")
    for name in dict.fromkeys(name for figures in columns.values() for name in figures):
        print(f"| {name} | {' | '.join(rounded(c.get(name)) for c in columns.values())} |")


def rounded(value):
    if value is None:
        return ""
    return (
        f"{value:,.0f}"
        if value >= 100 or not value
        else f"{value:.3g}"
        if value >= 1
        else f"{value:.2g}"
    )


if __name__ == "__main__":
    main()
