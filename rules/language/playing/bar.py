"""The Bodies under a game that is only a file. They hold its hit points, and the file does the rest."""

from msgspec import Struct

from rules.engine.body import Body, Cure, Hit, Nothing


class Wounds(Struct, omit_defaults=True):
    """The damage on the bar."""

    damage: int = 0


class Barless(Body[Nothing, Nothing, Nothing, Wounds]):
    """For a game with no bar."""

    bar = False
    clock_fields = ()

    def state(self) -> str:
        return "unhurt"

    def damage(self, hit: Hit) -> None:
        self.say(f"Is hit for {hit.amount}.")

    def heal(self, cure: Cure) -> None:
        self.say(f"Is healed by {cure.amount}.")


class Bar(Barless):
    """`most` and `lowest` are set from the file's formulas."""

    bar = True
    most, lowest = 1, 0
    hp = 1
    """Kept ready, since most formulas read it. `prepare` works it out from the others and the wounds."""

    def prepare(self) -> None:
        self.hp = max(self.most - self.wounds.damage, self.lowest)

    def clear_wounds(self) -> None:
        super().clear_wounds()
        self.prepare()

    def hit_points(self) -> tuple[int, int]:
        return self.hp, self.most

    def set_hp(self, hp: int) -> None:
        # A lowered maximum can hide damage below the floor. It counts again when the maximum returns.
        if (hp := min(max(hp, self.lowest), self.most)) != self.hp:
            self.hp, self.wounds.damage = hp, self.most - hp

    def damage(self, hit: Hit) -> None:
        self.set_hp(self.hp - hit.amount)
        self.say(f"Takes {hit.amount}.")

    def heal(self, cure: Cure) -> None:
        before = self.hp
        self.set_hp(before + cure.amount)
        self.say(f"Heals {self.hp - before}.")
