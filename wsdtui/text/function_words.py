"""Words that say nothing about a topic, and so make poor collocates to show or to seed with."""

from wsdtui.text.languages import HAN

# In other languages, function words are only told by their frequency.
_LISTED = {
    "en": """about after all also am among an and any are as at be because been before being both
        but by can could did do does each for from had has have he her here him his how however if
        in into is it its may me might more most much must my no not of off on one only or other our
        out over she should since so some such than that the their them then there these they this
        those though through to too under until up us very was we were what when where whether which
        while who whose will with would yet you your""",
    "zh": "的 了 和 是 在 也 就 都 而 及 与 着 或 这 那 一个 我们 他们",
}
_SETS = {lang: frozenset(words.split()) for lang, words in _LISTED.items()}


def is_contentful(form: str, lang: str) -> bool:
    """Whether a folded form is more than a function word, a number or a stray letter."""
    too_short = len(form) < 2 and not HAN.match(form)
    return not (too_short or form[0].isdigit() or form in _SETS.get(lang, ()))
