"""Any number of contexts, spliced from the Senseval-2 text.

Four real words stand for the senses of one made-up word. Each context joins the left of one of
a word's uses to the right of another, so hardly two are alike.
"""

import json
import os
import random
import re
from collections import defaultdict
from pathlib import Path

from wsdtui.formats.options import ReadOptions
from wsdtui.formats.reading import read

WORD = "blick"
SEEDS = {
    "art": ["gallery", "modern"],
    "bar": ["drink", "hotel"],
    "child": ["parents", "school"],
    "channel": ["television", "english"],
}
_TOKEN = re.compile(r"\S+")


def _sides():
    source = Path(os.environ["WSDTUI_PUBLIC_DATA"], "formats/senseval/senseval2.xml")
    sides, vocabulary = defaultdict(list), []
    for _, items in read([source], ReadOptions()):
        for context in (item for item in items if hasattr(item, "text")):
            left = _TOKEN.findall(context.text[: context.start])
            right = _TOKEN.findall(context.text[context.end :])
            sides[context.word.split(".")[0]].append((left, right))
            vocabulary += left
    return sides, vocabulary


def word_names(count):
    return [WORD] if count == 1 else [f"{WORD}{number}" for number in range(count)]


def write_contexts(path, count, words=1):
    """Write unlabelled records to `path`, and return their senses. Record n has the id `cn`."""
    sides, vocabulary = _sides()
    rng, names, answers = random.Random(count), word_names(words), []
    with path.open("w") as file:
        for number in range(count):
            sense, word = rng.choice(list(SEEDS)), names[number % words]
            left = rng.choice(sides[sense])[0][-rng.randint(6, 14) :]
            right = rng.choice(sides[sense])[1][: rng.randint(6, 14)]
            before = " ".join(rng.choices(vocabulary, k=2) + left)
            after = " ".join(right + rng.choices(vocabulary, k=2))
            start = len(before) + 1
            record = {"id": f"c{number}", "word": word, "text": f"{before} {word} {after}"}
            file.write(json.dumps(record | {"start": start, "end": start + len(word)}) + "\n")
            answers.append(sense)
    return answers


def write_inventory(folder, words=1):
    """Write senses.csv and seeds.csv."""
    senses, seeds = ["word,sense,gloss"], ["word,sense,seed"]
    for word in word_names(words):
        for sense, patterns in SEEDS.items():
            senses.append(f"{word},{sense},")
            seeds += [f"{word},{sense},{pattern}" for pattern in patterns]
    (folder / "senses.csv").write_text("\n".join(senses) + "\n")
    (folder / "seeds.csv").write_text("\n".join(seeds) + "\n")
