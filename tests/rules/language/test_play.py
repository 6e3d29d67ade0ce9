"""Each part of the rule language, in play."""

from copy import deepcopy

import pytest

from rules import Creature, Library
from rules.engine.refit import refit, standing
from tests.rules.house import house, library_of, text, under, write
from tests.rules.subject import DAY, HOUR, LIBRARY, Subject

MARKED = "[conditions]\nmarked = {}\nother = {}\npile = { stacks = 3, penalties = { checks = -2 } }\n"
COUNTED = "[counters]\nn = { min = -99 }\nm = {}\n"


def rule(when, *do, **keys):
    lines = [
        f"when = {when!r}",
        f"do = {list(do)!r}",
        *(f"{key.rstrip('_')} = {it!r}" for key, it in keys.items()),
    ]
    return "\n".join(["[[rules]]", *lines, ""]).replace("True", "true")


def value(formula, more=""):
    return under(COUNTED + more + rule("hit", f"set n to {formula}"))("damage 7 critical").values["n"]


@pytest.mark.parametrize(
    ("formula", "result"),
    [
        ("1 + 2 * 3 - -1", 8),
        ("7 / 2", 3),
        ("-7 / 2", -4),
        ("ceil(7 / 2) + abs(-1)", 5),
        ("1 / 3 * 3", 1),
        ("50% * Max_HP − 0.5 × 2", 9),
        ("max_hp-hp", 7),
        ("min(9, hp, 4) + max(1, 2)", 6),
        ("before(hp) - hp", 7),
        ("if critical and not npc then 1 else if true then 2 else 3", 1),
        ("if state is grazed and state not in (down, dying) and before(state) is unhurt then 1 else 0", 1),
        ("if hp ≥ 13 or 1 / m > 0 then 1 else 0", 1),
        ("(2 days + 12 hours) / 1 hour", 60),
        ("band(damage) + band(99)", 12),
    ],
)
def test_a_formula_comes_to(formula, result):
    assert value(formula, '[lookups.band]\n"1-6" = 1\n"7-9" = 2\n"10" = 10\n') == result


@pytest.mark.parametrize("half", ["hp / 2", "half"])
def test_a_share_of_an_earlier_figure_is_of_that_figure(half):
    steps = f"set n to floor(before({half}))", f"gain marked if hp < before({half})"
    subject = under(MARKED + COUNTED + '[formulas]\nhalf = "hp / 2"\n' + rule("hit", *steps))("damage 15")
    assert (subject.values["n"], "marked" in subject.keys) == (10, True)


def test_an_entry_explains_itself_from_the_rule_and_its_figures():
    said = Subject("wound-levels+massive-damage", {"max_hp": 30})("damage 15").text
    assert all(part in said for part in ("Takes 15", "at least half", "30", "Massive damage is due"))


def test_rules_run_in_the_files_order_and_each_sees_what_the_last_did():
    rules = COUNTED + rule("hit", "set n to 2") + rule("hit", "set n to n * 5", if_="n == 2")
    assert under(rules)("damage 1").values["n"] == 10


def test_a_hit_can_be_changed_redirected_or_stopped_before_it_lands():
    armour = rule("before a hit", "subtract 3 from damage", "set location to left-arm if location is head")
    subject = under("[locations]\nhead = {}\nleft-arm = { points = 9 }\n" + armour)
    assert (subject("damage 5 head").hp, subject.values["locations"]) == (18, {"left-arm": 7})
    assert (subject("damage 3").hp, "No damage is left" in subject.text) == (18, True)


def test_a_hit_waits_for_the_dice_of_a_rule_before_it_and_then_meets_the_next_rule():
    subject = under(
        rule("before a hit", "subtract 1d4 from damage") + rule("before a hit", "set damage to damage * 2")
    )
    assert (subject("damage 6").hp, subject.roll.dice) == (20, "1d4")
    assert subject("roll 4").hp == 16


