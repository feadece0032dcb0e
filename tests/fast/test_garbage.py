import gc

import pytest

from tabnet_course import TabNetClassifier
from tabnet_course.fast.garbage import NEW_OBJECTS
from tests.estimators.helpers import TINY, numbers


@pytest.fixture(autouse=True)
def keep_the_thresholds():
    usual = gc.get_threshold()
    yield
    gc.set_threshold(*usual)


@pytest.mark.parametrize(("before", "during"), [(700, NEW_OBJECTS), (0, 0), (10**6, 10**6)])
def test_a_fit_only_raises_the_threshold_and_puts_it_back(before, during):
    seen = set()

    def score(*_):
        seen.add(gc.get_threshold()[0])
        return 0.0

    gc.set_threshold(before, 11)
    TabNetClassifier(**TINY, max_epochs=1, eval_metric=score).fit(*numbers(100))
    assert seen == {during} and gc.get_threshold()[:2] == (before, 11)


def test_a_failed_fit_puts_the_threshold_back():
    usual = gc.get_threshold()
    with pytest.raises(ZeroDivisionError):
        TabNetClassifier(**TINY, max_epochs=1, eval_metric=lambda *_: 1 / 0).fit(*numbers(100))
    assert gc.get_threshold() == usual
