"""From the page to the package and back, and into chapter 12's network."""

import json
import os
import subprocess
import sys

from playwright.sync_api import expect
from torch.testing import assert_close

from tabnet_course.exercises.catalogue import EXERCISES
from tabnet_course.exercises.own_tabnet import PARTS
from tests.site.answers import alternative
from tests.site.driving import numbers
from tests.site.exercising import (
    PYTHON_STARTS_WITHIN,
    Box,
    another_tab,
    download,
    upload,
    version,
    work_file,
)
from tools.chapters import ROOT

NOTEBOOK = '''
import numpy as np
from tabnet_course.exercises import check, load_work, working_answer

load_work("from-the-page.json")
assert working_answer("softmax").__doc__ == "Typed on the page."


def accuracy(predicted, actual):
    """Typed in a notebook."""
    return np.mean(predicted == actual)


check("accuracy", accuracy)
'''
ON_THE_PAGE = '''def softmax(scores):
    """Typed on the page."""
    powers = np.exp(scores - scores.max())
    return powers / powers.sum()'''


def test_work_goes_from_the_page_to_a_notebook_and_on_to_another_browser(visit, tmp_path):
    page = visit("02-softmax")
    assert Box(page, "softmax").check(ON_THE_PAGE) == "solved"
    page.locator("tabnet-quiz button").first.click()
    sent = download(another_tab(page, "your-work"))
    (tmp_path / "from-the-page.json").write_text(json.dumps(sent))

    (tmp_path / "notebook.py").write_text(NOTEBOOK)
    kept = tmp_path / "tabnet-course-work.json"
    variables = os.environ | {"TABNET_COURSE_WORK": str(kept), "PYTHONPATH": str(ROOT)}
    subprocess.run([sys.executable, "notebook.py"], cwd=tmp_path, env=variables, check=True)

    page.evaluate("localStorage.clear()")
    home = another_tab(page, "your-work")
    upload(home, kept.read_bytes())
    returned = download(home)
    assert returned["quizzes"] == sent["quizzes"] != {}
    assert returned["exercises"]["softmax"] == sent["exercises"]["softmax"]
    box = Box(another_tab(page, "00-tour"), "accuracy")
    expect(box.editor).to_contain_text("Typed in a notebook.")
    assert box.check() == "solved"


def test_the_readers_own_parts_predict_with_the_trained_weights(visit):
    own = {name: alternative(EXERCISES[name]) for name in ("sparsemax", "skips", "decision-steps")}
    own["glu"] = EXERCISES["glu"].stub_source  # though its file says that it was solved
    home = visit("your-work")
    upload(home, work_file({name: [version(text, solved=True)] for name, text in own.items()}))
    figure = another_tab(home, "12-tabnet").locator("tabnet-own-tabnet")

    def parts(selector):
        return set(figure.locator(selector).evaluate_all("all => all.map(li => li.dataset.part)"))

    expect(figure.locator("li")).to_have_count(len(PARTS))
    assert (parts("li"), parts("[data-yours=true]")) == (set(PARTS), set(own))
    link = figure.locator("[data-part=next-prior] a").get_attribute("href")
    assert link.endswith("/10-attention.html#exercise-next-prior")

    figure.get_by_role("button", name="Predict with my network").click()
    expect(figure.locator(".readout")).to_contain_text("You wrote 3", timeout=PYTHON_STARTS_WITHIN)
    expect(figure.locator("[data-part=glu]")).to_contain_text("does not pass its check")
    for _ in range(5):
        shown = numbers(figure)
        assert_close(shown.yours, shown.theirs, atol=1e-3, rtol=0)
        figure.get_by_role("button", name="Next patch").click()
