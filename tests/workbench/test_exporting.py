from collections import Counter

from tests.support import ANSWERS, json_lines


def read_splits(folder):
    return {
        n: json_lines((folder / f"gold.{n}.jsonl").read_text()) for n in ("train", "dev", "test")
    }


def test_splits_are_seeded_stratified_and_share_no_document_or_text(sample, tmp_path):
    sample.label("user1", ANSWERS)
    twins = [
        {"word": "bank", "text": "The same bank.", "doc": f"d{n}", "sense": "money"}
        for n in range(9)
    ]
    sample.add(twins)
    command = ("export", "-o", tmp_path / "gold.jsonl", "--split", "60,20,20")
    sample.run(*command)
    splits = read_splits(tmp_path)
    assert sum(map(len, splits.values())) == len(ANSWERS) + 9
    for field in ("doc", "text"):
        sides = Counter(value for rows in splits.values() for value in {row[field] for row in rows})
        assert max(sides.values()) == 1
    for sense in ("living", "factory", "money", "shore", "season"):
        counts = [sum(row["sense"] == sense for row in rows) for rows in splits.values()]
        assert 0.45 < counts[0] / sum(counts) < 0.75
        assert min(counts) > 0
    sample.run(*command)
    assert read_splits(tmp_path) == splits
    sample.run(*command, "--seed", 1)
    assert read_splits(tmp_path) != splits


def test_card_says_who_labelled_and_how(bank, tmp_path):
    bank.run("sense add", "bank", "money", "--gloss", "a | <b>")
    bank.label("user1", {"b0": {"sense": "money", "suggestion_visible": False}, "b1": "shore"})
    bank.label("user2", {"b1": "shore"})
    bank.run("export", "--card", tmp_path / "card.md")
    card = (tmp_path / "card.md").read_text()
    for line in (
        "| gold | 2 |",
        "| user1 | person | 2 |",
        "| Labelled with no suggestion in sight | 1 |",
        r"| money | a \| \<b\> | 1 | 0 |",
        "observed 100%, kappa undefined",
        "No audit was tried",
    ):
        assert line in card


def test_export_never_replaces_a_project(bank):
    bank.label("user1", {"b0": "money"})
    assert "is a project" in bank.refuse("export", "-o", bank.path)
    assert "is a project" in bank.refuse("export", "--card", bank.path)
    assert bank.gold() == {"b0": "money"}


def test_gold_view_is_the_gold(bank):
    bank.label(
        "user1", {"b0": "money", "b1": {"senses": ["shore", "money"]}, "b2": {"verdict": "skip"}}
    )
    assert bank.sql("SELECT id, word, sense, senses, annotator FROM gold") == [
        ("b0", "bank", "money", '["money"]', "user1"),
        ("b1", "bank", "shore", '["shore","money"]', "user1"),
    ]


def test_export_refuses_a_name_that_would_mislead_or_collide(bank, tmp_path):
    assert "does not write" in bank.refuse("export", "-o", tmp_path / "a.tsv")
    assert "replace" in bank.refuse("export", "-o", tmp_path / "a", "--card", tmp_path / "a")