def test_a_held_hit_lands_when_its_roll_is_withdrawn():
    dodge = '[rolls.dodge]\ndice = "d6"\nat_least = 4\nwhile = "not marked"\npass = "set damage to 0"\n'
    subject = under(
        MARKED + dodge + rule("before a hit", "hold the hit for dodge") + rule("rest", "gain marked")
    )
    assert subject("damage 5", "roll 4").hp == 20
    assert (subject("damage 5", "rest 1").hp, subject.rolls) == (15, [])


def test_a_held_hit_that_new_rules_cannot_land_is_not_lost_in_silence():
    held = under(rule("before a hit", "subtract 1d4 from damage"))("damage 6").creature
    _, report = refit(house(), held.dump(), standing("unhurt", 20, 20, None))
    assert "A hit of 6 waited for it: enter that again." in report.text


def test_steps_after_dice_wait_for_them():
    subject = under(COUNTED + rule("rest", "let extra be 1d6 + 1", "set n to extra * 2 + rest / 1 second"))(
        "rest 5"
    )
    assert (subject.values["n"], subject("roll 3").values["n"]) == (0, 13)


def test_a_roll_remembers_its_event_through_the_rolls_that_it_leads_to():
    rolls = """
        [rolls]
        a = { dice = "d6", do = "roll b" }
        b = { dice = "d4 + total", do = "set n to damage + total" }
    """
    subject = under(COUNTED + rolls + rule("hit", "roll a"))("damage 7", "heal 1", "roll 5")
    assert (subject.roll.modifier, subject.roll.follow_up, subject("roll 1").values["n"]) == (5, True, 13)


def test_a_threshold_runs_once_for_each_level_that_is_crossed():
    subject = under(
        COUNTED + rule("hp falls to 15, 10, 5", "add threshold to n") + rule("n rises to 25", "add 1 to m")
    )
    assert subject("damage 10").values.items() >= {"n": 25, "m": 1}.items()
    assert subject("damage 1").values["n"] == 25


def test_states_and_conditions_set_off_rules_as_they_come_and_go():
    rules = rule("becoming wounded", "gain marked") + rule("leaving wounded", "lose marked")
    subject = under(MARKED + COUNTED + rules + rule(["gaining marked", "losing marked"], "add 1 to n"))
    assert [subject(event).values["n"] for event in ("damage 10", "damage 1", "heal 9")] == [1, 1, 2]


@pytest.mark.parametrize(
    ("lasts", "outlives", "ends"),
    [
        ("until the start of its next turn", ["turn end"], "turn start"),
        ("for 2 rounds", ["turn end", "turn start", "turn end", "turn start"], "turn end"),
        ("for an hour", [f"time {HOUR - 1}"], f"time {HOUR}"),
        ("for 1d4 + 2 days", ["roll 1", f"time {3 * DAY - 1}"], f"time {3 * DAY}"),
        ("for 1d4 turns", ["roll 1", "turn start"], "turn end"),
        ("until hp == max_hp", ["heal 1"], "heal 1"),
        ("for a day or until hp == max_hp", ["heal 1"], f"time {DAY}"),
        ("until action shake", ["heal 2"], "shake"),
        ("for a week", ["heal 2"], "end-condition condition=marked"),
    ],
)
def test_a_condition_lasts(lasts, outlives, ends):
    subject = under(MARKED + "[actions.shake]\n" + rule("hit", f"gain marked {lasts}"))("damage 2", *outlives)
    assert "marked" in subject.keys
    assert "marked" not in subject(ends).keys


def test_the_end_of_a_fight_ends_what_lasts_for_turns_and_has_its_own_rules():
    creature = under(MARKED + rule("hit", "gain marked for 9 turns") + rule("end of fight", "gain other"))(
        "damage 1"
    ).creature
    creature.end_combat()
    assert [effect.key for effect in creature.view().effects] == ["grazed", "other"]


def test_a_shorter_time_does_not_cut_a_condition_short():
    subject = under(MARKED + rule("hit", "gain marked for damage hours"))(
        "damage 5", "damage 1", f"time {4 * HOUR}"
    )
    assert "marked" in subject.keys


