import json
import tomllib
from html.parser import HTMLParser
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import polars as pl
import pytest
import torch

from tabnet_course import figures
from tabnet_course.estimators import Explanation
from tabnet_course.figures.live import QUIZZES
from tabnet_course.nn import TabNet

matplotlib.use("agg")
AWKWARD = ["</script><img src=x>", "$x_$", '" onload="']


def tags_in(output):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(output._repr_html_())
    return tags


@pytest.fixture
def explanation():
    masks = np.array([[[0.2, 0.8, 0.0]], [[0.0, 0.4, 0.6]]])
    importance = pd.DataFrame(masks.mean(0), columns=AWKWARD)
    return Explanation(importance, masks, pd.DataFrame([[1.0, 1.0]], columns=[1, 2]))


@pytest.mark.parametrize("plot", [figures.plot_importance, figures.plot_masks])
def test_plots_rank_the_columns_and_keep_their_names_as_text(plot, explanation):
    ax = plot(explanation)
    assert [label.get_text() for label in ax.get_yticklabels()] == [AWKWARD[i] for i in (1, 2, 0)]
    tags = tags_in(figures.show(ax, alt=AWKWARD[2]))
    assert tags[0][1]["aria-label"] == AWKWARD[2]
    assert not {"img", "style"} & {tag for tag, _ in tags}


def test_the_mask_viewer_keeps_names_and_values_as_text(explanation):
    viewer = figures.mask_viewer(explanation, pd.DataFrame([AWKWARD], columns=AWKWARD))
    assert [tag for tag, _ in tags_in(viewer)] == ["tabnet-mask-viewer", "script"]


def test_a_shown_plot_has_no_fixed_black(explanation):
    drawn = figures.show(figures.plot_importance(explanation), alt="Bars")._repr_html_()
    assert "#000000" not in drawn
    assert "stroke: currentColor" in drawn


def test_the_map_lights_only_the_named_parts():
    boxes = [found for tag, found in tags_in(figures.architecture_map("prior")) if tag == "rect"]
    assert sum(box.get("fill") == figures.COLOURS["mask"] for box in boxes) == 1


@pytest.mark.parametrize(
    "make", [figures.architecture_map, figures.diagram, figures.live_figure, figures.quiz]
)
def test_an_unknown_name_lists_the_known_ones(make):
    with pytest.raises(ValueError, match=r"'nope'.*\['"):
        make("nope")


@pytest.mark.parametrize("path", sorted(QUIZZES.glob("*.toml")), ids=lambda path: path.stem)
def test_a_quiz_explains_every_option_and_cannot_be_gamed(path):
    questions = tomllib.loads(path.read_text(encoding="utf-8"))["question"]
    assert 3 <= len(questions) <= 5
    places, n_longest = [], 0
    for question in questions:
        options = question["option"]
        (place,) = (place for place, option in enumerate(options) if option.get("right"))
        assert len(options) >= 3
        assert all(option["why"] for option in options)
        lengths = [len(option["text"]) for option in options]
        n_longest += lengths[place] > max(np.delete(lengths, place))
        places.append(place)
    assert len(set(places)) > 1
    assert n_longest <= len(questions) / 2


@pytest.mark.parametrize("pick", [np.argmax, np.argmin, lambda _: 0, lambda _: 1, lambda _: 2])
def test_picking_by_length_or_by_place_does_little_better_than_guessing(pick):
    quizzes = (tomllib.loads(path.read_text(encoding="utf-8")) for path in QUIZZES.glob("*.toml"))
    questions = [question["option"] for quiz in quizzes for question in quiz["question"]]
    picked = [options[pick([len(each["text"]) for each in options])] for options in questions]
    assert 0.2 < np.mean([option.get("right", False) for option in picked]) < 0.42


def test_an_exported_network_loses_nothing_on_its_way_through_json():
    model = TabNet(5, 2)
    exported = json.loads(json.dumps(figures.export_network(model)))
    for name, tensor in model.state_dict().items():
        assert torch.equal(torch.tensor(exported["state"][name]).to(tensor), tensor)


ROWS = pd.DataFrame({"a": [1, 2, 3], "b": ["x", "y", "z"]}, [30, 10, 20])


def explanation_of(rows):
    masks = np.array([[[0.1, 0.9], [0.5, 0.5], [1.0, 0.0]]])
    importance = pd.DataFrame(masks[0], rows.index, rows.columns)
    return Explanation(importance, masks, pd.DataFrame({1: 1.0}, rows.index))


def values_shown(explained, *given):
    viewer = figures.mask_viewer(explanation_of(explained), *given)
    return json.loads(tags_in(viewer)[0][1]["data-input"])["values"]


@pytest.mark.parametrize(
    ("explained", "given"),
    [
        (ROWS, ROWS[::-1]),
        (ROWS, ROWS.assign(extra=0)[["extra", "b", "a"]]),
        (ROWS, pl.from_pandas(ROWS[["b", "a"]])),
        (ROWS, ROWS.to_numpy()),
        (ROWS, ROWS.to_numpy().tolist()),
        (ROWS.set_axis([7, 7, 8]), ROWS.set_axis([7, 7, 8])),
        (pd.DataFrame(ROWS.to_numpy()), ROWS),
    ],
)
def test_the_mask_viewer_pairs_each_mask_with_its_own_cell(explained, given):
    assert values_shown(explained, given) == [["1", "x"], ["2", "y"], ["3", "z"]]


@pytest.mark.parametrize(
    ("explained", "given", "message"),
    [
        (ROWS, [ROWS.set_axis([1, 2, 3])], "labels are not"),
        (ROWS, [ROWS[::-1], ["whose", "order", "is this?"]], "labels are not"),
        (ROWS.set_axis([7, 7, 8]), [ROWS.set_axis([7, 8, 7])], "labels are not"),
        (ROWS, [ROWS[:2]], "there are 2 rows"),
        (ROWS, [ROWS[["a"]]], "lacks 'b'"),
        (ROWS, [np.zeros((3, 5))], "the rows have 5"),
    ],
)
def test_the_mask_viewer_refuses_rows_that_it_cannot_pair(explained, given, message):
    with pytest.raises(ValueError, match=message):
        values_shown(explained, *given)


def test_the_mask_viewer_says_when_it_must_go_by_position():
    with pytest.warns(UserWarning, match="matched by position"):
        assert values_shown(ROWS, ROWS.reset_index(drop=True))[0] == ["1", "x"]


def test_the_plots_of_experiments_take_polars_and_lists():
    runs = pl.DataFrame({"table": ["t"] * 3, "model": ["a", "a", "b"], "loss": [1.0, 2.0, 4.0]})
    (ax,) = figures.plot_runs_by_table(runs, ["loss"], "model").axes
    assert ax.collections[0].get_offsets()[:, 0].tolist() == [1, 2]
    assert [t.get_text() for t in figures.plot_confusion([[3, 0], [1, 2]]).texts] == list("312")
    assert len(figures.plot_images([[0, 1, 1, 0]] * 7, range(7)).axes) == 7


@pytest.mark.parametrize("name", ["年龄", "나이", "आयु", "العمر", "🙂", "<b>年</b> $x_$ #000000"])
@pytest.mark.filterwarnings("error")
def test_a_name_that_the_font_lacks_is_left_to_the_browser(name):
    plot = figures.plot_importance(explanation_of(ROWS.set_axis([name, "plain"], axis=1)))
    drawn = ElementTree.fromstring(figures.show(plot, alt="Bars").html.replace("xlink:", ""))
    assert [text.text for text in drawn.iter("text")] == [name]
