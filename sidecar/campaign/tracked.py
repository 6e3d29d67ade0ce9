"""One creature of a campaign: its rules, its stored state and its View."""

from operator import attrgetter
from secrets import token_hex
from typing import Self

from msgspec import Raw, Struct, structs

import rules
from rules import Creature, Effect, Library, NotAllowed, Rejected, Report, RuleSet
from rules.engine.naming import icons
from rules.engine.record import decode
from rules.engine.refit import is_current, refit, standing
from rules.engine.runner import Standing
from sidecar.campaign.events import Track
from sidecar.protocol import UNTRACKED, View, encode
from sidecar.storage.saved import Saved

_key = attrgetter("key")


def _roll_id() -> str:
    """Random, since a count would go back with an undo or a restored backup."""
    return token_hex(8)


class Tracked(Struct):
    """A creature at one revision. Without `creature` it is frozen or untracked."""

    saved: Saved
    view: View
    creature: Creature | None
    refitted: "tuple[Saved, Report] | None" = None
    """If its rule file has been edited since it was stored: what was stored, and what the edit did."""

    @classmethod
    def open(cls, id: str, saved: Saved, library: Library, now: int, under: RuleSet | None = None) -> Self:
        """Bring a stored creature back, from `under` if that is known. If no rules take it, it is frozen."""
        if not saved.tracked:
            return cls(saved, _without_rules(id, saved, None), None)
        try:
            ruleset, record = library.find(saved.ruleset), bytes(saved.record)
            if not is_current(ruleset, record):
                return cls.refit(id, saved, under, ruleset, now)
            creature = Creature.load(ruleset, record, now=now, roll_id=_roll_id)
        except Exception as error:  # A rule set from another package may fail in any way.
            return cls(saved, _without_rules(id, saved, why_refused(error)), None)
        return cls.of(creature, id, saved.name, saved.npc, saved.revision, saved.stamp)

    @classmethod
    def refit(cls, id: str, saved: Saved, under: RuleSet | None, edited: RuleSet, now: int) -> Self:
        """A stored creature under an edited rule file. Raises `BadStats` if its facts no longer fit."""
        was = _standing(saved, under)
        creature, report = refit(edited, bytes(saved.record), was, now=now, roll_id=_roll_id)
        new = cls.of(creature, id, saved.name, saved.npc, saved.revision, saved.stamp)
        if _face(new.saved) != _face(saved):
            new.saved.revision = new.view.revision = saved.revision + 1
            report.text, report.notable = (
                f"The rule file of {edited.name} has changed. {report.text}".rstrip(),
                True,
            )
            new.refitted = saved, report
        return new

    @property
    def ruleset(self) -> RuleSet | None:
        """The rules that it is being played under, if any."""
        return self.creature.ruleset if self.creature else None

    @classmethod
    def of(cls, creature: Creature, id: str, name: str, npc: bool, revision: int, stamp: str | None) -> Self:
        """Take a snapshot of the rules' creature, to store and to show."""
        seen, ruleset = creature.view(), creature.ruleset.id
        keys = [*map(_key, seen.effects)]
        record = Raw(creature.dump())
        saved = Saved(
            name,
            ruleset,
            npc,
            revision,
            record,
            seen.state,
            seen.hp,
            seen.max_hp,
            keys,
            seen.penalties,
            stamp,
        )
        view = View(*structs.astuple(seen), id, name, ruleset, npc, revision, stamp)  # type: ignore[call-arg]
        return cls(saved, view, creature)

    def rules(self, now: int) -> Creature:
        """Its rules, ready for an event."""
        if self.creature is None:
            raise self.refusal()
        self.creature.now = now
        return self.creature

    def refusal(self) -> NotAllowed:
        """What an event is told while the creature is frozen."""
        return NotAllowed(f"{self.saved.name} is frozen, and keeps its wounds. {self.view.frozen}")

    def after(self, creature: Creature) -> Self:
        """The next revision, if an event has changed its rules' creature."""
        saved = self.saved
        if Raw(creature.dump()) == saved.record:
            return self
        return self.of(creature, self.view.id, saved.name, saved.npc, saved.revision + 1, saved.stamp)

    def frozen_as(self, saved: Saved) -> Self:
        """The same creature as it was stored, with no rules to ask."""
        return type(self)(saved, _without_rules(self.view.id, saved, "Its rule file has changed."), None)

    def untracked(self) -> Self:
        """The next revision, which keeps its wounds and shows none."""
        saved = structs.replace(self.saved, tracked=False, revision=self.saved.revision + 1)
        return type(self)(saved, _without_rules(self.view.id, saved, None), None)