def test_stacks_have_a_most_and_each_counts_its_penalties():
    subject = under(MARKED + rule("hit", "add damage to pile") + rule("rest", "subtract 1 from pile"))(
        "damage 2", "damage 2"
    )
    assert (subject.effects[-1].stacks, subject.penalties) == (3, {"checks": -6})
    assert subject("rest 1").effects[-1].stacks == 2


def test_a_condition_can_halve_give_disadvantage_and_name_a_status():
    slow = (
        '[conditions.slow]\nif = "hp < 15"\nhalves = "speed"\ndisadvantage = ["Attacks"]\nstatus = "slowed"'
    )
    subject = under(slow)("damage 6")
    assert (subject.halved, subject.disadvantage, subject.effects[-1].status) == (
        ("speed",),
        ("attacks",),
        "slowed",
    )


def test_steps_change_stats_and_the_maximum_and_the_sheet_follows():
    stats = """
        [stats]
        luck = { default = "d8" }
        brave = { default = true }
        mood = { choices = ["calm", "ill-tempered"], default = "calm" }
    """
    steps = [
        "subtract damage from max_hp",
        "set luck to dice(1, sides(luck) - 2)",
        "set brave to false",
        "set mood to ill-tempered",
    ]
    subject = under(stats + rule("hit", *steps))("damage 5")
    assert (subject.hp, subject.max_hp) == (15, 15)
    assert subject.stat_changes == {"max_hp": 15, "luck": "d6", "brave": False, "mood": "ill-tempered"}


def test_a_track_can_take_every_hit_first():
    subject = under('[tracks.ward]\nmax = 4\nkinds = ["all"]\noverflow = "hp"')("damage 6", "heal 9")
    assert subject.values.items() >= {"ward": 0, "max_ward": 4}.items()
    assert subject("damage 1").hp == 19


def test_an_action_says_why_it_is_not_allowed_and_reads_what_it_asks_for():
    subject = under('[actions.drink]\nif = "hp < max_hp"\nasks.sips = { min = 1 }\ndo = "heal sips * 2"')
    assert "20" in subject.refuses("drink sips=1")
    subject("damage 9").refuses("drink sips=0", "bad-event")
    assert subject("drink sips=3").hp == 17


def test_a_note_is_for_the_history_even_if_nothing_else_changes():
    report = under(rule("rest", "note 'It Dreams'")).creature.rest(1)
    assert (report.text, report.notable) == ("It Dreams.", True)


def test_a_named_rule_can_be_replaced_or_removed_and_a_state_added():
    assert under('[[rules]]\nname = "overkill"\nremove = true')("damage 99").state == "dying"
    assert (
        under(rule("end of turn", "roll death-save", name="death-save"))("damage 20", "turn start").rolls
        == []
    )
    assert house('[states.sore]\nif = "hp < 18"\nafter = "grazed"').states[1:4] == [
        "grazed",
        "sore",
        "wounded",
    ]


def test_a_waiting_roll_turns_deadly_as_other_wounds_land():
    subject = under('[rolls.burn]\ndice = "d6"\ndo = "damage total"\n' + rule("rest", "roll burn"), npc=True)
    assert not subject("rest 1").roll.deadly
    assert subject("damage 14").roll.deadly


@pytest.mark.parametrize(
    ("failing", "why"),
    [
        (["gain marked", "set n to 1 / m"], "divides by zero"),
        (["gain marked", "heal 1 if hp > 0"], "limit"),
        (["gain marked", "heal (5000 + m)d6"], "999 dice"),
    ],
)
def test_a_rule_that_fails_is_put_back_and_names_its_line_and_the_hit_counts(failing, why):
    rules = MARKED + COUNTED + rule("hit", "gain other") + rule(["hit", "healing"], *failing, if_="hp > 0")
    creature = under(rules).creature
    report, view = creature.damage(9), creature.view()
    assert (view.hp, [effect.key for effect in view.effects]) == (11, ["grazed", "other"])
    assert why in report.fault
    assert "line 16 of mine" in report.text


