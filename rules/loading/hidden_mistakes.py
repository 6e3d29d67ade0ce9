"""A misspelt key stops the reading of a file. Read on as if it were mended, to find what lies behind it."""

import re
from collections.abc import Callable

from rules.engine.errors import BadRuleFile, Mistake, Mistakes

MOST_READINGS = 3


def every_mistake(found: list[Mistake], text: str, read: Callable[[str], object]) -> list[Mistake]:
    """Those already `found` in a text, and those that `read` raises behind them, in the order of the file."""
    known, latest, lines = list(found), found, text.split("\n")
    for _ in range(MOST_READINGS):
        if len(known) >= Mistakes.MOST or not sum(_mend(lines, one) for one in latest):
            break
        try:
            read("\n".join(lines))
            break
        except BadRuleFile as error:
            # On a line that was mended, or in a text that mending broke, the guess may be to blame.
            told = {(one.file, one.line) for one in known}
            latest = [one for one in error.mistakes if one.line and (one.file, one.line) not in told]
            known += [one for one in latest if not one.where.startswith("line ")]
    return sorted(known, key=lambda one: (one.file or "", one.line or 0))[: Mistakes.MOST]


def _mend(lines: list[str], mistake: Mistake) -> bool:
    if not (mistake.slip and mistake.line and mistake.file is None):
        return False
    (typed, meant), at = mistake.slip, mistake.line - 1
    lines[at], count = re.subn(rf"(?<![\w-]){re.escape(typed)}(?![\w-])", lambda _: meant, lines[at], count=1)
    return bool(count)
