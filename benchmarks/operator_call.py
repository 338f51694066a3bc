"""The cost of a repeated belay.Operator call on a tiny tensor, against torch.add in the same run."""

import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

import belay

CALLS = 200
ROUNDS = 50


def best_microseconds(call: Callable[[], object]) -> float:
    call()
    return min(timeit.repeat(call, number=CALLS, repeat=ROUNDS)) / CALLS * 1e6


def main() -> None:
    scaled_add = belay.Operator(Path(__file__).parents[1] / "docs/examples/scaled_add")
    array = np.ones(8, np.float32)
    tensor = torch.ones(8)
    ours = best_microseconds(lambda: scaled_add(x=array, y=array, scale=2.5))
    peers = best_microseconds(lambda: torch.add(tensor, tensor, alpha=2.5))
    print(f"belay.Operator {ours:.1f} us, torch.add {peers:.2f} us, ratio {ours / peers:.1f}")


if __name__ == "__main__":
    main()
