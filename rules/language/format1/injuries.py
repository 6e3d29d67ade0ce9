"""[injuries], as the conditions, rolls and rules that its tables stand for."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from rules.engine.body import Chart
from rules.engine.errors import BadRuleFile
from rules.engine.naming import icons
from rules.engine.naming.measures import (
    Name,
    Penalties,
    Text,
    duration,
    read_dice,
    read_key,
    read_penalties,
    words,
)
from rules.engine.naming.names import match, numbered, pick
from rules.engine.rolling.dice import Dice
from rules.files.overlay import Document
from rules.language.format1.levels import Cost
from rules.language.script import INJURY

UNTIL_TREATED, FOR_GOOD = "until treated", "for good"
RESPITES = ("stable", "surviving")
"""Out of immediate danger, but as badly hurt as the dying."""


class InjuryResult(Struct, forbid_unknown_fields=True):
    """A row of an injury table. It `lasts`, `kills` or is `harmless`."""

    roll: int | Name
    name: Name
    lasts: Name | None = None
    kills: bool = False
    harmless: bool = False
    penalties: Penalties = {}
    description: Text = ""
    icon: Name | None = None


class InjuryTable(Struct, forbid_unknown_fields=True):
    """A table of lasting injuries, and what calls for a roll on it."""

    on: Annotated[list[Name], Meta(min_length=1, max_length=50)]
    dice: Name
    results: Annotated[list[InjuryResult], Meta(min_length=1, max_length=200)]
    name: Name | None = None
    npcs: bool = False


Tables = Annotated[dict[str, InjuryTable], Meta(max_length=20)]


def translate(tables: Tables, states: Sequence[str], bar: bool, cost: Cost) -> Document:
    """A layer that plays these tables. `states` run from `unhurt` to `dead`."""
    layer: Document = {"conditions": {}, "rolls": {}, "rules": [], "penalties": {}}
    triggers = dict(_triggers(states, bar))
    for number, (name, table) in enumerate(tables.items()):
        where, id = f"injuries.{name[:60]}", f"{INJURY}/{name}"
        layer["rolls"][id] = _roll(layer, table, name, where, cost)
        once, call = f"table_{number}_is_due", 'roll "{}"'.format(id.replace('"', ""))
        for trigger in table.on:
            test, cause = triggers[pick(trigger, triggers, f"{where}.on", "trigger or state")]
            test = f"{test} and not {once}{'' if table.npcs else ' and not npc'}"
            layer["rules"].append(
                {"when": "any event", "if": test, "do": [f"let {once} be true", call], "because": cause}
            )
    return layer


def charts(tables: Tables, states: Sequence[str], cost: Cost) -> Iterator[Chart]:
    """Tables that `translate` has accepted, as a GM would print them."""
    for name, table in tables.items():
        causes = ", ".join(f"reaching {one}" if match(one, states) else one for one in table.on)
        rows = (
            (
                str(one.roll),
                one.name,
                cost(one.penalties),
                one.lasts or ("kills" if one.kills else "harmless"),
            )
            for one in table.results
        )
        title = f"{table.name or words(name)} (on {causes}{'; NPCs too' if table.npcs else ''})"
        yield Chart.of(title, [read_dice(table.dice, ""), "Result", "Penalties", "Lasts"], rows)


def _triggers(states: Sequence[str], bar: bool) -> Iterator[tuple[str, tuple[str, str]]]:
    yield "critical hit", ("hit and critical", "a critical hit")
    if bar:
        yield "zero", ("before(hp) > 0 and hp <= 0", "dropping to 0")
        yield "hit at zero", ("hit and before(hp) <= 0 and hp <= 0", "a hit while at 0")
    ladder = [state for state in states[:-1] if state not in RESPITES]
    perils = ", ".join([state for state in ladder if state in ("down", "dying")] or ladder[-1:])
    yield "surviving", (f"before(state) in ({perils}) and state not in ({perils})", "surviving")
    for rank, state in enumerate(states[1:-1], 1):
        reached = f"before(severity) < {rank} and severity >= {rank}"
        if state != "surviving":
            test = f"state is {state} and before(state) is not {state}" if state in RESPITES else reached
            yield state, (test, f"reaching {words(state)}")


def _roll(layer: Document, table: InjuryTable, name: str, where: str, cost: Cost) -> Document:
    dice = Dice.parse(read_dice(table.dice, f"{where}.dice"))
    rows, free = [], set(range(dice.count, dice.highest + 1))
    for index, result in enumerate(table.results):
        row = numbered(f"{where}.results", index, result.name)
        totals = _totals(result.roll, dice, f"{row}.roll")
        if taken := set(totals) - free:
            raise BadRuleFile(f"{row}.roll", f"another result already has {min(taken)}.")
        free -= set(totals)
        rows.append({"roll": f"{totals[0]}-{totals[-1]}"} | _outcome(layer, result, row, cost))
    if free:
        advice = "Add one, with harmless = true if nothing should happen."
        raise BadRuleFile(f"{where}.results", f"no result has a roll of {min(free)}. {advice}")
    deadly = "true" if any(result.kills for result in table.results) else "false"
    return {
        "kind": INJURY,
        "label": table.name or words(name),
        "dice": str(dice),
        "results": rows,
        "deadly": deadly,
    }


def _totals(roll: int | str, dice: Dice, where: str) -> range:
    # As printed tables have them: "19+" runs to the highest total, and "00" is 100.
    plain = re.sub(r"\b00\b", "100", re.sub(r"\+$", f"-{dice.highest}", str(roll)))
    found = re.fullmatch(r"(\d{1,5})(?:\s*(?:[-–−]|to)\s*(\d{1,5}))?", plain)
    if not found or not dice.count <= int(found[1]) <= int(found[2] or found[1]) <= dice.highest:
        wanted = f"a number or a range within “{dice.count}-{dice.highest}”"
        raise BadRuleFile(where, f"on {dice} it must be {wanted}, not “{roll}”.")
    return range(int(found[1]), int(found[2] or found[1]) + 1)


def _outcome(layer: Document, result: InjuryResult, where: str, cost: Cost) -> Document:
    if bool(result.lasts) + result.kills + result.harmless != 1:
        raise BadRuleFile(where, "give one of: how long it lasts (lasts), kills = true, or harmless = true.")
    if result.penalties and not result.lasts:
        raise BadRuleFile(f"{where}.penalties", "only a result that lasts can have penalties.")
    icons.check(result.icon, f"{where}.icon")
    key = read_key(result.name, f"{where}.name")
    if not result.lasts:
        return {"name": result.name, "description": result.description, "do": ["die"] if result.kills else []}
    lasts, penalties = (
        _lasts(result.lasts, f"{where}.lasts"),
        read_penalties(result.penalties, f"{where}.penalties"),
    )
    sentences = (result.description, penalties and f"{cost(penalties)}.", f"Lasts {lasts}.")
    condition = {
        "label": result.name,
        "icon": icons.path(result.icon, key, "scar"),
        "description": " ".join(str(sentence) for sentence in sentences if sentence)[:2000],
        "penalties": penalties,
        "lasts": f"{seconds} seconds" if (seconds := duration(lasts)) else lasts,
        "scar": True,
    }
    if layer["conditions"].setdefault(f"{INJURY}-{key}", condition) != condition:
        raise BadRuleFile(where, "a different result has the same name. Rename one of them.")
    layer["penalties"] |= {name: "dice" if name == "dice" else "points" for name in penalties}
    return {"do": f'gain "{INJURY}-{key}"'}


def _lasts(text: str, where: str) -> str:
    if lasts := text.lower() if duration(text) else match(text, (UNTIL_TREATED, FOR_GOOD)):
        return lasts
    wanted = f"“{FOR_GOOD}”, “{UNTIL_TREATED}”, or a fixed time such as “10 minutes” or “3 days”"
    raise BadRuleFile(where, f"it must be {wanted}, not “{text}”.")
