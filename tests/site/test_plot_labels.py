"""Labels that the browser draws, with its own fonts, must fit the room that was left for them."""

import numpy as np
import pandas as pd
import pytest

from tabnet_course import figures
from tabnet_course.estimators import Explanation


@pytest.mark.parametrize("plot", [figures.plot_importance, figures.plot_masks])
@pytest.mark.parametrize(
    "name", ["过去十二个月的平均账单金额" * 3, "🙂" * 20, "متوسط الدخل السنوي"]
)
def test_a_long_name_is_not_clipped(browser, plot, name):
    masks = np.array([[[0.7, 0.3]]])
    importance = pd.DataFrame(masks[0], columns=[name, "age"])
    ax = plot(Explanation(importance, masks, pd.DataFrame({1: [1.0]})))
    with browser.new_page() as page:
        page.set_content(figures.show(ax, alt="A plot").html)
        whole, label = (page.locator(tag).bounding_box() for tag in ("svg", "text"))
    axis = whole["x"] + ax.get_position().x0 * whole["width"]
    assert whole["x"] <= label["x"] < label["x"] + label["width"] < axis
    assert ax.get_position().width > 0.25
