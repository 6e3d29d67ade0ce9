"""A creature as the log stores it."""

import msgspec
from msgspec import Raw, Struct


class Saved(Struct, omit_defaults=True, gc=False):
    """A creature as it is stored. What follows `record` shows it while its rule set cannot."""

    name: str
    ruleset: str
    npc: bool
    revision: int
    record: Raw
    state: str
    hp: int | None
    max_hp: int | None
    effects: list[str] = []
    penalties: dict[str, int] = {}
    stamp: str | None = None
    tracked: bool = True


read_saved = msgspec.json.Decoder(Saved).decode
