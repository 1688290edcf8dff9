"""What each kind of answer does to one person's weights."""

import numpy as np
import pytest

from pragpref.core.choice import Choice
from pragpref.core.parse import Mention
from pragpref.core.schema import Schema
from pragpref.rewards.fitting import fit_model
from pragpref.rewards.paper.augmentation import augment_choices
from pragpref.rewards.settings import FitSettings

SCHEMA = Schema(
    features=[
        {"name": "price", "type": "number", "range": [0, 1], "display_range": [0, 100]},
        {"name": "wifi", "type": "boolean"},
        {"name": "seat", "type": "category", "values": ["aisle", "middle", "window"]},
    ]
)
PRICE, WIFI, AISLE, MIDDLE, WINDOW = range(5)
CHEAP = {"price": 0.2, "wifi": True, "seat": "aisle"}
DEAR = {"price": 0.8, "wifi": False, "seat": "window"}


def said(feature, stance, **more):
    return [Mention(feature=feature, stance=stance, **more)]


def answer(options=(CHEAP, DEAR), **given):
    return Choice(options=options, **given)


def learned(*answers, **settings):
    model = fit_model(answers, SCHEMA, FitSettings(**settings))
    return model.vectors[""] / model.learner.model.population.scale


def test_strength_sets_the_size_and_stance_the_sign():
    weak, normal, strong = (
        learned(answer([CHEAP] * 2, mentions=said("price", "less", strength=strength)))[PRICE]
        for strength in ("weak", "normal", "strong")
    )
    assert strong < normal < weak < 0


def test_a_category_value_moves_alone():
    weights = learned(answer([CHEAP] * 2, mentions=said("seat", "less", value="middle")))
    assert weights[MIDDLE] < -0.3
    assert weights[[PRICE, WIFI, AISLE, WINDOW]] == pytest.approx(0)


def test_saying_it_a_hundred_times_is_not_a_hundred_witnesses():
    wish = answer([CHEAP] * 2, mentions=said("price", "less"))
    once, often = (fit_model([wish] * count, SCHEMA).posterior() for count in (1, 100))
    assert often.samples[:, PRICE].var() > 0.4 * once.samples[:, PRICE].var()


def sizes(*mentions):
    """The root mean square of each weight, for someone who gave only this statement."""
    posterior = fit_model([Choice(mentions=mentions)], SCHEMA).posterior()
    return np.sqrt(np.mean(posterior.samples**2, axis=0))


def test_what_comes_first_comes_again_or_is_stressed_matters_more():
    [price], [wifi] = said("price", "matters"), said("wifi", "matters")
    [stressed] = said("price", "matters", strength="strong")
    second, first = sizes(wifi, price), sizes(price, wifi)
    assert second[AISLE] < second[PRICE] < first[PRICE] < sizes(price, wifi, price)[PRICE]
    assert second[PRICE] < sizes(wifi, stressed)[PRICE]
    assert sizes(price, *said("wifi", "indifferent"))[WIFI] < sizes(price)[WIFI]


def test_better_informs_a_weight_without_binding_it():
    schema = Schema(features=[{"name": "size", "type": "number", "better": "more"}])
    smaller = Choice(options=[{"size": 1.0}, {"size": 2.0}], chosen=0)
    assert fit_model([Choice(mentions=said("size", "matters"))], schema).vectors[""] > 1
    assert fit_model([smaller] * 5, schema).vectors[""] < -1


@pytest.mark.parametrize("mention", [said("noise", "less"), said("noise", "more", value="low")])
def test_a_wish_about_ordered_levels_has_a_direction(mention):
    levels = {"type": "category", "values": ["low", "medium", "high"], "ordered": True}
    model = fit_model([Choice(mentions=mention)], Schema(features=[{"name": "noise", **levels}]))
    low, medium, high = model.vectors[""]
    assert low > medium > high


def test_words_without_a_pick_point_to_an_option():
    weights = learned(answer(mentions=said("price", "less")))
    assert weights[WIFI] > 0.05
    assert weights[AISLE] > weights[WINDOW]


