#include "adv_api/matmul/ub_mirror.h"

#include "belay/basic_api/sync/event.h"
#include "belay/basic_api/system/workspace.h"
#include "belay/isa/copy.h"

namespace belay::detail::gemm {

using AscendC::HardEvent;

Address MirrorOf(const LocalOperand& in_ub) {
  const CoreState& core = CurrentCore();
  const uint64_t capacity = core.chip().CapacityOf(Memory::kUb);
  const uint64_t offset = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(in_ub.at.host));
  if (core.place.kind != CoreKind::kVector)
    Fail(FindingKind::kBadParameter, "a cube core cannot reach UB; use a mixed kernel, without ASCENDC_CUBE_ONLY");
  if (offset + in_ub.bytes > capacity)
    Fail(FindingKind::kOutOfBounds, "a tensor of %u bytes at offset %lu passes the end of UB", in_ub.bytes, offset);
  if (GetSysWorkSpacePtr() == nullptr)
    Fail(FindingKind::kBadParameter, "a Matmul operand in UB needs the system workspace, and none is set");
  if ((core.place.index() + 1) * capacity > AscendC::RESERVED_WORKSPACE) {
    Fail(FindingKind::kCapacity, "the system workspace has room for the UB operands of %lu vector cores",
         AscendC::RESERVED_WORKSPACE / capacity);
  }
  return AddressOfPointer(Memory::kGlobal, GetSysWorkSpacePtr()) +
         static_cast<int64_t>(core.place.index() * capacity + offset);
}

Address CopyToMirror(const LocalOperand& in_ub) {
  const Address mirror = MirrorOf(in_ub);
  for (const HardEvent event : {HardEvent::V_MTE3, HardEvent::MTE2_MTE3, HardEvent::S_MTE3}) OrderPipes(event);
  AscendC::PipeBarrier<PIPE_MTE3>();
  Issue(BurstCopy{mirror, in_ub.at, 1, in_ub.bytes, 0, 0, 8});
  for (const HardEvent event : {HardEvent::MTE3_V, HardEvent::MTE3_MTE2}) OrderPipes(event);
  return mirror;
}

void CopyToUb(const LocalOperand& to, Address from, uint32_t element_bits) {
  OrderPipes(HardEvent::V_MTE2);
  AscendC::PipeBarrier<PIPE_MTE2>();
  Issue(BurstCopy{to.at, from, 1, to.bytes, 0, 0, element_bits});
  // Requests go out on MTE3, and the next may overwrite `from`.
  OrderPipes(HardEvent::MTE2_MTE3);
}

}  // namespace belay::detail::gemm
