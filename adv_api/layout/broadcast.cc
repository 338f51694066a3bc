#include "belay/adv_api/layout/broadcast.h"

#include <cstring>

#include "adv_api/compose/scratch.h"
#include "belay/adv_api/dav3510/broadcast.h"
#include "belay/adv_api/detail/direct_step.h"

#include "belay/core/report.h"
#include "belay/numeric/visit_type.h"

namespace belay::detail {

void Run(const BroadcastCall& call) noexcept {
  const auto [rows, columns] = call.dst_shape;
  const auto [src_rows, src_columns] = call.src_shape;
  const bool repeats_rows = src_rows != rows, repeats_columns = src_columns != columns;
  const bool is_scalar = src_rows == 1 && src_columns == 1;
  if (!is_scalar && ((repeats_rows && (src_rows != 1 || call.axis != 0)) ||
                     (repeats_columns && (src_columns != 1 || call.axis != 1)))) {
    Fail(FindingKind::kBadParameter, "[%u, %u] does not broadcast to [%u, %u] along axis %d", src_rows, src_columns,
         rows, columns, call.axis);
  }
  const Matrix dst = MatrixOf("dstLocal", call.dst, rows, columns, columns);
  const Matrix src = MatrixOf("srcLocal", call.src, src_rows, src_columns, repeats_rows ? 0 : src_columns);
  const device_scratch::BroadcastShape shape = {uint64_t{src_rows} * src_columns, rows, columns, dst.BytesOf(1),
                                                repeats_columns};
  UseScratchWithoutRegisters(call.scratch, device_scratch::Broadcast(shape), {dst, src});
  if (repeats_columns) {
    Spread(dst, src);
  } else {
    Copy(dst, src);
  }
}

void Run(const RankedBroadcastCall& call) noexcept {
  CheckRange("rank", call.rank, 1, AscendC::BroadcastTiling::kMaxRank);
  uint64_t dst_count = 1, src_count = 1;
  for (uint32_t axis = 0; axis < call.rank; ++axis) {
    const uint32_t from = call.src_shape[axis], to = call.dst_shape[axis];
    if (from != to && from != 1)
      Fail(FindingKind::kBadParameter, "an extent of %u does not broadcast to %u, on axis %u", from, to, axis);
    dst_count = std::min<uint64_t>(dst_count * to, UINT32_MAX);
    src_count = std::min<uint64_t>(src_count * from, UINT32_MAX);
  }
  const uint32_t bytes = BitsOf(call.dst.type) / 8;
  RunDirectly({{{"dst", call.dst, dst_count}}, {{"src", call.src, src_count}}}, [&] {
    for (uint64_t index = 0; index < dst_count; ++index) {
      uint64_t rest = index, source = 0, pitch = 1;
      for (uint32_t axis = call.rank; axis-- > 0; rest /= call.dst_shape[axis], pitch *= call.src_shape[axis])
        source += rest % call.dst_shape[axis] % call.src_shape[axis] * pitch;
      std::memmove(call.dst.at.host + index * bytes, call.src.at.host + source * bytes, bytes);
    }
  });
}

/// The device's scalar unit writes the first block of a progression, so that block may start anywhere.
static void StoreProgression(const ArangeCall& call) {
  VisitType<int16_t, int32_t, Half, float>(call.dst.type, [&]<typename T>(T) {
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
    for (int32_t i = 0; i < call.count; ++i) {
      ScalarElement<T>(ScalarAccess::Kind::kStore, call.dst.at + i * int64_t{sizeof(T)}) = static_cast<T>(
          static_cast<Wide>(call.first.As<T>()) + static_cast<Wide>(call.step.As<T>()) * static_cast<Wide>(i));
    }
  });
  WaitBetween(AscendC::HardEvent::S_V, Pipe::kScalar, Pipe::kVector);
}

void Run(const ArangeCall& call) noexcept {
  CheckRange("count", call.count, 0, INT32_MAX);
  const bool is_aligned = reinterpret_cast<uintptr_t>(call.dst.at.host) % kBlockBytes == 0;
  const bool is_short = uint64_t{BitsOf(call.dst.type)} / 8 * call.count <= kBlockBytes;
  if (!is_aligned && is_short && !CurrentCore().chip().has_vector_registers) return StoreProgression(call);
  const Matrix dst = RowOf("dst", call.dst, call.count);
  FillAscending(dst);
  Apply(ScalarOp::kMul, dst, dst, call.step);
  Apply(ScalarOp::kAdd, dst, dst, call.first);
}

}  // namespace belay::detail
