"""The backend `hccl` of torch.distributed."""

PROGRAM = """
import os

import torch
import torch.distributed as dist
import torch_npu

dist.init_process_group("hccl")
rank, size = dist.get_rank(), dist.get_world_size()
torch.npu.set_device(int(os.environ["LOCAL_RANK"]))


def own(rank):
    return torch.arange(6.0) + 10 * rank


def expect(actual, expected):
    torch.testing.assert_close(actual.cpu(), expected)


x = own(rank).npu()
dist.all_reduce(x)
expect(x, own(0) + own(1))
x = own(rank).npu()
dist.all_reduce(x[::2], dist.ReduceOp.AVG, async_op=True).wait()
expect(x, torch.where(torch.arange(6) % 2 == 0, own(0) + 5, own(rank)))
x = own(rank).npu()
dist.broadcast(x, 1)
expect(x, own(1))

x, whole = own(rank).npu(), torch.empty(12, device="npu")
dist.all_gather_into_tensor(whole, x)
expect(whole, torch.cat([own(0), own(1)]))
dist.reduce_scatter_tensor(whole[:3], x)
expect(whole[:3], (own(0) + own(1))[3 * rank : 3 * rank + 3])
rows = [[1, 1], [5, 5]][rank]
dist.all_to_all_single(whole[: sum(rows)], x, rows, [1, 5])
expect(whole[: sum(rows)], torch.cat([own(other).split([1, 5])[rank] for other in range(2)]))

names = [None, None]
dist.all_gather_object(names, dist.group.WORLD._get_backend(torch.device("npu")).get_hccl_comm_name(rank))
assert names[0] == names[1] != ""

y = torch.empty_like(x)
for work in dist.batch_isend_irecv([dist.P2POp(dist.isend, x, 1 - rank), dist.P2POp(dist.irecv, y, 1 - rank)]):
    work.wait()
expect(y, own(1 - rank))
group = dist.new_group([0, 1])
(dist.send if rank == 0 else dist.recv)(x, 1 - rank, group)
expect(x, own(0))
dist.barrier()
dist.destroy_process_group()
print(f"right on rank {rank}")
"""


def test_collectives_of_two_ranks(run):
    status, text = run("belay", "run", "--ranks", "2", "python", "--", "ranks.py", files={"ranks.py": PROGRAM})
    assert status == 0, text
    assert "right on rank 0" in text
    assert "right on rank 1" in text
