"""What one frame changes: gathered as its events apply, then stored or taken back together."""

from datetime import UTC, datetime

from msgspec import Raw, json, structs

from rules import Report
from sidecar.campaign.events import TYPES, Event
from sidecar.campaign.roster import Roster
from sidecar.campaign.tracked import Tracked, words
from sidecar.protocol import UNTRACKED, Entry, View, encode, read_entry
from sidecar.storage.store import NewRow, Row

_encode_into = json.Encoder().encode_into


def _column(value: object) -> bytearray:
    column = bytearray(512)  # Room for most, since growing takes as long as encoding.
    _encode_into(value, column)
    return column


class FrameChanges:
    """Gathers a frame's rows and entries, and remembers each creature as it was before."""

    def __init__(self, roster: Roster, seq: int, clock: int, user: str | None) -> None:
        self.roster, self.store = roster, roster.store
        self.seq, self.clock, self.user = seq, clock, user
        self.at = datetime.now(UTC)
        self.entries: dict[int, Raw] = {}
        self.named: dict[str, None] = {}
        """The creatures that the answer shows, in order."""
        self.last_creature: str | None = None
        self._before: dict[str, tuple[Tracked | None, int | None]] = {}
        self._rows: list[NewRow] = []

    def record(
        self,
        event: Event,
        old: Tracked | None,
        new: Tracked,
        report: Report,
        undid: int = 0,
        change: str | None = None,
    ) -> None:
        """An event has been applied to a creature, whether or not it changed."""
        view, roster = new.view, self.roster
        id = self.last_creature = view.id
        seq = self.seq = self.seq + 1
        place, previous = self.store.origin + seq, roster.heads.get(id)
        if id not in self._before:
            self._before[id] = old, previous
            self.named[id] = None
        roster.put(new, place)
        written = None
        if event.always_logged or is_news(old, new, report):
            label = new.creature.ruleset.effects[view.state].label if new.creature else words(view.state)
            entry = Entry(
                seq,
                event.id,
                TYPES[type(event)],
                id,
                view.name,
                event.at or self.at,
                self.clock,
                event.user or self.user,
                report.text or f"Now {label}.",
                False,
                view.ruleset,
                view.npc,
                old.view.state if old else UNTRACKED,
                view.state,
                label,
                view.hp,
                view.max_hp,
                report.scar,
                event.scene,
                event.combat,
                event.round,
                event.note,
            )
            event.detail(entry, report)
            entry.fault = report.fault
            if undid:
                entry.undid_from, entry.change = undid, change
            written = _column(entry)
            self.entries[seq] = Raw(written)
        self._rows.append((place, event.id, _column(event), id, previous, _column(new.saved), written, 0))

    def record_alone(self, event: Event) -> None:
        """An event that names no creature has been accepted."""
        self.seq += 1
        self._rows.append((self.store.origin + self.seq, event.id, _column(event), None, None, None, None, 0))

    def strike(self, row: Row) -> None:
        """Mark a stored row as undone."""
        entry = encode(structs.replace(read_entry(row.entry), undone=True)) if row.entry else None
        self.store.amend(row.seq, entry, True)
        if entry and row.seq in self.entries:
            self.entries[row.seq] = Raw(entry)

    def write(self) -> None:
        """Put the rows so far into the open transaction, where an undo can read them."""
        if self._rows:
            creatures = self.roster.creatures
            self.store.append(self._rows, [id for id in self._before if not creatures[id].saved.tracked])
            self._rows = []

    def changed(self) -> list[View]:
        """The Views that the frame has altered."""
        creatures = self.roster.creatures
        return [creatures[id].view for id, (old, _) in self._before.items() if creatures[id] is not old]

    def take_back(self, clock: int) -> None:
        """Put the creatures in memory back as they were before the frame."""
        for id, (old, head) in self._before.items():
            if old and head:
                self.roster.put(self.roster.open(id, old.saved, clock), head)
            else:
                self.roster.forget(id)


def is_news(old: Tracked | None, new: Tracked, report: Report) -> bool:
    """Whether what has come of an event is worth a line of history."""
    return report.notable or old is None or _shown(old.view) != _shown(new.view)


def _shown(view: View) -> tuple[object, ...]:
    effects = [(effect.key, effect.stacks) for effect in view.effects]
    return view.state, view.hp, view.max_hp, effects, [roll.id for roll in view.rolls]
