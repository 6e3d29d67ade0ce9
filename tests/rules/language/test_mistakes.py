"""Mistakes in the rule language are found on saving, each with its line and a remedy."""

import tempfile
import tomllib
from pathlib import Path

import pytest

from rules import BadRuleFile, Library
from rules.files import toml_text
from rules.files.lines import Source
from tests.harness import ROOT
from tests.rules.house import house, text

HERE = "  # here"
HIT = '[[rules]]\nwhen = "hit"\n'
TABLE = HIT + 'do = "roll it"\n[rolls.it]\ndice = "1d6"\nresults = [\n'


def mistakes(rest, extends="wound-levels"):
    with tempfile.TemporaryDirectory() as folder, pytest.raises(BadRuleFile) as refusal:
        Library().check(Path(folder, "mine.toml"), text(rest, extends))
    return refusal.value.mistakes


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        (HIT + f'do = "die"\nif = "damge > 3"{HERE}', "Did you mean “damage”?"),
        (HIT + f'do = "die"\nif = "hp"{HERE}', "a number where a yes-or-no test belongs"),
        (HIT + f'do = [\n"die",\n"heal critical",{HERE}\n]', "a yes-or-no test where a number belongs"),
        (HIT + f'do = "die"\nif = "damage > 1d6"{HERE}', "Dice are thrown by a roll"),
        (HIT + f'do = "die"\nif = "(hp > 3"{HERE}', "brackets"),
        (HIT + f'do = "die"\nif = "rest > 1 day"{HERE}', "known to a rest"),
        (HIT + f'do = "die if state is dieing"{HERE}', "Did you mean “dying”?"),
        (HIT + f'do = "gian x"{HERE}', "Did you mean “gain”?"),
        (HIT + f'do = "gain stable"{HERE}', "become stable"),
        (HIT + f'do = "become wounded"{HERE}', "decided by its if"),
        (HIT + f'do = "set damage to 1"{HERE}', "before a hit"),
        (HIT + f'do = "gain unconscious for 3"{HERE}', "Give it a unit"),
        (HIT + f'do = "heal 1 / 0"{HERE}', "divides by zero"),
        (HIT + f'do = "heal 2000d6"{HERE}', "999 dice"),
        (HIT + f'do = "heal floor(1d6)"{HERE}', "dice where a number belongs"),
        (HIT + f'do = "heal hp.real"{HERE}', "cannot read"),
        (HIT + f'do = "heal {"(" * 60}1{" + 1)" * 60}"{HERE}', "nested too deeply"),
        (f'[conditions.major-wound]\n{HIT}do = "die"\nif = "major-wound"{HERE}', "as “major_wound”"),
        (f'[[rules]]\ndo = "die"\nwhen = "strat of turn"{HERE}', "Did you mean “start of turn”?"),
        (f'[[rules]]\ndo = "die"\nwhen = "start of combat"{HERE}', "no rule hears of the start of a fight"),
        (
            f'[locations.head]\n[[rules]]\ndo = "die"\neach = "location"\nwhen = "before a hit"{HERE}',
            "Take each away",
        ),
        (f'[[rules]]\ndo = "die"\nwhen = "every 2 turns"{HERE}', "start of turn"),
        (f'{HIT}do = "die"\n[[rules]]{HERE}\nwhen = "rest"', "needs when and do"),
        (f'[[rules]]\nremove = true\nname = "overkil"{HERE}', "Did you mean “overkill”?"),
        (f'[[rules]]{HERE}\nwhen = "hit"\ndo = "damage 1"', "for ever"),
        (f'{HIT}do = "heal 1"\n[[rules]]{HERE}\nwhen = "healing"\ndo = "damage 1"', "for ever"),
        (TABLE + f'{{ roll = "1-2" }},\n{{ roll = "4-6" }},{HERE}\n]', "no result has 3"),
        (TABLE + f'{{ roll = "1-4" }},\n{{ roll = "4-6", name = "B" }},{HERE}\n]', "already has 4"),
        (TABLE + f'{{ roll = "1-2" }},\n{{ roll = "3-5" }},{HERE}\n]', "no result has 6"),
        (f'[rolls.lost]{HERE}\ndice = "1d6"', "nothing calls for this roll"),
        (f'{TABLE}{{ roll = "1-6" }}]\n[rolls.i]{HERE}\ndice = "1d6"', "nothing calls for this roll"),
        (f'{HIT}do = "roll it if damge > 3"{HERE}\n[rolls.it]\ndice = "1d6"', "Did you mean “damage”?"),
        (f'{HIT}do = "roll it"\n[rolls.it]{HERE}\nat_least = 3', "no dice"),
        (f"[conditions.sore]\npenalties = {{ chekcs = -1 }}{HERE}", "Did you mean “checks”?"),
        (f"[conditions.sore]\npenalties = {{ checks = 1 }}{HERE}", "0 or less"),
        (f'[formulas]\na = "b"{HERE}\nb = "1 + a"', "in a circle"),
        (f'[states.odd]\nif = "not dying"{HERE}', "in a circle"),
        (f'[tracks.ward]\nmax = "hp"{HERE}', "only stats and options"),
        (f"[counters]\ndamage = {{}}{HERE}", "already means something"),
        (f'uses = ["massive-damge"]{HERE}', "Did you mean “massive-damage”?"),
        (f'uses = ["gurps"]{HERE}', "not an add-on"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_mistake_names_its_line_and_the_way_out(rules, told):
    line = next(number for number, one in enumerate(text(rules).split("\n"), 1) if HERE in one)
    found = mistakes(rules)
    assert [one for one in found if told in one.wrong and one.line == line], found
    assert len(found) == 1 or "circle" in told


def test_every_mistake_is_reported_at_once_in_the_order_of_the_file():
    rules = (
        '[formulas]\na = "nope"\n'
        + HIT
        + 'if = "1 +"\ndo = [\n"gain x",\n"roll y",\n]\n[rolls.z]\ndice = "d6"'
    )
    assert [one.line for one in mistakes(rules)] == [5, 8, 10, 11, 13]


def test_misspelt_keys_do_not_hide_the_mistakes_behind_them():
    rules = f"""
    [conditons.sore]{HERE}
    descripton = "It aches."{HERE}
    [[rules]]
    wen = "hit"{HERE}
    if = "damge > 3"{HERE}
    do = ["gain sore", "roll it"]
    [rolls.it]
    dice = "1d6"
    at_lest = 4{HERE}
    fail = "gain soar"{HERE}
    """
    marked = [number for number, one in enumerate(text(rules).split("\n"), 1) if HERE in one]
    assert [one.line for one in mistakes(rules)] == marked


@pytest.mark.parametrize("line", ['labell = "Sore"\nlabel = "Aching"', 'stack = "many"', "zzz = 1"])
def test_a_wrong_guess_at_a_key_adds_no_mistake_of_its_own(line):
    assert [one.line for one in mistakes(f"[conditions.sore]\n{line}")] == [5]


def test_a_mistake_that_a_file_causes_in_its_parent_names_the_parent():
    found = mistakes("[conditions]\nprone = false", "gurps")
    assert {one.file for one in found} == {"gurps"}
    lines = (ROOT / "rules/sets/games/gurps.toml").read_text(encoding="utf-8").split("\n")
    assert all("prone" in lines[one.line - 1] for one in found)


def test_an_add_on_that_needs_a_bar_says_so():
    assert "has no bar" in mistakes('uses = ["natural-healing"]', "true20")[0].wrong


def test_a_mistyped_penalty_of_format_1_still_loads_with_advice():
    (advice,) = house('[[levels]]\nname = "Hurt"\nleft = 5\npenalties = { chekcs = -1 }').advice
    assert (advice.line, "Did you mean “checks”?" in advice.wrong) == (7, True)


def test_formulas_that_double_at_each_name_are_refused():
    doubling = "".join(f'f{n} = "f{n + 1} * f{n + 1}"\n' for n in range(30))
    assert "too large" in mistakes(f"[formulas]\n{doubling}f30 = 9")[0].wrong


@pytest.mark.parametrize(
    "line", [".".join("a" * 20_000) + " = 1", f"[{'.'.join('a' * 20_000)}]"], ids=["key", "heading"]
)
def test_one_long_dotted_key_is_refused_before_it_is_parsed(line, monkeypatch):
    monkeypatch.setattr(toml_text, "tomllib", None)
    with pytest.raises(BadRuleFile, match=r"line 1: .*nested too deeply"):
        toml_text.parse(line)


def test_lines_are_found_through_every_way_of_writing_toml():
    written = '''a = """
        [not.a.heading] # nor a comment
        """
        when = 1979-05-27 07:32:00
        "b c".d = [ # [
          1.5, { e = 'x = "', f = [
            2 ] },
        ]
        [[g]]
        [[g.h]]
        [[g]]
        [[g.h]]
        [[g.h]]
        i = true
    '''
    source = Source("", written, tomllib.loads(written))
    places = ["when", "b c.d[2].e", "b c.d[2].f[1]", "g[2].h[2].i", "g[2].nothing"]
    assert [source.find(place)[1] for place in places] == [4, 6, 7, 14, 11]
