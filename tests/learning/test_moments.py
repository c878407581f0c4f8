"""The truth that explorers draw, against the definition of the cost."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lab_utils import data
from lab_utils.moments import Bowl, stand_in

numbers = st.floats(-50, 50)


@given(st.integers(0, 10**6), st.integers(2, 2000), st.sampled_from([1e-3, 1, 1e4]), numbers, numbers)
def test_the_bowl_and_the_stand_in_give_the_true_cost_and_gradient(seed, rows, scale, w, b):
    rng = np.random.default_rng(seed)
    x = (rng.normal(size=rows) + 3) * scale
    y = 2 * x + rng.normal(size=rows)
    errors = w * x + b - y
    size = np.mean(y**2) + np.mean(errors**2)
    truth = Bowl.of(x, y)
    assert truth.height(w, b) == pytest.approx(np.mean(errors**2) / 2, abs=1e-9 * size)
    assert truth.slope(w, b) == pytest.approx([np.mean(errors * x), np.mean(errors)], abs=1e-8 * size)
    few_x, few_y = stand_in(x, y)
    assert len(few_x) <= 400
    assert np.mean((w * few_x + b - few_y) ** 2) == pytest.approx(np.mean(errors**2), abs=1e-9 * size)


@pytest.mark.parametrize(
    ("x", "y", "cause"),
    [([1, 2], [1, 2, 3], "equal length"), ([1, np.nan], [1, 2], "nan"), ([4, 4], [1, 2], "same")],
)
def test_unusable_data_is_named(x, y, cause):
    with pytest.raises(ValueError, match=cause):
        Bowl.of(x, y)


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("houses", 6),
        ("penguins", 342),
        ("engel", 235),
        ("co2", 2225),
        ("longley", 16),
        ("randhie", 20190),
        ("seattle", 1096),
    ],
)
def test_each_data_set_is_whole_credited_and_fresh(name, rows):
    table = getattr(data, name)()
    assert {len(column) for column in table.values()} == {rows} and "Source:" in table.about
    last = list(table)[-1]
    table[last][:] = -1
    assert getattr(data, name)()[last].max() > 0
