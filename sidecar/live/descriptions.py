"""What tabs are told of the rule sets: all that are on hand, and those with add-ons that their table uses."""

from collections.abc import Iterable

from msgspec import Raw

from rules import Library
from sidecar import limits, log
from sidecar.protocol import AddOn, encode


class Catalogue:
    """A library's rule sets and add-ons, described once for as long as its files stay the same."""

    def __init__(self, library: Library) -> None:
        for problem in library.problems:
            log.warning("rule file not in use", file=problem.file, cause=problem.message)
        self._library = library
        self._plain = [Raw(encode(ruleset.describe())) for ruleset in library.values()]
        self.add_ons = [AddOn(id, one.name, one.file.about) for id, one in library.add_ons.items()]

    def rulesets(self, combined: Iterable[str]) -> Raw:
        """Every plain rule set's description, and then those of these ids that can still be made."""
        made = filter(None, map(self._library.get, combined))
        return Raw(encode([*self._plain, *(ruleset.describe() for ruleset in made)]))


def note_combined(known: list[str], ids: Iterable[str]) -> bool:
    """Add the ids that have add-ons to those that a table knows, and say whether any is new to it."""
    named = [*{id: None for id in ids if "+" in id}][-limits.COMBINED :]
    if not named or all(id in known for id in named):
        return False
    known[:] = [*(id for id in known if id not in named), *named][-limits.COMBINED :]
    return True
