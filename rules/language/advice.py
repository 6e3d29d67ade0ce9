"""Likely slips that do not stop a file from loading, since format 1 allowed them."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from rules.engine.errors import Mistake
from rules.engine.naming.names import match, section
from rules.files.lines import Source, locate
from rules.language import description
from rules.language.compiling.facts import FACTS
from rules.language.penalty_names import KNOWN_PENALTIES
from rules.language.spec import Spec


def advise(spec: Spec, sources: Sequence[Source]) -> list[Mistake]:
    """Each of them, with its line."""
    return [locate(one, sources) for one in (*_mistyped_penalties(spec, sources), *_hidden_stats(spec))]


def _hidden_stats(spec: Spec) -> Iterable[Mistake]:
    for name in spec.stats:
        if name in FACTS:
            advice = f"Rename the stat, or read it as stat({name})."
            yield Mistake(f"stats.{name}", f"in a formula, “{name}” is a fact of the event. {advice}")


def _mistyped_penalties(spec: Spec, sources: Sequence[Source]) -> Iterable[Mistake]:
    declared = [name for source in sources for name in section(source.document, "penalties") or ()]
    for name in description.penalty_names(spec):
        close = get_close_matches(name, KNOWN_PENALTIES, 1, 0.75)
        if close and close[0] != name and not match(name, declared):
            wrong = f"no game system's mapping knows a penalty “{name}”. Did you mean “{close[0]}”?"
            line = next(
                (at for at, text in enumerate(sources[-1].text.split("\n"), 1) if name in text.lower()), None
            )
            yield Mistake(f"penalties.{name}", wrong, line)
