"""Events apply in order, once each, and are remembered."""

from datetime import UTC, datetime

import pytest

from tests.events import D6, clock, decide, heal, hit, refusal, track, turn, untrack, view
from tests.harness import Client

KNIGHT = {"ruleset": "dragon-warriors", "stats": {"profession": "knight", "endurance": 12}}


def dying(gm):
    return view(gm.send(track(), hit(20), turn("start")))


def test_a_hit_is_answered_with_the_view_and_its_entry(gm):
    gm.send(track(), clock(60))
    remembered = {
        "source": "Axe",
        "kind": "slashing",
        "scene": "Cave",
        "combat": "c",
        "round": 2,
        "note": "Ow",
    }
    update = gm.send(hit(10, id="blow", **remembered))
    assert update["accepted"] == ["blow"]
    assert view(update).items() >= {"id": "orc", "state": "wounded", "hp": 10, "revision": 2}.items()
    (entry,) = update["entries"]
    facts = {
        "event": "blow",
        "type": "damage",
        "name": "Orc",
        "user": "GM",
        "clock": 60,
        "amount": 10,
        "hp": 10,
    }
    states = {"state_before": "unhurt", "state_after": "wounded", "undone": False}
    assert entry.items() >= (remembered | facts | states).items()
    assert abs((datetime.fromisoformat(entry["at"]) - datetime.now(UTC)).total_seconds()) < 600
    assert gm.history()[0] == entry


@pytest.mark.parametrize("at", ["2026-03-14T19:30:00Z", "2026-03-14T21:30:00+02:00", "2026-03-14T19:30:00"])
def test_when_it_really_happened_is_kept_in_utc(gm, at):
    entry = gm.send(track(), hit(1, at=at, user="Player"))["entries"][-1]
    assert (entry["at"], entry["user"]) == ("2026-03-14T19:30:00Z", "Player")


def test_a_rejected_event_does_not_stop_the_rest(gm):
    update = gm.send(track(), hit(3), hit(-1, id="bad"), hit(1, "nobody", id="lost"), hit(4))
    assert [(one["id"], one["code"]) for one in update["rejected"]] == [
        ("bad", "bad-event"),
        ("lost", "unknown-creature"),
    ]
    assert [creature["hp"] for creature in update["creatures"]] == [13]


def test_a_rejected_id_may_be_used_again(gm):
    assert refusal(gm.send(hit(3, id="early"))) == "unknown-creature"
    assert view(gm.send(track(), hit(3, id="early")))["hp"] == 17


def test_a_repeated_id_counts_once_and_shows_the_present_view(gm, join):
    first = gm.send(track(), hit(3, id="blow"), hit(3, id="blow"), hit(1))
    assert first["accepted"].count("blow") == 2
    again = join().send(hit(3, id="blow"))
    assert (again["accepted"], again["entries"], view(again)["hp"]) == (["blow"], [], 16)


def test_a_repeated_event_that_changed_nothing_still_counts_once(gm):
    gm.send(track(**D6), turn("end", id="quiet"), clock(100, id="then"), hit(15), clock(200))
    update = gm.send(turn("end", id="quiet"), clock(100, id="then"))
    assert (view(update)["hp"], update["clock"]) == (3, 200)


def test_campaigns_never_see_each_other(gm, join):
    gm.send(track(), hit(5, id="same"), clock(50))
    other = join(campaign="another")
    assert (other.welcome["creatures"], other.welcome["clock"], other.history()) == ([], 0, [])
    assert view(other.send(track(), hit(1, id="same")))["hp"] == 19
    assert len(gm.history()) == 2
    assert gm.pushed == []


def test_only_what_comes_of_a_turn_a_rest_or_a_track_is_logged(gm):
    gm.send(track(**D6), hit(1))
    rest = {"type": "rest", "creature": "orc", "seconds": 60}
    assert gm.send(turn("end"), rest, clock(5), track(**D6, name="Grak"))["entries"] == []
    assert [entry["name"] for entry in gm.send(hit(14), turn("end"))["entries"]] == ["Grak", "Grak"]


