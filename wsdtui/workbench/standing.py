"""Where a context stands: its judgments, its proposals, and which of those await review."""

from collections.abc import Iterable, Mapping

from wsdtui.domain.gold import UNANSWERED, Outcome
from wsdtui.domain.records import Context, Proposal
from wsdtui.store import judgments, proposals
from wsdtui.store.database import Project
from wsdtui.store.runs import Run
from wsdtui.store.senses import Inventory


def with_history(
    db: Project, inventory: Inventory, run: Run | None, page: Mapping[int, Context]
) -> dict[int, Context]:
    """The same contexts, with their judgments and the proposals of this run and of agents."""
    rows = list(page)
    judged = judgments.load(db, inventory, rows)
    proposed = proposals.load(db, inventory, run, rows)
    return {
        row: Context(*c[:8], tuple(judged.get(row, ())), tuple(proposed.get(row, ())), c.starred)
        for row, c in page.items()
    }


def unreviewed(outcome: Outcome, offered: Iterable[Proposal]) -> list[Proposal]:
    if outcome.state not in UNANSWERED:
        return []
    return [proposal for proposal in offered if proposal.sense not in outcome.rejected]
