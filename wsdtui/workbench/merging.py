"""Combining projects that were made apart."""

from collections.abc import Iterator
from pathlib import Path

from wsdtui.domain.errors import UserError
from wsdtui.domain.records import Entry, ImportItem, Seed
from wsdtui.store import contexts, senses
from wsdtui.workbench.bench import Workbench
from wsdtui.workbench.importing import ImportReport, store_sources


def merge(bench: Workbench, other_path: Path) -> ImportReport:
    """Bring in the other project's contexts, senses, seeds, judgments and agents' proposals."""
    with Workbench(other_path) as other:
        if other_path.samefile(bench.db.path):
            raise UserError(f"{other_path} is this very project. Name another one to merge in.")
        sources = [(other_path.name, _contents(other, bench))]
        return store_sources(bench, sources, f"merge {other_path.name}")


def _contents(other: Workbench, bench: Workbench) -> Iterator[ImportItem]:
    words = other.words()
    done, total = 0, sum(word.contexts for word in words)
    for word in words:
        inventory = other.inventory(word)
        seeds = tuple(Seed(seed.sense, seed.pattern) for seed in senses.seeds(other.db, inventory))
        yield Entry(word.name, word.lang, tuple(inventory.senses), seeds)
        for page in contexts.pages(other.db, inventory, None):
            passages = contexts.passages(other.db, list(page))
            for row, context in page.items():
                yield context._replace(passage=passages[row]) if row in passages else context
            done += len(page)
            bench.progress("Merging", done, total)
