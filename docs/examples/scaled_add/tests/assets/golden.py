"""The reference that `belay test` compares the operator with."""

__golden__ = {"kernel": {"scaled_add": "scaled_add"}}


def scaled_add(x, y, scale=1.0, **_):
    return x + x.dtype.type(scale) * y
