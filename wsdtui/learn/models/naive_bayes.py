"""The plain baseline: multinomial naive Bayes over the bag of stems, with add-one smoothing."""

import numpy as np

from wsdtui.learn.corpus import Corpus
from wsdtui.learn.evidence import Evidence, Pairs
from wsdtui.learn.features import bag_of_words
from wsdtui.learn.models.fit import Fit, Term, posterior, shares, word_terms

_NEVER = 1e-30  # the prior of a sense without an example


def train(corpus: Corpus, evidence: Evidence, labels: Pairs) -> Fit:
    bags = corpus.part(bag_of_words)
    members = shares(labels, corpus.size, len(evidence.senses))
    counts = bags.T @ members
    seen = counts.any(axis=1)  # words that no labelled context has say nothing
    log_likelihoods = np.zeros_like(counts)
    log_likelihoods[seen] = np.log((counts[seen] + 1) / (counts.sum(axis=0) + seen.sum()))
    sizes = members.sum(axis=0)
    log_prior = np.log(np.maximum(sizes / sizes.sum(), _NEVER))

    def terms(row: int) -> list[Term]:
        scores = log_likelihoods[corpus.terms[corpus.windows.stretch(row)]]
        return [Term("sense frequency", log_prior), *word_terms(corpus, row, scores)]

    return Fit(posterior(bags @ log_likelihoods + log_prior, evidence.rejected), terms)
