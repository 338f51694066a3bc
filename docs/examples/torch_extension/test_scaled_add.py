"""An operator project needs no extension at all."""

from pathlib import Path

import numpy as np

import belay


def test_scaled_add():
    scaled_add = belay.Operator(Path(__file__).parents[1] / "scaled_add")
    x = np.ones((8, 1000), np.float16)
    with belay.check() as findings:
        z = scaled_add(x=x, y=x, scale=2.5)
    assert findings == []
    assert (z == 3.5).all()