def test_a_hit_of_nothing_is_logged_and_changes_nothing(gm):
    before = view(gm.send(track()))
    update = gm.send(hit(0))
    assert (view(update), len(update["entries"])) == (before, 1)


def test_a_decided_roll_is_logged_with_its_dice_and_cannot_be_decided_again(gm):
    waiting = dying(gm)
    (entry,) = gm.send(decide(waiting, rolled=12))["entries"]
    dice = {"roll": "death-save", "dice": "1d20", "rolled": 12, "total": 12, "target": 10, "chance": 0.55}
    assert entry.items() >= (dice | {"outcome": "pass", "ruled": False}).items()
    assert refusal(gm.send(decide(waiting, "fail"))) == "stale-roll"


def test_the_sidecar_rolls_every_face_when_given_no_dice(gm):
    creatures = [f"orc {number}" for number in range(330)]
    waiting = gm.send(
        *(event for one in creatures for event in (track(one), hit(20, one), turn("start", one)))
    )
    entries = [gm.send(*map(decide, waiting["creatures"]))["entries"]]
    revived = gm.send(*({"type": "act", "creature": one, "action": "revive"} for one in creatures))
    assert revived["rejected"] == []
    waiting = gm.send(*(event for one in creatures for event in (hit(20, one), turn("start", one))))
    entries.append(gm.send(*map(decide, waiting["creatures"]))["entries"])
    assert {entry["rolled"] for frame in entries for entry in frame} == set(range(1, 21))


def test_the_clock_changes_only_those_whose_deadline_has_come(gm):
    gm.send(track("early", **KNIGHT), track("late", **KNIGHT), track(), hit(11, "early"), clock(30))
    gm.send(hit(11, "late"))
    assert gm.send(clock(59.9))["creatures"] == []
    update = gm.send(clock(60))
    assert (view(update)["id"], view(update)["rolls"][0]["kind"]) == ("early", "wake")
    assert [(entry["type"], entry["clock"]) for entry in update["entries"]] == [("time", 60)]
    back = gm.send(clock(-5))
    assert (back["clock"], back["creatures"]) == (-5, [])
    assert view(gm.send(clock(90)))["id"] == "late"


def test_a_new_campaign_starts_at_the_clock_of_its_first_hello(join):
    assert join(clock=28_000_000_000).welcome["clock"] == 28_000_000_000
    assert join(clock=5).welcome["clock"] == 28_000_000_000


def test_new_facts_keep_wounds_and_a_new_rule_set_takes_the_nearest(gm):
    gm.send(track(), hit(10))
    assert view(gm.send(track(max_hp=40, stamp="s"))).items() >= {"hp": 30, "stamp": "s"}.items()
    assert view(gm.send(track(max_hp=40, hp=99)))["hp"] == 40
    gm.send(hit(5))
    assert view(gm.send(track(**D6))).items() >= {"state": "bruised", "hp": 16, "max_hp": 18}.items()


def test_the_same_facts_again_change_nothing(gm):
    before = dying(gm)
    assert view(gm.send(track())) == before


def test_a_track_marked_new_leaves_a_tracked_creature_alone(gm):
    assert view(gm.send(track(new=True, hp=15), hit(5), track(new=True, hp=15)))["hp"] == 10


def test_bad_facts_are_refused_and_the_old_ones_stay(gm):
    gm.send(track(), hit(5))
    assert refusal(gm.send(track(ruleset="nonesuch"))) == "unknown-ruleset"
    assert refusal(gm.send(track(max_hp=""))) == "bad-stats"
    assert view(gm.send(hit(1)))["hp"] == 14


