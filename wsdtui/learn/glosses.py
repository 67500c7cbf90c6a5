"""The words that a sense's own description shares with the contexts."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from wsdtui.domain.records import Sense
from wsdtui.learn.corpus import Corpus, tally
from wsdtui.text.roots import stemmer
from wsdtui.text.segmentation import words_of

MAX_SHARE = 0.003


def gloss_terms(corpus: Corpus, senses: Sequence[Sense]) -> list[list[int]]:
    """The stems that describe one sense alone, leaving out the commonest words."""
    stem, numbers = stemmer(corpus.lang), corpus.stems.numbers
    counts = tally(corpus.terms, corpus.term_count)
    described = []
    for sense in senses:
        stems = map(stem, words_of(" ".join([sense.name, sense.gloss, *sense.examples])))
        described.append(list(dict.fromkeys(numbers[stem] for stem in stems if stem in numbers)))
    uses = Counter(term for terms in described for term in terms)
    limit = max(MAX_SHARE * np.sum(counts), 5)
    return [[t for t in terms if uses[t] == 1 and counts[t] <= limit] for terms in described]
