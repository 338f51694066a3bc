#pragma once

#include "belay/basic_api/copy/data_copy_pad.h"
#include "belay/basic_api/pipe/tpipe.h"
#include "belay/basic_api/std/math.h"
#include "belay/basic_api/vector/fill.h"

namespace belay::detail {

/// Whether on-chip memory holds these bytes at `at`. It is no access of the kernel's, so no observer sees it.
BELAY_API bool HoldsBytes(Address at, const void* bytes, size_t count) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// Fills `size` elements of global memory, through the UB that no buffer has taken. Later loads are not ordered after
/// it, and neither is the next call: between two with different values, wait for HardEvent::MTE3_V.
template <typename T>
void InitOutput(GlobalTensor<T> gmWorkspaceAddr, uint32_t size, T value = 0) {
  using namespace belay::detail;
  if (!RunsHere(Unit::kVector) || size == 0) return;
  LocalTensor<T> tile;
  PopStackBuffer<T, TPosition::LCM>(tile);
  if (tile.GetSize() == 0) Fail(FindingKind::kCapacity, "this needs 32 bytes of UB that no buffer has taken");
  constexpr uint32_t kMostPerCopy = MAX_REPEAT_TIMES * ONE_BLK_SIZE / sizeof(T);
  const uint32_t step = Std::min(size, Std::min(tile.GetSize(), kMostPerCopy));
  // An earlier call may still be reading the tile. The device does not wait for it, which is harmless if the value is
  // the same.
  if (HoldsBytes(AddressOf(tile), &value, sizeof(value))) OrderPipes(HardEvent::MTE3_V);
  PipeBarrier<PIPE_V>();
  Duplicate(tile, value, step);
  OrderPipes(HardEvent::V_MTE3);
  for (uint64_t done = 0; done < size; done += step) {
    const auto bytes = static_cast<uint32_t>(Std::min(step, size - done) * sizeof(T));
    DataCopyPad(gmWorkspaceAddr[done], tile, DataCopyExtParams{1, bytes, 0, 0, 0});
  }
}

}  // namespace AscendC
