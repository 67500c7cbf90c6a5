"""Exporting a tier of the dataset, whole or in splits, and saying what was left out."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

from wsdtui.domain.errors import UserError
from wsdtui.domain.gold import Outcome, derive
from wsdtui.domain.models import is_calibrated
from wsdtui.domain.records import Context, Proposal, Row
from wsdtui.formats.writing import write
from wsdtui.stats import splits
from wsdtui.store import audits, contexts, judgments, runs
from wsdtui.store.audits import Audit
from wsdtui.store.database import is_database
from wsdtui.store.words import Word, main_language
from wsdtui.text.folding import fold
from wsdtui.workbench import status
from wsdtui.workbench.bench import Workbench
from wsdtui.workbench.phrases import counted
from wsdtui.workbench.standing import unreviewed, with_history

SPLIT_NAMES = ("train", "dev", "test")
_FORMAT_OF_SUFFIX = {".csv": "csv", ".xlsx": "xlsx", ".xml": "senseval"}


@dataclass(frozen=True)
class Selection:
    word: str | None = None
    tier: Literal["gold", "silver", "all"] = "gold"
    confidence: float | None = None  # by default, every proposal of the latest bootstrap
    settled: bool = False  # also unassignable, name and not-target
    agents: bool = False  # also agents' proposals, in silver
    audit: int | None = None  # silver from this audit's snapshot


@dataclass
class ExportReport:
    tiers: Counter[str] = field(default_factory=Counter)
    files: list[Path] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        kinds = ", ".join(f"{count:,} {tier}" for tier, count in self.tiers.most_common())
        where = f" to {', '.join(map(str, self.files))}" if self.files else ""
        heading = f"Exported {counted(self.tiers.total(), 'row')}{f' ({kinds})' if kinds else ''}"
        return [f"{heading}{where}.", *self.notes]


def export(
    bench: Workbench,
    selection: Selection,
    path: Path | None,
    format: str = "",
    shares: Sequence[float] = (),
    seed: int = 0,
) -> ExportReport:
    """Write to `path`, or to stdout. With `shares`, write one file for each split."""
    words = _selected_words(bench, selection)
    report = ExportReport()
    for destination, wanted in _parts(bench, selection, path, shares, seed):
        tiers: Counter[str] = Counter()
        stream = partial(_counted_rows, bench, selection, wanted, tiers)
        report.files += write_rows(stream, destination, words, format)
        report.tiers += tiers
    report.notes = _notes(bench, selection, words, report.tiers)
    return report


def write_rows(
    stream: Callable[[], Iterable[Row]], path: Path | None, words: Sequence[Word], format: str = ""
) -> list[Path]:
    check_destination(path)
    format = format or _FORMAT_OF_SUFFIX.get(path.suffix.lower() if path else "", "jsonl")
    return write(stream, format, path, main_language(words))


def _counted_rows(
    bench: Workbench, selection: Selection, wanted: Callable[[Row], bool], tiers: Counter[str]
) -> Iterator[Row]:
    tiers.clear()  # a writer may read the rows twice
    for row in filter(wanted, rows(bench, selection)):
        tiers[row.tier] += 1
        yield row


def check_destination(path: Path | None) -> None:
    """An export replaces its file, so it must never be aimed at a project."""
    if path and is_database(path):
        raise UserError(f"{path} is a project. Choose another name for the export.")


def rows(bench: Workbench, selection: Selection) -> Iterator[Row]:
    """The selected rows, word by word."""
    words = _selected_words(bench, selection)
    audit = _audit(bench, selection.audit) if selection.audit else None
    done, total = 0, sum(word.contexts for word in words)
    for word in words:
        for page in _pages(bench, word, selection, audit):
            for context in page:
                if row := _row(context, selection):
                    yield row
            done += len(page)
            bench.progress("Exporting", done, None if selection.tier == "gold" else total)


def _selected_words(bench: Workbench, selection: Selection) -> list[Word]:
    words = bench.words(selection.word)
    if not selection.audit:
        return words
    audited = _audit(bench, selection.audit).word
    return [word for word in words if word.id == audited]


def _audit(bench: Workbench, audit_id: int) -> Audit:
    for word in bench.words():
        for audit in audits.every(bench.db, word.id):
            if audit.id == audit_id:
                return audit
    raise UserError(f"There is no audit {audit_id}. List them with: wsdtui audit PROJECT --list")


def _pages(
    bench: Workbench, word: Word, selection: Selection, audit: Audit | None
) -> Iterator[list[Context]]:
    db, inventory = bench.db, bench.inventory(word)
    if selection.tier == "gold":
        for outcomes in judgments.outcome_pages(db, word.id):
            page = contexts.load(
                db, [row for row, state, *_ in outcomes if state in ("gold", "settled")]
            )
            yield list(with_history(db, inventory, None, page).values())
        return
    run = None if audit else runs.current(db, word.id)
    for page in contexts.pages(db, word.id):
        page = with_history(db, inventory, run, page)
        if audit:
            source, calibrated = f"{audit.model}, audit {audit.id}", is_calibrated(audit.model)
            for row, sense, confidence in audits.items(db, audit.id, list(page)):
                if name := inventory.name_of(sense):
                    frozen = Proposal(source, name, confidence, "", "bootstrap", calibrated)
                    page[row] = page[row]._replace(proposals=(frozen, *page[row].proposals))
        yield list(page.values())


_UNJUDGED = Outcome()


def _row(context: Context, selection: Selection) -> Row | None:
    outcome = derive(context.judgments) if context.judgments else _UNJUDGED
    everything = selection.tier == "all"
    if outcome.judgment:
        if outcome.state == "settled" and not (selection.settled or everything):
            return None
        if context.proposals and not everything:
            context = context._replace(proposals=())
        return Row(
            context, "gold" if outcome.senses else "settled", outcome.senses, outcome.judgment
        )
    if selection.tier == "gold":
        return None
    for proposal in unreviewed(outcome, context.proposals):
        allowed = everything or selection.agents or proposal.kind == "bootstrap"
        if allowed and (proposal.confidence or 0) >= (selection.confidence or 0):
            if not everything and len(context.proposals) > 1:
                context = context._replace(proposals=(proposal,))
            return Row(context, "proposal", (proposal.sense,), None, proposal)
    if not everything:
        return None
    return Row(context, outcome.state if outcome.state in ("disputed", "waiting") else "open")


def _parts(
    bench: Workbench, selection: Selection, path: Path | None, shares: Sequence[float], seed: int
) -> Iterator[tuple[Path | None, Callable[[Row], bool]]]:
    """Each file to write, with the test for its rows."""
    if not shares:
        yield path, bool
        return
    if not path:
        raise UserError("Splits go to several files. Name them with -o, such as -o gold.jsonl.")
    ids: list[str] = []

    def items() -> Iterator[tuple[object, list[object]]]:
        for context, _, senses, *_ in rows(bench, selection):
            ids.append(context.id)
            same_text = hash(" ".join(fold(context.text).split()))
            yield (context.word, senses), [same_text, *filter(None, [context.doc])]

    sides = splits.assign(items(), [share / sum(shares) for share in shares], seed)
    side_of = dict(zip(ids, sides, strict=True))
    for side, name in enumerate(SPLIT_NAMES):
        if shares[side]:
            destination = path.with_suffix(f".{name}{path.suffix}")
            yield destination, lambda row, side=side: side_of.get(row.context.id) == side  # type: ignore[misc]


def _notes(
    bench: Workbench, selection: Selection, words: Sequence[Word], tiers: Counter[str]
) -> list[str]:
    if selection.tier == "all":
        return []
    left: Counter[str] = Counter()
    notes = set()
    for word in words:
        counts = status.of_word(bench, word)
        left.update({"unreviewed proposals": counts.proposed, "open": counts.open})
        left.update(disputed=counts.disputed, settled=counts.settled)
        left["waiting for a second annotator"] += counts.waiting
        if selection.tier == "silver" and (run := runs.current(bench.db, word.id)):
            if not is_calibrated(run.model):
                notes.add(f"Proposals by {run.model} are uncalibrated: N is not a true rate.")
            if (selection.confidence or 1) < run.confidence:
                notes.add(
                    f"The latest bootstrap kept proposals at {run.confidence:g} and above only."
                )
    left.subtract({"unreviewed proposals": tiers["proposal"], "settled": tiers["settled"]})
    omitted = ", ".join(f"{count:,} {kind}" for kind, count in left.items() if count > 0)
    lines = [f"Left out: {omitted}."] if omitted else []
    if not tiers:
        lines.append("There is no gold yet: label contexts, or accept proposals, to make some.")
    return lines + sorted(notes)
