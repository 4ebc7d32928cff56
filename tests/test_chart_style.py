"""The user's Matplotlib settings neither leak into charts nor change."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
import pytest

import dracak
from dracak.present.charts.style import drawing, rendered
from support import DUEL

ODD = {"lines.linewidth": 9, "axes.grid": True, "savefig.bbox": "tight", "font.weight": "bold", "figure.dpi": 30}


@pytest.fixture(scope="module")
def draw():
    return partial(dracak.charts.lengths, dracak.solve(DUEL))


@pytest.mark.parametrize("file_format", ["png", "svg", "pdf"])
def test_a_saved_chart_is_the_same_under_any_settings(draw, file_format):
    plain = rendered(draw, file_format)
    with plt.style.context(["dark_background", ODD]):
        assert rendered(draw, file_format) == plain


def test_saving_from_threads_leaves_the_settings_alone(draw):
    def nested(ax):
        with drawing(ax):
            draw(ax)

    with plt.style.context("dark_background"):
        before = mpl.rcParams.copy()
        with ThreadPoolExecutor(4) as threads:
            pictures = set(threads.map(rendered, [nested] * 8, ["png"] * 8))
        assert mpl.rcParams.copy() == before
    assert len(pictures) == 1


@pytest.mark.parametrize("own_ax", [True, False])
def test_every_label_is_dark_on_white_under_a_dark_style(draw, own_ax):
    with plt.style.context("dark_background"):
        ax = draw(plt.figure(layout="constrained").add_subplot() if own_ax else None)
        picture = BytesIO()
        ax.figure.savefig(picture, format="png")
        plt.close(ax.figure)
    picture.seek(0)
    brightness = plt.imread(picture)[::-1, :, :3].mean(axis=2)
    for label in (ax.xaxis.label, ax.yaxis.label, ax.get_yticklabels()[1], *ax.texts):
        left, bottom, right, top = label.get_window_extent().extents.astype(int)
        patch = brightness[bottom:top, left:right]
        assert np.median(patch) > 0.9
        assert patch.min() < 0.4