def test_untracking_withdraws_rolls_and_keeps_history(gm, join):
    waiting = dying(gm)
    gone = view(gm.send(untrack()))
    assert (gone["state"], gone["effects"], gone["rolls"], gone["penalties"]) == ("untracked", [], [], {})
    assert refusal(gm.send(heal(1))) == refusal(gm.send(untrack())) == "unknown-creature"
    assert join().welcome["creatures"] == []
    assert len(gm.history(creature="orc")) == 4
    back = view(gm.send(track()))
    assert (back["state"], back["revision"] > gone["revision"]) == ("dying", True)
    assert refusal(gm.send(decide(waiting, "pass"))) == "stale-roll"


@pytest.mark.parametrize("between", [[], [untrack()]], ids=["tracked", "untracked"])
def test_a_copy_has_the_wounds_and_rolls_of_its_own(gm, between):
    original = dying(gm)
    gm.send(*between)
    copy = view(gm.send(track("twin", **{"from": "orc"})))
    assert (copy["state"], len(copy["rolls"])) == ("dying", 1)
    assert copy["rolls"][0]["id"] != original["rolls"][0]["id"]
    assert view(gm.send(heal(4, "twin"), track("twin", **{"from": "orc"})))["hp"] == 4
    assert view(gm.send(track()))["hp"] == 0


def test_a_copy_of_nobody_is_refused(gm):
    assert refusal(gm.send(track(**{"from": "nobody"}))) == "unknown-creature"


def test_a_note_is_added_to_an_entry_and_taken_off(gm):
    seq = gm.send(track(), hit(3))["entries"][-1]["seq"]
    (noted,) = gm.send({"type": "annotate", "seq": seq, "note": "A trap"})["entries"]
    assert (noted["note"], gm.history()[0]) == ("A trap", noted)
    gm.send({"type": "annotate", "seq": seq, "note": ""})
    assert "note" not in gm.history()[0]
    assert refusal(gm.send({"type": "annotate", "seq": 2**32 + 1, "note": "x"})) == "bad-event"


def test_views_rolls_deadlines_and_history_outlast_a_restart(sidecar):
    with Client(sidecar) as gm:
        waiting = dying(gm)
        fallen = view(gm.send(clock(10), track("knight", **KNIGHT), hit(11, "knight", id="blow"), clock(20)))
        history, store = gm.history(), gm.welcome["store"]
    sidecar.kill()
    with Client(sidecar.start()) as gm:
        assert gm.welcome.items() >= {"store": store, "seq": history[0]["seq"], "clock": 20}.items()
        assert gm.welcome["creatures"] == [fallen, waiting]
        assert gm.history() == history
        assert view(gm.send(hit(11, "knight", id="blow"))) == fallen
        assert view(gm.send(clock(70)))["rolls"][0]["kind"] == "wake"
        assert view(gm.send(decide(waiting, rolled=20)))["hp"] == 1


def test_a_long_frame_stores_each_creature_as_its_last_event_left_it(sidecar):
    ids = [f"orc-{number}" for number in range(30)]
    events = [*map(track, ids), *(hit(1, id) for id in ids), clock(5), *(hit(2, id) for id in ids[:20])]
    with Client(sidecar) as gm:
        gm.send(*events, untrack(ids[0]), untrack(ids[1]), track(ids[1]))
    sidecar.kill()
    with Client(sidecar.start()) as gm:
        left = {one["id"]: one["hp"] for one in gm.welcome["creatures"]}
    assert left == dict.fromkeys(ids[1:20], 17) | dict.fromkeys(ids[20:], 19)


def test_a_dead_creature_that_comes_back_as_new_with_a_fuller_bar_starts_afresh(gm):
    gm.send(track(npc=True), hit(20), untrack())
    assert view(gm.send(track(npc=True, hp=20)))["state"] == "dead"
    gm.send(track(npc=True, hp=0), untrack())
    assert view(gm.send(track(npc=True, new=True, hp=0)))["state"] == "dead"
    assert view(gm.send(track(npc=True, new=True, hp=20)))["state"] == "dead"
    assert view(gm.send(untrack(), track(npc=True, new=True, hp=20), hit(1)))["state"] == "grazed"
