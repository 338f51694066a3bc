import ctypes
import os
from pathlib import Path

import torch

ROOT = Path(__file__).parents[2]
KERNELS = Path(__file__).with_name("kernels.asc")
STORE_LINE = next(n for n, line in enumerate(KERNELS.read_text().splitlines(), 1) if "The store" in line)
LACKS_EVENT, NEVER_ENDS = 1, 2


def twice(x, y=None, count=None, repeats=1, flaw=0):
    """Launches y = 2 * x on the current stream."""
    y = torch.empty_like(x) if y is None else y
    addresses = ctypes.c_void_p(x.data_ptr()), ctypes.c_void_p(y.data_ptr())
    library = ctypes.CDLL(os.environ["KERNELS_LIBRARY"])
    library.LaunchTwice(*addresses, count or x.numel(), repeats, flaw, torch.npu.current_stream())
    return y
