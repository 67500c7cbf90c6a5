"""What is gold, and what never becomes it."""

import pytest

from tests.support import Project, as_lines, bank_records
from wsdtui.domain.gold import derive
from wsdtui.domain.records import Judgment


def says(who, *senses, **how):
    return Judgment(who, senses=senses, **how)


def file(*senses, name="f.xml"):
    return says(name, *senses, role="file")


SKIP = says("user1", verdict="skip")
NOT_A = says("user1", "a", verdict="reject")


@pytest.mark.parametrize(
    ("judgments", "state", "senses"),
    [
        ([], "open", ()),
        ([SKIP], "skipped", ()),
        ([NOT_A], "open", ()),
        ([says("user1", "a"), says("user1", "b")], "gold", ("b",)),
        ([says("user1", "a"), SKIP], "skipped", ()),
        ([file("a")], "gold", ("a",)),
        ([file("a"), SKIP], "gold", ("a",)),
        ([file("a"), NOT_A], "open", ()),
        ([file("b"), NOT_A], "gold", ("b",)),
        ([file("a"), says("user1", "b")], "gold", ("b",)),
        ([says("user1", "b"), file("a")], "gold", ("b",)),
        ([file("a"), file("b", name="g.xml")], "disputed", ()),
        ([says("user1", "a", "b"), says("user2", "b", "a")], "gold", ("b", "a")),
        ([says("user1", "a"), says("user2", "a", "b")], "disputed", ()),
        ([says("user2", "a"), NOT_A], "disputed", ()),
        ([says("user2", "a"), SKIP], "gold", ("a",)),
        (
            [says("user1", "a"), says("user2", "b"), says("user3", "b", role="adjudicator")],
            "gold",
            ("b",),
        ),
        ([says("user1", "a", paired=True)], "waiting", ()),
        ([says("user2", "a", paired=True), SKIP], "waiting", ()),
        ([says("user1", "a", paired=True), says("user2", "a", paired=True)], "gold", ("a",)),
        ([says("user1", verdict="name")], "settled", ()),
        ([says("user1", verdict="name"), says("user2", "a")], "disputed", ()),
    ],
)
def test_outcome(judgments, state, senses):
    assert derive(judgments)[:2] == (state, senses)


def test_gold_export_has_only_what_was_accepted_and_says_what_it_left_out(bank):
    bank.propose("bot", {f"b{n}": "money" for n in range(10)})
    reject = {"verdict": "reject", "sense": "money"}
    bank.label("user1", dict.fromkeys(["b0", "b2", "b4"], "money"))
    bank.label("user1", {"b1": reject, "b3": reject, "b5": {"verdict": "skip"}})
    assert bank.gold() == dict.fromkeys(["b0", "b2", "b4"], "money")
    assert "Left out: 5 unreviewed proposals, 2 open." in bank.run("export").stderr


def test_empty_export_says_why(bank):
    result = bank.run("export")
    assert result.stdout == ""
    assert "no gold yet" in result.stderr


def test_skipped_context_comes_back_last_and_in_its_own_queue(bank):
    bank.label("user1", {"b0": {"verdict": "skip"}})
    assert bank.next_ids("bank", 20)[9:] == ["b0"]
    assert bank.next_ids("bank", 20, "--queue", "skipped") == ["b0"]
    assert bank.gold() == {}


def test_correction_outlasts_rounds_and_agents(sample):
    sample.label("user1", {"plant.1": "living"})
    sample.label("user1", {"plant.1": "spy"})
    for _ in range(3):
        sample.run("bootstrap", "--word", "plant", "--confidence", 0.5)
    sample.propose("bot", {"plant.1": "living"})
    assert sample.export("--tier", "silver", "--agents")["plant.1"]["sense"] == "spy"


@pytest.mark.parametrize("model", ["ig-bayes", "naive-bayes", "yu", "serban-tatar"])
def test_rejected_sense_is_never_proposed_again(sample, model):
    bootstrap = ("bootstrap", "--word", "plant", "--confidence", 0.6, "--model", model)
    sample.run(*bootstrap)
    name, record = next(iter(sample.export("--tier", "silver").items()))
    sample.label("user1", {name: {"verdict": "reject", "sense": record["sense"]}})
    sample.label("user1", {name: {"verdict": "skip"}})
    assert name not in sample.export("--tier", "silver")
    sample.run(*bootstrap)
    guesses = {p["id"]: p["sense"] for p in sample.records("predict", "--model", model)}
    assert guesses[name] != record["sense"]
    assert sample.export("--tier", "silver").get(name, {}).get("sense") != record["sense"]


