"""Undo. It is read from the project, so it survives a restart, and it is each person's own."""

from contextlib import nullcontext
from typing import NamedTuple

from wsdtui.domain.errors import UserError
from wsdtui.store import actions, imports, judgments, senses
from wsdtui.store.actions import Action
from wsdtui.store.senses import Inventory
from wsdtui.workbench.bench import Workbench
from wsdtui.workbench.senses import outcomes_following


class Undone(NamedTuple):
    action: Action
    rows: dict[int, list[int]]  # the contexts whose judgments were taken back, by word id


def last_action(bench: Workbench) -> Action:
    if action := actions.latest(bench.db, bench.annotator):
        return action
    raise UserError(f"{bench.annotator} has nothing to undo.")


def history(bench: Workbench, count: int) -> list[Action]:
    return actions.history(bench.db, count)


def undo(bench: Workbench, action_id: int | None = None) -> Undone:
    """Reverse this annotator's last action, or the one with that id."""
    db = bench.db
    with db.writing():
        action = last_action(bench) if action_id is None else _own_action(bench, action_id)
        if action.kind == "import":
            imports.withdraw(db, action)
        if action.kind in ("import", "senses") and senses.used_by_others(db, action.id):
            raise UserError(f"Cannot undo '{action.summary}': later work uses a sense it added.")
        changes_senses = action.kind == "senses" and action.word
        with outcomes_following(db, action.word or 0) if changes_senses else nullcontext():
            actions.reverse(db, action)
        rows = judgments.rows_of_action(db, action.id)
        for word, judged in rows.items():
            judgments.refresh(db, Inventory(db, word), judged)
    return Undone(action, rows)


def _own_action(bench: Workbench, action_id: int) -> Action:
    action = actions.find(bench.db, action_id)
    if not action or action.state != "done":
        raise UserError(f"There is no action {action_id} to undo. See: wsdtui history")
    if action.annotator != bench.annotator:
        raise UserError(f"Action {action_id} is {action.annotator}'s, and only they can undo it.")
    return action
