"""The backend `hccl` of torch.distributed."""

import ctypes
import datetime
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import torch
import torch.distributed as dist
from torch._C._distributed_c10d import Store

from torch_npu import npu
from torch_npu._hccl import Communicator, Work

Tensors = Sequence[torch.Tensor]


def _counts(values: Sequence[int]) -> ctypes.Array[ctypes.c_uint64]:
    return (ctypes.c_uint64 * len(values))(*values)


def _offsets(counts: Sequence[int]) -> ctypes.Array[ctypes.c_uint64]:
    return _counts([0, *itertools.accumulate(counts[:-1])])


def _joined(tensors: Tensors) -> torch.Tensor:
    return torch.cat([tensor.reshape(-1) for tensor in tensors])


def _require_size(tensor: torch.Tensor, elements: int, like: torch.Tensor) -> None:
    if tensor.numel() != elements or tensor.dtype != like.dtype:
        raise ValueError(f"the collective needs {elements} of {like.dtype}, not {tensor.numel()} of {tensor.dtype}")


class ProcessGroupHCCL(dist.ProcessGroup):
    """A communicator forms at its first use, on the device that is then the current one."""

    def __init__(self, store: Store, rank: int, size: int, timeout: datetime.timedelta) -> None:
        super().__init__(rank, size)  # type: ignore[call-arg,arg-type]
        self._store = store
        self._communicators: dict[tuple[int, ...], Communicator] = {}
        self._name = self._description = ""

    def getBackendName(self) -> str:
        return "hccl"

    def _set_group_name(self, name: str) -> None:
        self._name = name

    def _set_group_desc(self, desc: str) -> None:
        self._description = desc

    @property
    def group_name(self) -> Any:
        return self._name

    @property
    def group_desc(self) -> str:
        return self._description

    def _get_backend(self, device: torch.device) -> Any:
        return self

    def get_hccl_comm_name(self, rank: int, init_comm: bool = True) -> str:
        """What an operator that communicates takes as its group."""
        is_formed = tuple(range(self.size())) in self._communicators
        return self._among(range(self.size())).name() if init_comm or is_formed else ""

    def shutdown(self) -> None:
        while self._communicators:
            self._communicators.popitem()[1].destroy()

    def _among(self, ranks: Sequence[int]) -> Communicator:
        key = tuple(ranks)
        if key not in self._communicators:
            self._communicators[key] = Communicator(self._store, str(key), key.index(self.rank()), len(key))
        return self._communicators[key]

    def _start(self) -> Work:
        return Work(self._among(range(self.size())))

    def allreduce(self, tensors: Tensors, opts: Any = None) -> Work:  # type: ignore[override]
        work = self._start()
        for tensor in tensors:
            data = work.updated(tensor)
            work.submit("HcclAllReduce", data, data, data.numel(), data.dtype, work.reduction(opts, data))
        return work

    def reduce(self, tensors: Tensors, opts: Any) -> Work:  # type: ignore[override]
        work = self._start()
        is_root = opts.rootRank == self.rank()
        data = work.updated(tensors[0]) if is_root else work.read(tensors[0].clone())
        return work.submit(
            "HcclReduce", data, data, data.numel(), data.dtype, work.reduction(opts, data), opts.rootRank
        )

    def broadcast(self, tensors: Tensors, opts: Any) -> Work:  # type: ignore[override]
        work = self._start()
        data = work.updated(tensors[0])
        return work.submit("HcclBroadcast", data, data.numel(), data.dtype, opts.rootRank)

    def _allgather_base(self, output: torch.Tensor, input: torch.Tensor, opts: Any = None) -> Work:
        _require_size(output, input.numel() * self.size(), input)
        work = self._start()
        return work.submit("HcclAllGather", work.read(input), work.updated(output), input.numel(), input.dtype)

    def allgather(self, outputs: Sequence[Tensors], inputs: Tensors, opts: Any = None) -> Work:  # type: ignore[override]
        return self.alltoall(outputs[0], [inputs[0]] * self.size())

    def gather(self, outputs: Sequence[Tensors], inputs: Tensors, opts: Any) -> Work:  # type: ignore[override]
        nothing = [inputs[0].new_empty(0)] * self.size()
        sent = [inputs[0] if rank == opts.rootRank else nothing[0] for rank in range(self.size())]
        return self.alltoall(outputs[0] if self.rank() == opts.rootRank else nothing, sent)

    def scatter(self, outputs: Tensors, inputs: Sequence[Tensors], opts: Any) -> Work:  # type: ignore[override]
        nothing = [outputs[0].new_empty(0)] * self.size()
        received = [outputs[0] if rank == opts.rootRank else nothing[0] for rank in range(self.size())]
        return self.alltoall(received, inputs[0] if self.rank() == opts.rootRank else nothing)

    def _reduce_scatter_base(self, output: torch.Tensor, input: torch.Tensor, opts: Any = None) -> Work:
        _require_size(input, output.numel() * self.size(), output)
        work = self._start()
        data = work.updated(output)
        return work.submit(
            "HcclReduceScatter", work.read(input), data, data.numel(), data.dtype, work.reduction(opts, data)
        )

    def reduce_scatter(self, outputs: Tensors, inputs: Sequence[Tensors], opts: Any = None) -> Work:  # type: ignore[override]
        return self._reduce_scatter_base(outputs[0], _joined(inputs[0]), opts)

    def alltoall_base(
        self, output: torch.Tensor, input: torch.Tensor, output_rows: list[int], input_rows: list[int], opts: Any = None
    ) -> Work:
        def split(tensor: torch.Tensor, rows: list[int]) -> Tensors:
            return tensor.split_with_sizes(rows or [len(tensor) // self.size()] * self.size())

        return self.alltoall(split(output, output_rows), split(input, input_rows))

    def alltoall(self, outputs: Tensors, inputs: Tensors, opts: Any = None) -> Work:
        if (
            len(outputs) != self.size()
            or len(inputs) != self.size()
            or len({each.dtype for each in (*outputs, *inputs)}) != 1
        ):
            raise ValueError(f"the collective needs a tensor of one type for each of the {self.size()} ranks")
        sent, received = [each.numel() for each in inputs], [each.numel() for each in outputs]
        work = self._start()
        # An empty tensor has no address, so each buffer has an element to spare.
        source = work.read(_joined([*inputs, inputs[0].new_zeros(1)]))
        target = work.read(source.new_empty(sum(received) + 1))
        for output, part in zip(outputs, target[:-1].split_with_sizes(received), strict=True):
            work.copy_afterwards(output, part.view(output.shape))
        sending = (source, _counts(sent), _offsets(sent), source.dtype)
        return work.submit("HcclAlltoAllV", *sending, target, _counts(received), _offsets(received), target.dtype)

    def barrier(self, opts: Any = None) -> Work:
        npu.synchronize()
        return self._start().submit("HcclBarrier")

    def send(self, tensors: Tensors, destination: int, tag: int = 0) -> Work:
        work = Work(self._among(sorted([self.rank(), destination])))
        data = work.read(tensors[0])
        return work.submit("HcclSend", data, data.numel(), data.dtype, int(destination > self.rank()))

    def recv(self, tensors: Tensors, source: int, tag: int = 0) -> Work:
        work = Work(self._among(sorted([self.rank(), source])))
        data = work.updated(tensors[0])
        return work.submit("HcclRecv", data, data.numel(), data.dtype, int(source > self.rank()))

    def send_and_receive(self, operations: Sequence[dist.P2POp]) -> Work:
        return self._start().submit_batch(
            [(each.op is dist.isend, each.tensor, each.group_peer) for each in operations]
        )


def _with_batches(
    usual: Callable[[list[dist.P2POp]], list[dist.Work]],
) -> Callable[[list[dist.P2POp]], list[dist.Work]]:
    """PyTorch would start the operations one after another, and two ranks that both send first would then deadlock."""

    def batch_isend_irecv(p2p_op_list: list[dist.P2POp]) -> list[dist.Work]:
        group = p2p_op_list[0].group if p2p_op_list else None
        return [group.send_and_receive(p2p_op_list)] if isinstance(group, ProcessGroupHCCL) else usual(p2p_op_list)

    return batch_isend_irecv


def register() -> None:
    dist.Backend.register_backend("hccl", ProcessGroupHCCL, devices=["npu"])
    dist.batch_isend_irecv = _with_batches(dist.batch_isend_irecv)  # type: ignore[assignment]
    dist.is_hccl_available = lambda: True  # type: ignore[attr-defined]