def test_settled_contexts_are_not_asked_again_and_export_on_request(bank):
    bank.label("user1", {"b0": {"verdict": "name"}, "b1": {"verdict": "not-target"}})
    assert not {"b0", "b1"} & set(bank.next_ids("bank", 20))
    assert bank.export() == {}
    assert [r["verdict"] for r in bank.export("--settled").values()] == ["name", "not-target"]


def test_silver_comes_back_as_proposals(sample, tmp_path):
    sample.label("user1", {"plant.1": "living"})
    sample.run("bootstrap", "--confidence", 0.6)
    silver = sample.export("--tier", "silver")
    copy = Project(tmp_path / "copy.db")
    copy.add(silver.values())
    assert copy.gold() == {"plant.1": "living"}
    assert copy.status()["proposed"] == len(silver) - 1 > 20


def test_guesses_cannot_be_piped_into_label(sample):
    guesses = sample.records("predict", "--word", "plant")
    assert "it is a guess" in sample.refuse("label", "-", lines=guesses)
    questions = sample.records("next", "plant")
    assert 'there is no "sense"' in sample.refuse("label", "-", lines=questions)
    assert sample.gold() == {}


def test_silver_marks_uncalibrated_models_and_leaves_agents_out(sample):
    sample.propose("bot", {"bank.1": "money"})
    sample.run("bootstrap", "--word", "plant", "--model", "naive-bayes")
    rows = sample.export("--tier", "silver")
    assert {r["provenance"].get("calibrated", False) for r in rows.values()} == {False}
    assert "bank.1" not in rows
    assert sample.export("--tier", "silver", "--agents")["bank.1"]["tier"] == "proposal"


def test_everything_exported_loads_with_its_authors_and_provenance(bank, tmp_path):
    how = {"queue": "blind", "suggestion_visible": False, "seconds": 2.5, "note": "[/b] =1+1"}
    bank.label("user1", {"b0": {"sense": "money", **how}, "b1": {"senses": ["shore", "money"]}})
    bank.label("user2", {"b0": "money", "b1": "shore", "b2": {"verdict": "unassignable"}})
    for ending in ("jsonl", "csv", "xlsx"):
        exported, copy = tmp_path / f"all.{ending}", Project(tmp_path / f"{ending}.db")
        bank.run("export", "--tier", "all", "-o", exported)
        copy.run("import", exported)
        assert copy.export("--tier", "all") == bank.export("--tier", "all")
        assert "label" not in bank.run("import", exported).stderr


def test_undone_label_does_not_return_with_an_old_export(bank):
    bank.label("user1", {"b0": "money"})
    old = list(bank.export().values())
    bank.run("undo")
    bank.add(old)
    assert bank.gold() == {}


def test_one_file_with_two_labels_for_a_context_is_a_dispute(project):
    record = {"word": "bank", "text": "By the bank."}
    project.add([record | {"sense": "money"}, record | {"sense": "shore"}])
    assert list(project.tiers().values()) == ["disputed"]


def test_corrected_file_replaces_its_own_label_but_not_a_persons(project):
    first, second = bank_records(2)
    project.add([first | {"sense": "shore"}, second | {"sense": "shore"}])
    project.label("user1", {"b1": "shore"})
    project.add([first | {"sense": "money"}, second | {"sense": "money"}])
    assert project.gold() == {"b0": "money", "b1": "shore"}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"id": "b11", "sense": "money"}, "Unknown id 'b11'. Nearest: b1"),
        ({"id": "b1", "sense": "mony"}, "Unknown sense 'mony'. Nearest: money"),
        ({"sense": "money"}, 'no "id"'),
        ({"id": "b1", "verdict": "maybe"}, "must be one of sense, reject"),
        ({"id": "b1", "verdict": "name", "sense": "money"}, "cannot have a sense"),
        ({"id": "b1", "sense": "money", "senses": ["shore"]}, "differ"),
        ({"id": "b1", "sense": "money", "seconds": -1}, "from 0 up"),
    ],
)
def test_one_bad_line_is_named_and_stores_nothing(bank, tmp_path, line, message):
    answers = tmp_path / "answers.jsonl"
    answers.write_text(as_lines([{"id": "b0", "sense": "money"}, line]))
    error = bank.refuse("label", answers)
    assert "answers.jsonl, line 2" in error
    assert message in error
    assert bank.gold() == {}


def test_labels_from_a_spreadsheet(bank, tmp_path):
    sheet = tmp_path / "answers.csv"
    sheet.write_bytes("ID;Sense;Note\r\nb0; Money ;café\r\n".encode("utf-8-sig"))
    bank.run("label", sheet)
    assert bank.gold() == {"b0": "money"}
    assert bank.export()["b0"]["provenance"]["note"] == "café"