def test_words_without_a_pick_count_the_same_beside_larger_tasks():
    spoken = answer(mentions=said("price", "less"))
    idle = answer([CHEAP] * 4, mentions=said("price", "less"))
    model = fit_model([spoken], SCHEMA)
    padded, plain = (
        model.learner.fit_people(
            [[spoken, idle.model_copy(update={"options": [CHEAP] * count})]]
        ).weights
        for count in (4, 2)
    )
    assert padded == pytest.approx(plain)


@pytest.mark.parametrize(("dollars", "sign"), [(20, 1), (80, -1)])
def test_an_amount_points_in_display_units(dollars, sign):
    assert sign * learned(answer(mentions=said("price", "matters", amount=dollars)))[WIFI] > 0.1


def test_indifference_shrinks_a_weight():
    plain = learned(answer(chosen=0))
    assert learned(answer(chosen=0, mentions=said("wifi", "indifferent")))[WIFI] < plain[WIFI] / 2


def test_a_mask_puts_the_pick_down_to_its_features():
    plain, masked = learned(answer(chosen=0)), learned(answer(chosen=0, mask=[1, 0, 0]))
    assert masked[PRICE] < 2 * plain[PRICE] < 0
    assert abs(masked[WIFI]) < 0.2 * plain[WIFI]


@pytest.mark.parametrize("nothing", [{"reason": "unparsed"}, {"mentions": []}, {"mask": [0, 0, 0]}])
def test_a_reason_that_names_nothing_is_not_silence(nothing):
    assert learned(answer(chosen=0, **nothing)) == pytest.approx(learned(answer(chosen=0)))


def test_trust_can_be_set():
    spoken = answer(chosen=0, mentions=said("price", "less"))
    assert learned(spoken, word_trust=0, silence_trust=0) == pytest.approx(
        learned(answer(chosen=0)), abs=0.01
    )
    assert learned(spoken, silence_trust=1)[WIFI] == pytest.approx(0, abs=0.02)


def test_a_tie_narrows_the_margin_and_favours_neither():
    gap = np.subtract(*fit_model([], SCHEMA).encoding.encode([CHEAP, DEAR]))[None]
    before, after = (fit_model(each, SCHEMA).posterior() for each in ([], [answer(chosen="tie")]))
    assert after.mean == pytest.approx(0)
    assert np.var(after.samples @ gap.T) < np.var(before.samples @ gap.T) / 4


def test_feature_comparisons_give_signs_however_small_the_gap():
    near = DEAR | {"price": 0.201}
    weights = learned(answer([CHEAP, near], feature_choices={"price": 0, "wifi": "tie", "seat": 1}))
    assert weights[PRICE] < -0.5
    assert weights[WIFI] == pytest.approx(0)
    assert weights[WINDOW] > weights[MIDDLE] > weights[AISLE]


def test_augmented_rows_are_not_more_evidence():
    source = answer(id="1", chosen=0, mask=[1, 0, 0])
    rows = list(augment_choices([source], SCHEMA))
    assert len(rows) == 4
    assert learned(*rows) == pytest.approx(learned(source))
    assert learned(*rows[1:]) == pytest.approx(learned(rows[1]))


def test_a_feature_that_was_compared_is_not_silent():
    compared = answer(chosen=0, feature_choices={"wifi": 0}, mask=[1, 0, 0])
    assert learned(compared, silence_trust=1)[WIFI] > 0.5


def test_a_feature_that_reasons_rarely_name_weighs_less():
    usual = [answer(chosen=0, mask=[1, 1, 0])] * 8
    rare = [answer(chosen=0, mask=[1, 0, 0])] * 6 + usual[:2]
    assert 0 < learned(*rare)[WIFI] < 0.6 * learned(*usual)[WIFI]


def test_a_wish_that_was_stated_once_survives_other_reasons():
    once = answer([CHEAP] * 2, mentions=said("wifi", "more"))
    others = [answer([CHEAP] * 2, mentions=said("price", "less"))] * 8
    assert learned(once, *others)[WIFI] > learned(once)[WIFI] / 2 > 0


def test_a_wish_for_the_picks_value_counts_against_the_value_that_lost():
    liked = learned(answer(chosen=0, mentions=said("seat", "more", value="aisle")))
    plain = learned(answer(chosen=0))
    assert liked[WINDOW] < plain[WINDOW] < liked[MIDDLE] < liked[AISLE]
