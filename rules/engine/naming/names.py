"""Names as a GM types them: matching them loosely, and naming a place in a rule file."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from rules.engine.errors import BadRuleFile
from rules.engine.forms import key


@lru_cache(maxsize=4096)
def loose(name: str) -> str:
    """What is left of a name once case, spaces, hyphens and underscores are set aside."""
    return key(name).replace("-", "")


def match(name: str, known: Iterable[str]) -> str | None:
    """The known name that differs from this one only in case, spaces, hyphens or underscores."""
    wanted = loose(name)
    for one in known:
        if loose(one) == wanted:
            return one
    return None


def _guess(name: str, known: Iterable[str]) -> tuple[str | None, str]:
    """The name that was probably meant, if any, and the advice to give."""
    names = {loose(one): one for one in known}
    if close := get_close_matches(loose(name)[:60], names, 1):
        meant = names[close[0]]
        return meant, f"Did you mean “{meant}”?"
    return None, f"The choices are: {', '.join(list(names.values())[:100])}." if names else "There are none."


def nearest(name: str, known: Iterable[str]) -> str:
    """Offer the name that was probably meant, or else all of them."""
    return _guess(name, known)[1]


def pick(name: str, known: Iterable[str], where: str, what: str) -> str:
    """The known name that a typed one stands for."""
    known = list(known)
    if (found := match(name, known)) is None:
        meant, advice = _guess(name, known)
        wrong = f"{'there' if where else 'There'} is no {what} “{name[:60]}”. {advice}"
        raise BadRuleFile(where, wrong, (name, meant) if meant else None)
    return found


def section(document: Mapping[str, Any], name: str) -> Any:
    """What a document holds under a name, however that is spelt."""
    return document.get(match(name, document) or name)


def inside(where: str, name: str) -> str:
    """The place of a key within another place, as a message names it."""
    return f"{where}.{name[:60]}" if where and name else where or name[:60]


def numbered(where: str, index: int, name: object = None) -> str:
    """The place of a list's item: by its name if it has one, or else counted from 1."""
    return f'{where}["{name[:60]}"]' if isinstance(name, str) else f"{where}[{index + 1}]"