def test_a_rule_that_fails_puts_back_nothing_that_earlier_events_did():
    rules = MARKED + COUNTED + rule("hit", "add 1 to n", "gain other")
    creature = under(rules + rule("hit", "gain marked", "set m to 1 / m", if_="hp <= 0")).creature
    creature.damage(9)
    assert "divides by zero" in creature.damage(11).fault
    creature.turn("start")
    waiting = creature.view().rolls
    assert "divides by zero" in creature.damage(1).fault
    view = creature.view()
    assert (view.values["n"], [roll.id for roll in view.rolls]) == (3, [waiting[0].id])
    assert {"marked", "other"} & {effect.key for effect in view.effects} == {"other"}


@pytest.mark.parametrize("fails", ["1 / m", "mod(1, m)", "broken", "table(m)", "(if npc then 0 else 1 / m)"])
@pytest.mark.parametrize(
    "place",
    [
        '[conditions.odd]\nif = "{} > 1"',
        '[conditions.odd]\nif = "hp < 20"\npenalties.checks = "{}"',
        '[actions.odd]\nif = "{} > 1"\ndo = "die"',
        '[[rules]]\nwhen = "hit"\nif = "{} > 1"\ndo = "die"',
        '[[rules]]\nwhen = "hp falls to {}"\ndo = "die"',
    ],
    ids=["condition", "penalty", "action", "rule", "threshold"],
)
def test_however_short_a_formula_that_fails_the_hit_counts(place, fails):
    names = '[formulas]\nbroken = "1 / m"\n[lookups.table]\n0 = "1 / m"\n'
    creature = under(COUNTED + names + place.format(fails)).creature
    assert "divides by zero" in creature.damage(5).fault
    assert creature.view().hp == 15


def test_creatures_that_look_alike_share_no_part_of_a_view_that_can_be_changed():
    ruleset = house(MARKED + rule("hit", "gain marked for 1 hour"))
    one, other = (Creature(ruleset, {"max_hp": 20}) for _ in range(2))
    one.damage(10)
    view, expected = one.view(), deepcopy(one.view())
    for part in (view.effects, view.actions, view.penalties, view.choices["end-condition"]["condition"]):
        assert part
        part.clear()
    other.damage(10)
    assert other.view() == expected


def test_a_rule_that_only_takes_away_runs_if_any_of_its_steps_has_something_to_take():
    subject = under(MARKED + rule("hit", "gain other") + rule("healing", "lose marked", "lose other"))
    assert "Other ends" in subject("damage 5", "heal 1").text
    assert "Other" not in subject("heal 1").text


def test_a_state_that_cannot_be_worked_out_loses_no_hit():
    creature = under('[states.odd]\nif = "1 / (hp - 15) > 2"').creature
    assert "line 5" in creature.damage(5).fault
    assert creature.view().hp == 15


def test_rules_that_undo_each_other_are_stopped():
    rules = rule("gaining marked", "lose marked", if_="hp > 0") + rule(
        ["losing marked", "hit"], "gain marked"
    )
    creature = under(MARKED + rules).creature
    assert "without end" in creature.damage(3).fault
    assert creature.view().hp == 17


CLOCKED = (
    MARKED
    + COUNTED
    + rule("every 7 hours", "heal 1", if_="hp < max_hp", since="hit")
    + rule("every 5 hours", "add 1 to n if marked")
    + rule("after 2 days", "gain marked for 30 hours", if_="hp < 15")
    + rule("hit", "subtract 3 from hp", after="damage hours")
    + rule("every second", "set m to 1")
)


@pytest.mark.parametrize("step", [HOUR, 5 * HOUR, 37 * HOUR + 1])
def test_one_jump_of_the_clock_gives_what_many_small_ones_do(step):
    jumped, stepped = (under(CLOCKED)("damage 12", "damage 3") for _ in range(2))
    for now in range(step, 9 * DAY, step):
        stepped.creature.time(now)
    for subject in (jumped, stepped):
        subject(f"time {9 * DAY}")
    assert jumped.creature.dump() == stepped.creature.dump()
    assert (jumped.values["n"], jumped.hp) == (6, 20)


