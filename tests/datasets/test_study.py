import shutil

import pytest

from pragpref.core.errors import InputError
from pragpref.datasets.study import load_study, read_feature_choices


@pytest.mark.parametrize("text", ["2,1,1,2,2,1", "2, 1, 1 2 2,1,", "2,11,2,2.1"])
def test_six_picks_are_read_in_the_forms_order(text):
    _, picks = read_feature_choices(text, [text])
    assert picks == {"texture": 1, "color": 0, "shape": 0, "smell": 1, "size": 1, "weight": 0}


@pytest.mark.parametrize(
    ("text", "other", "notation"),
    [
        ("", "", "blank"),
        ("the first looks better", "", "words"),
        ("2,1,2", "", "not six picks"),
        ("1,2,3,1,2,1", "", "not six picks"),
        ("2,1,1,2,2,1", "-2,2,2,2,2,2", "scores"),
    ],
)
def test_other_notations_are_named_and_not_used(text, other, notation):
    assert read_feature_choices(text, [text, other]) == (notation, None)


def test_the_real_workbooks(data_dir):
    study = load_study(data_dir)
    assert [group.counts["participants"] for group in study.values()] == [14, 17, 16]
    # The workbook's own last row gives these averages.
    assert [sum(ratings) / 16 for ratings in study["reasons"].ratings] == [
        5.5625,
        4.6875,
        5.0625,
        3.1875,
    ]
    notations = [n for kind, n in study["features"].counts.items() if kind.startswith("feature")]
    assert sum(notations) == 17 * 30
    extras = {
        name: {
            field
            for role in group.answers
            for answer in role
            for field in ("reason", "feature_choices")
            if getattr(answer, field)
        }
        for name, group in study.items()
    }
    assert extras == {"choices": set(), "features": {"feature_choices"}, "reasons": {"reason"}}


@pytest.mark.parametrize("name", ["0results-rlhf.xlsx", "mushroom_features_groundtruthRewards.csv"])
def test_a_damaged_file_is_named(data_dir, tmp_path, name):
    folder = tmp_path / "mushroom-study"
    folder.mkdir()
    for path in (data_dir / folder.name).iterdir():
        shutil.copyfile(path, folder / path.name)
    (folder / name).write_text("damaged")
    with pytest.raises(InputError, match=f"{name}.*pragpref data fetch"):
        load_study(tmp_path)
