"""A campaign: its events, applied in order, once each, and stored before they are answered."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from math import floor
from secrets import token_hex
from typing import Any, get_args

from msgspec import Raw, structs

from rules import BadEvent, Library, NotAllowed, Rejected, Report
from sidecar import log
from sidecar.campaign import repeated_turns, undo
from sidecar.campaign.events import (
    RULE_FILE,
    Annotate,
    Happening,
    Happenings,
    Known,
    Malformed,
    Mark,
    Time,
    Track,
    Turn,
    Undo,
    Untrack,
    read_event,
)
from sidecar.campaign.frame_changes import FrameChanges
from sidecar.campaign.roster import Roster
from sidecar.campaign.steps import Steps, at_once
from sidecar.protocol import Changed, Preview, Rejection, Update, encode, read_entry
from sidecar.storage.seals import BrokenSeal
from sidecar.storage.store import Store

DAMAGED = "That part of the history is damaged: run `woundkeeper doctor`."


class Campaign:
    """One world's creatures and clock, in memory and in step with its store."""

    def __init__(self, store: Store, library: Library, *, loaded: bool = True) -> None:
        self.store, self.library = store, library
        self.roster = Roster(store, library, loaded=loaded)
        self.clock = store.clock
        self._seq = store.last_seq()
        self._last: tuple[FrameChanges, int] | None = None

    def apply(self, sent: Sequence[Raw], user: str | None = None) -> Update:
        """Apply a frame's events. If the write fails, nothing changes, and `sqlite3.Error` is raised."""
        return at_once(self.applying(sent, user))

    def applying(self, sent: Sequence[Raw], user: str | None) -> Steps[Update]:
        """As `apply`. Between steps the database may be used, but not this campaign.

        Campaigns share the connection, so a frame that has begun to write goes on to its end.
        """
        events = [read_event(raw) for raw in sent]
        with self._changing(user) as changes:
            return (yield from self._apply_all(events, changes))

    def storing_refits(self) -> Steps[list[Raw]]:
        """Store what edited rule files have done to the creatures, and return its entries.

        If the write fails, they are played under the new rules all the same, and it is tried again later.
        """
        refitted, self.roster.refitted = self.roster.refitted, {}
        if not refitted:
            return []
        try:
            with self._changing(None) as changes:
                for id, (stored, report) in refitted.items():
                    if not self.store.database.in_transaction:
                        yield
                    new = self.roster.creatures[id]
                    event = Track(id, stored.name, stored.ruleset, {}, id=token_hex(8), change=RULE_FILE)
                    changes.record(event, new.frozen_as(stored), new, report)
        except sqlite3.Error as error:
            log.warning("change of rules not stored", cause=str(error))
            return []
        return list(changes.entries.values())

    @contextmanager
    def _changing(self, user: str | None) -> Iterator[FrameChanges]:
        """All that is done meanwhile is stored together, or taken back."""
        changes = FrameChanges(self.roster, self._seq, self.clock, user)
        try:
            with self.store.database:
                yield changes
                changes.write()
                if changes.clock != self.clock:
                    self.store.set_clock(changes.clock)
        except BaseException:
            changes.take_back(self.clock)
            raise
        self._last = changes, self.clock
        self._seq, self.clock = changes.seq, changes.clock

    def news(self) -> Changed | None:
        """What the last frame changed, for the campaign's other tabs."""
        assert self._last
        changes, clock = self._last
        changed = Changed(changes.changed(), list(changes.entries.values()), self.clock)
        return changed if changed.creatures or changed.entries or clock != self.clock else None

    def answered(self) -> None:
        """Free what the last frame replaced. That is slow enough to be left until after its answer."""
        self._last = None

    def preview(self, creature: str, event: str | None) -> Preview:
        """What undoing an event, or else the creature's latest, would take back. Nothing changes."""
        try:
            event = event or undo.latest(self.roster, creature)
            rewind = undo.plan(self.roster, event, creature, self.clock)
        except Rejected as refusal:
            return Preview(creature, event, [], None, str(refusal))
        entries = [Raw(row.entry) for row in rewind.rows if row.entry]
        return Preview(creature, event, entries, rewind.new.view, None)

    def _apply_all(self, events: list[Known | Malformed], changes: FrameChanges) -> Steps[Update]:
        done = self.store.accepted([event.id for event in events])
        accepted: list[str] = []
        rejected, database = [], self.store.database
        for event in events:
            if not database.in_transaction:
                yield
            id = event.id
            if id in done:
                if (creature := done[id]) and self.roster.find(creature):
                    changes.named[creature] = None
            elif type(event) is Malformed:
                rejected.append(Rejection(id, BadEvent.code, event.message))
                continue
            else:
                changes.last_creature = None
                try:
                    if type(event) is Time:
                        yield from self._time(event, changes)
                    else:
                        _APPLY[type(event)](self, event, changes)
                except sqlite3.Error:
                    raise
                except Exception as error:
                    rejected.append(_rejection(event, error))
                    continue
                done[id] = changes.last_creature
            assert id
            accepted.append(id)
        views = [self.roster.creatures[id].view for id in changes.named]
        return Update(accepted, rejected, views, list(changes.entries.values()), changes.clock)

    def _happen(self, event: Happening, changes: FrameChanges) -> None:
        old = self.roster.tracked(event.creature)
        creature = old.rules(changes.clock)
        report = event.apply(creature)
        changes.record(event, old, old.after(creature), report)

    def _turn(self, event: Turn, changes: FrameChanges) -> None:
        if event.repeats:
            changes.write()
            old = self.roster.tracked(event.creature)
            changes.record(event, old, *repeated_turns.replay(self.roster, event, changes.clock))
        else:
            self._happen(event, changes)

    def _track(self, event: Track, changes: FrameChanges) -> None:
        changes.record(event, *self.roster.retracked(event, changes.clock))

    def _untrack(self, event: Untrack, changes: FrameChanges) -> None:
        old = self.roster.tracked(event.creature)
        changes.record(event, old, old.untracked(), Report("No longer tracked."))

    def _mark(self, event: Mark, changes: FrameChanges) -> None:
        changes.record_alone(event)

    def _time(self, event: Time, changes: FrameChanges) -> Steps[None]:
        changes.clock = floor(event.now)
        changes.record_alone(event)
        for old in self.roster.take_due(changes.clock):
            if not self.store.database.in_transaction:
                yield
            try:
                creature = old.rules(changes.clock)
                report = creature.time(changes.clock, in_order=event.in_order is True)
            except Exception as error:  # The clock moves for the others, and this one is tried again.
                log.warning("deadline put off", creature=old.view.id, cause=repr(error))
                self.roster.put(old, self.roster.heads[old.view.id])
            else:
                changes.record(event, old, old.after(creature), report)

    def _undo(self, event: Undo, changes: FrameChanges) -> None:
        changes.write()
        rewind = undo.plan(self.roster, event.event, event.creature, changes.clock)
        for row in rewind.rows:
            changes.strike(row)
        changes.record(event, rewind.old, rewind.new, rewind.report, rewind.first_seq, rewind.change)

    def _annotate(self, event: Annotate, changes: FrameChanges) -> None:
        changes.write()
        row = self.store.row(event.seq)
        if not (row and row.entry):
            raise BadEvent(f"This campaign has no entry {event.seq} to add a note to.")
        entry = encode(structs.replace(read_entry(row.entry), note=event.note or None))
        self.store.amend(row.seq, entry, row.undone)
        changes.entries[row.seq] = Raw(entry)
        changes.record_alone(event)


_APPLY: dict[type, Callable[[Campaign, Any, FrameChanges], None]] = {
    **dict.fromkeys(get_args(Happenings), Campaign._happen),
    Turn: Campaign._turn,
    Track: Campaign._track,
    Untrack: Campaign._untrack,
    Mark: Campaign._mark,
    Undo: Campaign._undo,
    Annotate: Campaign._annotate,
}
"""Each kind of event that is done in one step."""


def _rejection(event: Known | Malformed, error: Exception) -> Rejection:
    if isinstance(error, Rejected):
        return Rejection(event.id, error.code, str(error))
    if isinstance(error, BrokenSeal):
        return Rejection(event.id, NotAllowed.code, DAMAGED)
    # Resending would only fail again, and hold up every event behind this one.
    log.error("event failed", id=event.id, exc_info=error)
    message = "A fault in the rules stopped this, and nothing was changed. The sidecar's log has the details."
    return Rejection(event.id, NotAllowed.code, message)