def track(
    event: Track, old: Tracked | None, original: Tracked | None, ruleset: RuleSet, now: int
) -> tuple[Tracked, Report]:
    """Give a creature new facts. It has the wounds of `original`, which may be itself."""
    npc = event.npc is True
    if original and original is old and _is_another_life(original.saved, event):
        original = None
    continues = old is not None and old.saved.tracked
    if original:
        creature, report = refit(
            ruleset,
            bytes(original.saved.record),
            _standing(original.saved, original.ruleset),
            event.stats,
            options=event.options,
            npc=npc,
            hp=event.hp,
            bar=event.bar,
            afresh=event.afresh is True,
            now=now,
            roll_id=_roll_id,
        )
        if not continues:
            creature.reissue_rolls()
    else:
        creature = Creature(
            ruleset,
            event.stats,
            options=event.options,
            npc=npc,
            hp=event.hp,
            now=now,
            roll_id=_roll_id,
            bar=event.bar,
        )
        report = Report()
    if event.lost is not None and (most := creature.view().max_hp) is not None:
        corrected = creature.track(event.stats, options=event.options, npc=npc, hp=most - event.lost)
        report.text = f"{report.text} {corrected.text}".strip()
    revision = old.saved.revision if old else 0
    new = Tracked.of(creature, event.creature, event.name, npc, revision, event.stamp)
    if old and encode(new.saved) == encode(old.saved) and new.view == old.view:
        return old, report
    new.saved.revision = new.view.revision = revision + 1

    if event.reason:
        opening = event.reason
    elif old and continues and old.saved.ruleset == ruleset.id:
        opening = "Its set-up changes." if event.change else "Its figures change."
    elif original and original is not old:
        opening = f"Tracked under {ruleset.name}, with the wounds of {original.saved.name}."
    else:
        opening = f"Tracked under {ruleset.name}."
    report.text = f"{opening} {report.text}".rstrip()
    report.notable |= bool(old and event.change and new.view.penalties != old.view.penalties)
    return new, report


def _standing(saved: Saved, ruleset: RuleSet | None) -> Standing:
    return standing(saved.state, saved.hp, saved.max_hp, ruleset)


def _face(saved: Saved) -> tuple[object, ...]:
    """All that shows of a stored creature."""
    rolls = [roll.id for roll in decode(saved.record).rolls]
    return saved.state, saved.hp, saved.max_hp, saved.effects, saved.penalties, rolls


def _is_another_life(saved: Saved, event: Track) -> bool:
    """An adventure that is imported again brings back its dead under their old ids, with full bars."""
    if not event.new or saved.state != "dead" or event.hp is None:
        return False
    return saved.hp is not None and min(event.hp, saved.max_hp or 0) > max(saved.hp, 0)


def _without_rules(id: str, saved: Saved, frozen: str | None) -> View:
    last_seen = rules.View(
        saved.state if frozen else UNTRACKED,
        saved.hp,
        saved.max_hp,
        [Effect(key, words(key), icons.path(None, key, "frozen"), frozen) for key in saved.effects]
        if frozen
        else [],
        saved.penalties if frozen else {},
        values={},
        actions=[],
        choices={},
        stat_changes={},
        rolls=[],
        deadline=None,
        recovery=None,
    )
    return View(
        **structs.asdict(last_seen),
        id=id,
        name=saved.name,
        ruleset=saved.ruleset,
        npc=saved.npc,
        revision=saved.revision,
        stamp=saved.stamp,
        frozen=frozen,
    )


def why_refused(error: Exception) -> str:
    """What to tell the GM when a rule set cannot take a creature."""
    return str(error) if isinstance(error, Rejected) else f"Its rule set failed: {error!r}."


def words(key: str) -> str:
    """The label of a key whose rule set cannot be asked."""
    return key.replace("-", " ").capitalize()
