"""Writes incoming contexts, labels and senses in short batches that become visible at once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from wsdtui.domain.gold import RETURNED_QUEUE, derive, meaning
from wsdtui.domain.records import Context, Entry, Judgment, Progress, Proposal, Sense
from wsdtui.domain.seeds import parse_seed
from wsdtui.store import actions, imports, judgments, proposals, runs, senses, words
from wsdtui.store.database import Project, to_json
from wsdtui.store.identity import Identities, Placement, digest
from wsdtui.store.senses import Inventory
from wsdtui.store.words import Word
from wsdtui.text.languages import default_language, language_code

_Placed = tuple[Placement, Context]


@dataclass
class Counts:
    new: Counter[str] = field(default_factory=Counter)  # by word
    known: int = 0
    repeated: int = 0  # those of the known that this very import brought
    renamed: int = 0
    labels: int = 0
    proposals: int = 0
    senses: int = 0
    seeds: int = 0


class Importer:
    """Call `add` and `declare`, then `finish` or `abandon`."""

    def __init__(self, db: Project, annotator: str, summary: str, lang: str, progress: Progress):
        self._db = db
        self._lang = lang
        self._action, self._first_row = imports.begin(db, annotator, summary, progress)
        self._at = actions.timestamp()
        self._identities = Identities(db, self._first_row)
        self._words: dict[str, Word] = {}
        self._created: dict[tuple[str, str], Word] = {}
        self._inventories: dict[int, Inventory] = {}
        self._entries: list[Entry] = []
        self._declared_lang: dict[str, str] = {}
        self._passage = ("", 0)
        self._new_passages: list[tuple[int, str]] = []
        self._held: Counter[int] = Counter()
        self._rejudged: dict[int, set[int]] = defaultdict(set)
        self._stars: list[int] = []
        self._cleared = False
        self.counts = Counts()

    def declare(self, entry: Entry) -> None:
        """Take a language, senses and seeds, for the contexts that follow."""
        if entry.lang:
            self._declared_lang[entry.word] = language_code(entry.lang)
        if entry.senses or entry.seeds:
            self._entries.append(entry)

    def add(self, file: str, contexts: Sequence[Context]) -> None:
        if not self._cleared:
            imports.clear_leftovers(self._db, self._action)
            self._cleared = True
        self._meet_words({context.word: None for context in contexts})
        batch = [(self._words[context.word], context) for context in contexts]
        rows = []
        annotated: dict[int, list[_Placed]] = defaultdict(list)
        for (word, c), place in zip(batch, self._identities.place(file, batch), strict=True):
            if place.id:
                meta = to_json(dict(c.meta)) if c.meta else "{}"
                passage = self._passage_key(c) if c.passage else None
                head = (place.row, place.id, word.id, self._action, place.fingerprint)
                rows.append((*head, c.doc, c.start, c.end, c.starred, passage, meta, c.text))
                self._held[word.id] += 1
            else:
                self.counts.known += 1
                self.counts.repeated += place.row >= self._first_row
                self._stars += [place.row] * c.starred
            if c.judgments or c.proposals:
                annotated[word.id].append((place, c))
        with self._db.writing():
            imports.beat(self._db, self._action)
            self._db.add_many("passages", self._new_passages, "INSERT OR IGNORE")
            self._db.add_many("contexts", rows)
            for word_id, placed in annotated.items():
                self._add_annotations(word_id, placed)
        self._new_passages = []

    def finish(self) -> Counts:
        self._meet_words({})
        db, met = self._db, {word.id: word for word in self._words.values()}
        self.counts.new.update({met[word].name: count for word, count in self._held.items()})
        self.counts.renamed = self._identities.renamed
        with db.writing():
            imports.beat(db, self._action)
            actions.set_state(db, self._action, "done")
            db.add_many("holdings", [(w, self._action, count) for w, count in self._held.items()])
            for word in met.values():
                if self._lang and self._lang != word.lang:
                    actions.edit(db, self._action, "words", word.id, lang=self._lang)
            for row in self._stars:
                actions.edit(db, self._action, "contexts", row, starred=1)
            for word_id, inventory in self._inventories.items():
                self._settle(inventory, self._rejudged[word_id])
        return self.counts

    def abandon(self) -> None:
        with self._db.writing():
            actions.set_state(self._db, self._action, "abandoned")

    def _settle(self, began_with: Inventory, rejudged: set[int]) -> None:
        """Bring outcomes up to date, also with what others did to the senses meanwhile."""
        db, word = self._db, began_with.word
        now = Inventory(db, word)
        first: dict[str, int] = {}
        for stored in sorted(now.live, key=lambda stored: stored.action == self._action):
            if (twin := first.setdefault(stored.sense.name, stored.id)) != stored.id:
                actions.edit(db, self._action, "senses", stored.id, merged_into=twin)
                now = Inventory(db, word)
        if gone := set(began_with.ids.values()) - set(now.ids.values()):
            rejudged.update(judgments.rows_naming(db, word, gone))
        judgments.refresh(db, now, rejudged)

    def _meet_words(self, names: Iterable[str]) -> None:
        wanted = [*(entry.word for entry in self._entries), *names]
        strangers = [name for name in wanted if name not in self._words]
        if not strangers and not self._entries:
            return
        with self._db.writing():
            imports.beat(self._db, self._action)
            for name in strangers:
                self._words[name] = words.find(self._db, name) or self._create_word(name)
            for entry in self._entries:
                self._add_entry(self._words[entry.word].id, entry)
        self._entries = []

    def _create_word(self, name: str) -> Word:
        if words.key(name) not in self._created:
            declared = self._declared_lang.get(name) or self._declared_lang.get("")
            lang = self._lang or declared or default_language(name)
            self._created[words.key(name)] = words.create(self._db, name, lang)
        return self._created[words.key(name)]

    def _inventory(self, word: int) -> Inventory:
        if word not in self._inventories:
            self._inventories[word] = Inventory(self._db, word, self._action)
        return self._inventories[word]

    def _add_sense(self, word: int, sense: Sense) -> str:
        senses.add_sense(self._db, word, self._action, sense)
        self._inventories.pop(word, None)
        self._inventory(word)
        self.counts.senses += 1
        return sense.name

    def _sense(self, word: int, name: str) -> str:
        return self._inventory(word).successor(name) or self._add_sense(word, Sense(name))

    def _add_entry(self, word: int, entry: Entry) -> None:
        # What the user has removed stays removed when the same file is imported again.
        for sense in entry.senses:
            if not self._inventory(word).ever_had(sense.name):
                self._add_sense(word, sense)
        inventory = self._inventory(word)
        had = {seed[1:] for seed in senses.seeds(self._db, inventory, removed_too=True)}
        for seed in entry.seeds:
            name, pattern = inventory.successor(seed.sense), str(parse_seed(seed.pattern))
            if name and (name, pattern) not in had:
                had.add((name, pattern))
                senses.add_seed(self._db, word, self._action, inventory.ids[name], pattern)
                self.counts.seeds += 1

    def _passage_key(self, context: Context) -> int:
        if context.passage is not self._passage[0]:
            self._passage = (context.passage, digest(context.passage))
            self._new_passages.append((self._passage[1], context.passage))
        return self._passage[1]

    def _add_annotations(self, word: int, placed: Sequence[_Placed]) -> None:
        db, inventory = self._db, self._inventory(word)
        known = [place.row for place, _ in placed if not place.id]
        stored = judgments.load(db, inventory, known, self._action)
        undone = judgments.undone_by_people(db, known)
        offered = proposals.load(db, inventory, runs.current(db, word), known)
        judged: list[tuple[int, Judgment]] = []
        proposed: list[tuple[int, Proposal]] = []
        outcomes = []
        for place, context in placed:
            row = place.row
            earlier = stored.setdefault(row, [])
            incoming = context.judgments
            if not place.id:
                incoming = tuple(self._unseen(word, row, incoming, earlier, undone))
                self._rejudged[word].update([row] * bool(incoming))
            fresh = [self._as_stored(word, judgment) for judgment in incoming]
            earlier += fresh
            judged += [(row, judgment) for judgment in fresh]
            if place.id and fresh:
                outcomes.append((row, self._action, derive(fresh)))
            sources = {proposal.source for proposal in offered.get(row, ())}
            proposed += [
                (row, proposal._replace(sense=self._sense(word, proposal.sense)))
                for proposal in context.proposals
                if proposal.source not in sources
            ]
        inventory = self._inventory(word)
        judgments.append(db, self._action, inventory, judged)
        judgments.save_outcomes(db, inventory, outcomes)
        proposals.add_from_agents(db, self._action, inventory, proposed)
        self.counts.labels += len(judged)
        self.counts.proposals += len(proposed)

    def _as_stored(self, word: int, judgment: Judgment) -> Judgment:
        names = tuple(dict.fromkeys([self._sense(word, name) for name in judgment.senses]))
        return judgment._replace(senses=names, at=judgment.at or self._at)

    def _unseen(
        self,
        word: int,
        row: int,
        incoming: Sequence[Judgment],
        stored: Sequence[Judgment],
        undone: set[tuple[int, str, str]],
    ) -> Iterable[Judgment]:
        """Those of a known context's judgments that the project does not have yet."""
        successor = self._inventory(word).successor
        for judgment in incoming:
            if judgment.at and judgment.role != "file":
                had = any((j.annotator, j.at) == (judgment.annotator, judgment.at) for j in stored)
                if not had and (row, judgment.annotator, judgment.at) not in undone:
                    yield judgment
                continue
            says = meaning(
                judgment._replace(senses=tuple(successor(s) or s for s in judgment.senses))
            )
            own = [j for j in stored if j.role == "file" and j.annotator == judgment.annotator]
            if any(meaning(j) == says for j in (own[-1:] if own and not judgment.at else stored)):
                continue
            if own and own[-1].queue == RETURNED_QUEUE:
                continue
            if row >= self._first_row and own:
                # One file gave the same context two labels: let them be a dispute.
                judgment = judgment._replace(annotator=f"{judgment.annotator} (repeated row)")
            yield judgment
