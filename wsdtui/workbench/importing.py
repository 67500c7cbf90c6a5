"""Importing files, and saying exactly what became of every row."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from wsdtui.domain.errors import UserError
from wsdtui.domain.records import Context, Entry, ImportItem, Notice, Skipped
from wsdtui.formats.options import ReadOptions
from wsdtui.formats.reading import read
from wsdtui.store import words
from wsdtui.store.database import batched
from wsdtui.store.importer import Counts, Importer
from wsdtui.text.folding import fold
from wsdtui.text.languages import language_code, looks_english
from wsdtui.workbench.bench import Workbench, scratch_bench
from wsdtui.workbench.phrases import counted, listed

_LANGUAGE_SAMPLE = 200

Source = tuple[str, Iterable[ImportItem]]  # a file's name and what it holds


@dataclass
class ImportReport:
    counts: Counts = field(default_factory=Counts)
    forms: Counter[str] = field(default_factory=Counter)
    skipped: Counter[str] = field(default_factory=Counter)
    first_skipped: dict[str, str] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        counts = self.counts
        lines = [
            f"{counts.new.total():,} new, {counts.known:,} known, {self.skipped.total():,} skipped."
        ]
        if counts.new:
            lines.append(f"Words: {listed(counts.new)}.")
        lines.append(f"Forms: {listed(self.forms)}.")
        extras = {"label": counts.labels, "proposal": counts.proposals}
        extras |= {"sense": counts.senses, "seed": counts.seeds}
        if added := [counted(count, noun) for noun, count in extras.items() if count]:
            lines.append(f"Added {', '.join(added)}.")
        if counts.repeated:
            lines.append(f"Of the known, {counts.repeated:,} are repeats within this import.")
        if counts.renamed:
            lines.append(
                f"{counted(counts.renamed, 'id')} belonged to different contexts, "
                "so the new ones are prefixed with their file's name."
            )
        return lines + self.reasons() + self.notices

    def reasons(self) -> list[str]:
        return [
            f"Skipped {count:,}: {reason} (first in {self.first_skipped[reason]})."
            for reason, count in self.skipped.most_common()
        ]


def import_files(
    bench: Workbench, paths: Sequence[Path], options: ReadOptions, dry_run: bool = False
) -> ImportReport:
    if dry_run:
        with scratch_bench(bench.progress, copy_of=bench) as copy:
            report = import_files(copy, paths, options)
        report.notices.append("This was a dry run: nothing was stored.")
        return report
    lang = language_code(options.lang) if options.lang else ""
    known = words.find(bench.db, options.word) if options.word else None
    options = replace(options, lang=lang or (known.lang if known else ""))
    names = ", ".join(path.name or str(path) for path in paths[:3])
    summary = f"import {names}{' and more' if len(paths) > 3 else ''}"
    return store_sources(bench, read(paths, options, bench.progress), summary, lang)


def store_sources(
    bench: Workbench, sources: Iterable[Source], summary: str, lang: str = ""
) -> ImportReport:
    """Store everything or nothing."""
    report = ImportReport()
    importer = Importer(bench.db, bench.annotator, summary, lang, bench.progress)
    sample: list[Context] = []
    try:
        for name, items in sources:
            for batch in batched(_contexts(name, items, importer, report)):
                importer.add(name, batch)
                for target, count in Counter([c.text[c.start : c.end] for c in batch]).items():
                    report.forms[fold(target)] += count
                sample += batch[: _LANGUAGE_SAMPLE - len(sample)]
        if not report.forms:
            reasons = report.reasons() + report.notices
            raise UserError(" ".join(["No contexts were found.", *reasons[:3]]))
        report.counts = importer.finish()
    except BaseException:
        with suppress(UserError):  # on a full disk, the next import clears up instead
            importer.abandon()
        raise
    if not lang:
        report.notices += _language_doubt(bench, sample)
    return report


def _contexts(
    name: str, items: Iterable[ImportItem], importer: Importer, report: ImportReport
) -> Iterator[Context]:
    for item in items:
        if isinstance(item, Context):
            yield item
        elif isinstance(item, Entry):
            importer.declare(item)
        elif isinstance(item, Skipped):
            report.skipped[item.reason] += 1
            report.first_skipped.setdefault(
                item.reason, f"{name}, line {item.line}" if item.line else name
            )
        elif isinstance(item, Notice):
            report.notices.append(item.message)


def _language_doubt(bench: Workbench, sample: Sequence[Context]) -> list[str]:
    word = words.find(bench.db, sample[0].word)
    if word and word.lang == "en" and len(sample) > 9 and not looks_english(c.text for c in sample):
        return ["The text was read as English but does not look it. Import it again with --lang."]
    return []