def test_an_age_in_which_nothing_changes_takes_no_work():
    creature = under(CLOCKED).creature
    assert creature.time(10**14).fault is None
    assert creature.view().deadline.at == 10**14 + 1


def test_what_the_clock_brings_waits_behind_a_roll_that_it_has_asked_for():
    poison = '[rolls.fight-it]\ndice = "d6"\nat_least = 4\npass = "lose marked"\n'
    rules = rule("hit", "gain marked") + rule("every hour", "roll fight-it", if_="marked")
    subject = under(MARKED + poison + rules + rule("after 150 minutes", "die", if_="marked"))(
        "damage 1", f"time {DAY}"
    )
    assert subject("fail").kinds == ["fight-it"]
    assert Creature.load(subject.creature.ruleset, subject.creature.dump(), now=DAY).decide(
        subject.roll.id, 1
    )
    assert (subject("pass").state, subject.rolls) == ("grazed", [])


def add_on(id, rest):
    return f'id = "{id}"\nname = "{id}"\nadd_on = true\n{rest}'


def test_a_gms_own_add_on_is_used_kept_when_it_breaks_and_remembered_across_a_restart(tmp_path):
    path = tmp_path / "mark.toml"
    path.write_text(add_on("mark", MARKED + rule("hit", "gain marked")), encoding="utf-8")
    write(tmp_path, 'uses = ["Mark"]', "d6")
    library = Library(tmp_path)
    path.write_text("oops", encoding="utf-8")
    library.reload()
    for one in (library, Library(str(tmp_path), library.last_good)):
        assert ("mark" in one, "mark" in one.add_ons) == (False, True)
        assert "marked" in Subject("mine", {"constitution": "3D"}, library=one)("damage 1").keys


def test_two_add_ons_that_clash_are_refused_by_name(tmp_path):
    rival = '[rolls.system-shock]\ndice = "d4"\n' + rule("hit", "roll system-shock")
    (tmp_path / "rival.toml").write_text(add_on("rival", rival), encoding="utf-8")
    write(tmp_path, 'uses = ["massive-damage", "rival"]')
    (problem,) = Library(tmp_path).problems
    assert (
        "“rival” and “massive-damage” cannot be used together: both have rolls.system-shock"
        in problem.message
    )


def test_an_add_on_whose_name_the_game_would_hide_is_refused(tmp_path):
    write(tmp_path, "counters.exhaustion = {}", id="weary")
    write(tmp_path, 'uses = ["exhaustion-at-zero"]', "weary")
    (problem,) = Library(tmp_path).problems
    assert "one has conditions.exhaustion, and the other counters.exhaustion" in problem.message


def test_a_combined_id_is_the_same_rules_as_a_file_that_uses_the_add_ons():
    combined, written = LIBRARY["gurps+natural-healing"], house('uses = ["natural-healing"]', "gurps")
    assert combined is LIBRARY.find("GURPS+Natural healing")
    assert combined.describe()["rolls"] == written.describe()["rolls"]
    assert LIBRARY.get("savage-worlds+natural-healing") is None


@pytest.mark.parametrize("id", ["gurps", "massive-damage"])
def test_a_gms_file_keeps_an_id_that_a_shipped_file_has_too(id):
    library = library_of(text(id=id))
    assert (library.problems, library[id].name) == ([], "My rules")


def test_format_1_may_name_a_stat_as_the_language_names_something_else():
    stats = "".join(f"[stats.{name}]\ndefault = 2\n" for name in ("dying", "damage", "overkill", "passes"))
    subject = under(stats + '[survival]\ntarget = "dying"\nmodifier = "damage"')("damage 20", "turn start")
    assert (subject.roll.target, subject.roll.modifier) == (2, 2)


def test_a_hits_rules_can_stave_off_death_but_a_turns_stop_at_it():
    last_stand = rule("hit", "set hp to 1", if_="hp <= 0")
    assert under(last_stand, npc=True)("damage 20").hp == 1
    bleeding = rule("end of turn", "subtract 99 from hp") + rule("end of turn", "heal 5")
    assert under(bleeding, npc=True)("turn end").state == "dead"
