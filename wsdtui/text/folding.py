"""One spelling for comparison. Stored text is never folded, so no offset moves."""

import unicodedata


def fold(text: str) -> str:
    """Lower-case and normalise, and read Romanian typed with cedillas as its commas."""
    if text.isascii():
        return text.lower()
    folded = unicodedata.normalize("NFKC", text).lower()
    return folded.replace("ş", "ș").replace("ţ", "ț").replace("’", "'").replace("\u00ad", "")
