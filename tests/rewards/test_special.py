import subprocess
import sys

import numpy as np
import pytest
import scipy.special
from scipy.stats import norm

from pragpref.rewards.special import expit, normal_pdf_and_cdf, normal_quantiles, softmax


def test_each_function_agrees_with_scipy():
    scores = np.linspace(-20, 20, 401)
    density, chance = normal_pdf_and_cdf(scores)
    assert density == pytest.approx(norm.pdf(scores), rel=1e-12, abs=0)
    assert chance == pytest.approx(norm.cdf(scores), rel=1e-5, abs=0)
    assert expit(100 * scores) == pytest.approx(scipy.special.expit(100 * scores))
    assert softmax(100 * scores, 0) == pytest.approx(scipy.special.softmax(100 * scores))
    assert normal_quantiles(4) == pytest.approx(norm.ppf([1 / 8, 3 / 8, 5 / 8, 7 / 8]))


def test_fitting_imports_neither_scipy_nor_torch():
    code = "import sys, pragpref.rewards.fitting; assert not {'scipy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
