"""Why an event is turned down. Each message is a sentence for the GM."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import ClassVar

from msgspec import Struct


class Rejected(Exception):
    """The event changed nothing; `code` is the protocol's name for the cause."""

    code: ClassVar[str]


class BadEvent(Rejected):
    """Something in the event itself is wrong, such as its amount or its location."""

    code = "bad-event"


class BadStats(Rejected):
    """The creature's stats or options do not fit its rule set."""

    code = "bad-stats"


class UnknownRuleset(Rejected):
    """No rule set on hand has that id."""

    code = "unknown-ruleset"


class NotAllowed(Rejected):
    """The rules do not permit that for the creature as it is now."""

    code = "not-allowed"


class StaleRoll(Rejected):
    """The roll has been settled or withdrawn already."""

    code = "stale-roll"


class Dead(Rejected):
    """Only the living can be given that."""

    code = "dead"


class Mistake(Struct):
    """One thing that is wrong in a rule file, with its remedy. `where` is its key, as in rolls.cling.dice."""

    where: str
    wrong: str
    line: int | None = None
    file: str | None = None
    """The id of the file that the line is in, if that is not the one being read."""
    slip: tuple[str, str] | None = None
    """A name as it was typed, and the one that was probably meant."""

    def __str__(self) -> str:
        place = f" (Line {self.line}{f' of {self.file}' if self.file else ''}.)" if self.line else ""
        named = "" if self.where.startswith("line ") else place
        return f"{self.where}: {self.wrong}{named}" if self.where else f"{self.wrong}{named}"


class BadRuleFile(ValueError):
    """The message names the first mistake's key and line, and what is wrong. `mistakes` has them all."""

    def __init__(self, where: str, wrong: str, slip: tuple[str, str] | None = None) -> None:
        super().__init__(where, wrong)
        self.mistakes = [Mistake(where, wrong, slip=slip)]

    def __str__(self) -> str:
        first, *others = self.mistakes
        more = "is 1 more mistake" if len(others) == 1 else f"are {len(others)} more mistakes"
        return f"{first} There {more}, which `woundkeeper rules check` lists." if others else str(first)


class Mistakes(list[Mistake]):
    """Gathers a file's mistakes, so that its author hears of them all at once."""

    MOST = 100

    @contextmanager
    def noted(self) -> Iterator[None]:
        """Go on after a `BadRuleFile`, unless there have been too many."""
        try:
            yield
        except BadRuleFile as error:
            self.note(error)

    def note(self, error: BadRuleFile) -> None:
        """Add its mistakes, and raise them all if there are now too many."""
        self.extend(one for one in error.mistakes if one not in self)
        if len(self) >= self.MOST:
            self.check()

    def check(self) -> None:
        """Raise them as one `BadRuleFile`, if there are any."""
        if self:
            error = BadRuleFile("", "")
            error.mistakes = self[: self.MOST]
            raise error
