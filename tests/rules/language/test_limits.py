"""Files made to be slow are cut short by counted work, and the hit still counts."""

from fractions import Fraction

import pytest

from rules.engine.rolling import throws
from rules.language.playing.play import MOST_WORK
from tests.bench.hostile import COUNTS, FILES, PLACES, lines, rule
from tests.rules.house import fault, under


@pytest.mark.parametrize(
    ("name", "told"),
    [
        ("withdrawn-rolls", "500 rolls are waiting"),
        ("tests-at-each-location", "past the limit"),
        ("reading-the-state", "past the limit"),
        ("short-tests-of-conditions", "past the limit"),
        ("losing-what-it-lacks", "past the limit"),
        ("many-small-dice", "past the limit"),
    ],
)
def test_an_event_stops_at_its_limit_and_keeps_the_hit(name, told):
    creature = under(FILES[name]).creature
    assert told in creature.damage(2).fault
    assert (creature.view().hp, creature.view().state) == (18, "grazed")
    assert creature.runner.effort() < 5 * MOST_WORK


def test_rolls_that_there_is_no_time_to_try_count_as_deadly():
    rolls = under(FILES["costly-trials"])("damage 2").rolls
    assert (len(rolls), rolls[0].deadly, rolls[-1].deadly) == (100, False, True)


@pytest.mark.slow
def test_too_many_timers_steps_or_brackets_are_refused_on_saving():
    timers = lines(rule("add 1 to n", "every 1# seconds", 'each = "location"'), 6)
    assert "250 timers" in fault(PLACES + COUNTS + timers)
    assert "15,000 steps" in fault(lines(rule(["heal 1"] * 50), 301))
    assert "50,000 pairs" in fault(lines(rule(f"heal {'(' * 400}#{')' * 400}"), 126))


def test_many_exploding_dice_are_counted_exactly():
    ways = dict(throws.ways(throws.Throw((throws.Pool(200, 2, explodes=True),))))
    every = sum(ways.values())
    assert (Fraction(ways[200], every), Fraction(ways[202], every)) == (
        Fraction(1, 2**200),
        Fraction(200, 2**201),
    )
    assert (201 in ways, max(ways)) == (False, throws.MOST_EXPLODED)
