"""Labelling the known words of new text with a trained project, which is left as it was."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from pathlib import Path

import numpy as np

from wsdtui.domain.errors import UserError
from wsdtui.domain.models import is_calibrated
from wsdtui.domain.records import Context, Proposal, Row
from wsdtui.formats.options import ReadOptions
from wsdtui.formats.reading import read
from wsdtui.learn.corpus import Corpus, Vectors
from wsdtui.learn.models import fit
from wsdtui.store import words
from wsdtui.text.languages import language_code
from wsdtui.workbench.bench import Workbench
from wsdtui.workbench.bootstrapping import readable
from wsdtui.workbench.study import Study, study


def tag(bench: Workbench, paths: Sequence[Path], options: ReadOptions, model: str) -> list[Row]:
    """A proposal for each occurrence of a word that has senses and something to learn them from."""
    bench.keeps_features = False
    rows: list[Row] = []
    found = _occurrences(bench, paths, options)
    for done, (name, contexts) in enumerate(found.items()):
        bench.progress("Tagging", done, len(found))
        now = study(bench, name)
        fitted = fit(model, _extended(now, contexts), now.evidence_for(model))
        if not fitted.informed:
            continue
        chances = fitted.probabilities[now.corpus.size :]
        best = zip(chances.argmax(axis=1), readable(chances.max(axis=1)).tolist(), strict=True)
        for context, (sense, confidence) in zip(contexts, best, strict=True):
            guess = Proposal(
                model, now.names[sense], confidence, "", "bootstrap", is_calibrated(model)
            )
            rows.append(Row(context, "proposal", (guess.sense,), None, guess))
    if not rows:
        raise UserError(
            "The text has no word that this project has senses and labels or seeds for."
        )
    return rows


def _occurrences(
    bench: Workbench, paths: Sequence[Path], options: ReadOptions
) -> dict[str, list[Context]]:
    known = [word for word in bench.words(options.word or None) if bench.inventory(word).names]
    if options.lang:
        known = [word for word in known if word.lang == language_code(options.lang)]
    languages = sorted({word.lang for word in known})
    if len(languages) > 1 and Path("-") in paths:
        raise UserError(
            f"The project has words in {' and '.join(languages)}. Pick one with --lang."
        )
    resolve = cache(partial(words.find, bench.db))
    found = defaultdict(list)
    for lang in languages:
        names = {word.name: None for word in known if word.lang == lang}
        wanted = replace(options, word="", lang=lang, known_words=tuple(names))
        for item in chain.from_iterable(items for _, items in read(paths, wanted, bench.progress)):
            if isinstance(item, Context) and (word := resolve(item.word)) and word.name in names:
                found[word.name].append(Context(word.name, *item[1:7]))
    return found


def _extended(now: Study, contexts: Sequence[Context]) -> Corpus:
    """The word's own contexts, then the new ones."""
    spans = [(context.text, context.start, context.end) for context in contexts]
    documents = {"": -1}
    first = int(now.corpus.docs.max()) + 1
    docs = [documents.setdefault(c.doc, first + len(documents) - 1) for c in contexts]
    vectors = None
    if now.pool.vectors:
        from wsdtui.learn.encoder import Encoder

        added = Encoder(now.word.encoder, download=False).encode(spans)
        vectors = _ExtendedVectors(now.pool.vectors, now.corpus.size, added)
    return Corpus(
        lambda: chain(now.pool.spans(), spans),
        np.append(now.corpus.docs, docs),
        now.word.lang,
        vectors=vectors,
    )


class _ExtendedVectors:
    stamp = ""

    def __init__(self, stored: Vectors, first_added: int, added: np.ndarray) -> None:
        self._stored = stored
        self._first_added = first_added
        self._added = added
        self.rows = np.append(stored.rows, first_added + np.arange(len(added)))

    def read(self, rows: np.ndarray) -> np.ndarray:
        old = rows[rows < self._first_added]
        new = self._added[rows[len(old) :] - self._first_added].astype(np.float32)
        return np.vstack([self._stored.read(old), new]) if len(old) else new
