#include "belay/adv_api/detail/rescale.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <vector>

#include "adv_api/compose/matrix.h"
#include "belay/adv_api/detail/direct_step.h"
#include "belay/core/report.h"
#include "belay/numeric/conversion.h"

namespace belay::detail {
namespace {

/// A uint64_t scale is the float in its low half.
float Load(const AnyTensor& tensor, uint64_t index) {
  const uint32_t bits = BitsOf(tensor.type);
  uint32_t word = 0;
  std::memcpy(&word, tensor.at.host + index * bits / 8, std::clamp<size_t>(bits / 8, 1, sizeof(word)));
  if (tensor.type == DataType::kFloat || tensor.type == DataType::kUint64) return std::bit_cast<float>(word);
  return static_cast<float>(ValueOf(word >> (index * bits % 8), tensor.type));
}

/// Elements of 4 bits must be stored in order.
void Store(const AnyTensor& tensor, uint64_t index, uint64_t word) {
  const uint32_t bits = BitsOf(tensor.type);
  std::byte* at = tensor.at.host + index * bits / 8;
  if (index * bits % 8 != 0) word = word << bits | std::to_integer<uint64_t>(*at);
  std::memcpy(at, &word, CeilDivide(bits, 8U));
}

Rounding RoundingFor(DataType type, Rounding asked) {
  if (type == DataType::kHiFloat8) return asked == Rounding::kHybrid ? asked : Rounding::kNearestAway;
  const bool takes_any = type == DataType::kInt8 || kFp4Types.Contains(type);
  return takes_any && !IsAmong(asked, Rounding::kOdd, Rounding::kHybrid) ? asked : Rounding::kNearestEven;
}

}  // namespace

void Run(const RescaleCall& call) noexcept {
  const Sharing sharing = call.sharing;
  if (sharing.rows == 0 || sharing.columns == 0) Fail(FindingKind::kBadParameter, "groupSize must not be 0");
  AlignedMatrixOf("srcTensor", call.src, call.rows, call.columns, call.columns);
  AlignedMatrixOf("dstTensor", call.dst, call.rows, call.columns, call.columns);
  const uint64_t count = uint64_t{call.rows} * call.columns;
  const uint64_t parameter_columns = CeilDivide<uint64_t>(call.columns, sharing.columns);
  const uint64_t parameters = CeilDivide<uint64_t>(call.rows, sharing.rows) * parameter_columns;
  const QuantParameter offset = call.offset_step == OffsetStep::kNone ? QuantParameter(0.0F) : call.offset;
  const auto values_of = [parameters](const QuantParameter& parameter) {
    std::vector<float> values(parameters, parameter.value);
    for (uint64_t i = 0; parameter.tensor.is_present && i < parameters; ++i) values[i] = Load(parameter.tensor, i);
    return values;
  };
  const Rounding rounding = RoundingFor(call.dst.type, call.rounding);
  const Overflow overflow = BitsOf(call.dst.type) <= 8 ? Overflow::kClampKeepingNan : Overflow::kPass;

  const DirectOperands operands = {{{"dstTensor", call.dst, count}},
                                   {{"srcTensor", call.src, count},
                                    {"scale", call.scale.tensor, parameters},
                                    {"offset", offset.tensor, parameters}}};
  RunDirectly(operands, [&] {
    const std::vector<float> scales = values_of(call.scale), offsets = values_of(offset);
    for (uint64_t i = 0; i < count; ++i) {
      const uint64_t shared = i / call.columns / sharing.rows * parameter_columns + i % call.columns / sharing.columns;
      float value = Load(call.src, i);
      if (call.offset_step == OffsetStep::kBeforeScale) value += offsets[shared];
      value *= scales[shared];
      if (call.offset_step == OffsetStep::kAfterScale) value += offsets[shared];
      Store(call.dst, i, BitsFor(value, call.dst.type, rounding, overflow));
    }
  });
}

}  // namespace belay::detail
