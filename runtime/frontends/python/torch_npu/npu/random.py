"""The devices' default generators. They draw the numbers that the CPU's would, which are not a real device's."""

import torch

from torch_npu.npu import _devices
from torch_npu.npu._devices import Device


def _generator(device: Device) -> torch.Generator:
    generator: torch.Generator = torch.ops.belay.default_generator(_devices.index_of(device))
    return generator


def manual_seed(seed: int) -> None:
    _generator(None).manual_seed(int(seed))


def manual_seed_all(seed: int) -> None:
    for index in range(_devices.device_count()):
        _generator(index).manual_seed(int(seed))


def initial_seed() -> int:
    return _generator(None).initial_seed()


def get_rng_state(device: Device = None) -> torch.Tensor:
    return _generator(device).get_state()


def set_rng_state(new_state: torch.Tensor, device: Device = None) -> None:
    _generator(device).set_state(new_state)
