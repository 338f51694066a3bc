// Shapes, types, formats and the part, as hand-written aclnn layers ask about them.
#include "belay/aclnn/optional/helpers.h"

#include "belay/aclnn/optional/platform.h"
#include "runtime/host/process.h"
#include "runtime/operators/combination.h"

namespace op {
namespace {

enum class Kind : uint8_t { kBool, kInteger, kFloat, kComplex };

Kind KindOf(DataType type) {
  if (IsComplexType(type)) return Kind::kComplex;
  if (IsFloatingType(type)) return Kind::kFloat;
  return type == ge::DT_BOOL ? Kind::kBool : Kind::kInteger;
}

/// The types that combine with others. Each can hold those before it of its own kind, but for two pairs.
constexpr DataType kPromotable[] = {ge::DT_BOOL,      ge::DT_UINT8,     ge::DT_INT8,      ge::DT_INT16, ge::DT_INT32,
                                    ge::DT_INT64,     ge::DT_FLOAT16,   ge::DT_BF16,      ge::DT_FLOAT, ge::DT_DOUBLE,
                                    ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128};

const belay::detail::Part& CurrentPart() { return belay::detail::CurrentDevice().part(); }

}  // namespace

void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides.assign(shape.GetDimNum(), 1);
  for (size_t axis = strides.size(); axis-- > 1;)
    __builtin_mul_overflow(strides[axis], shape[axis], &strides[axis - 1]);
}

bool BroadcastInferShape(const Shape& self, const Shape& other, Shape& broadcast) {
  const bool is_longer = self.GetDimNum() >= other.GetDimNum();
  Shape result = is_longer ? self : other;
  const Shape& shorter = is_longer ? other : self;
  for (size_t axis = 0; axis < shorter.GetDimNum(); ++axis) {
    int64_t& extent = result[result.GetDimNum() - shorter.GetDimNum() + axis];
    if (extent == 1) extent = shorter[axis];
    if (shorter[axis] != 1 && shorter[axis] != extent) return false;
  }
  broadcast = result;
  return true;
}

bool IsPrivateFormat(Format format) { return !belay::operators::IsPlain(GetPrimaryFormat(format)); }

bool IsContiguous(const aclTensor* tensor) {
  if (tensor == nullptr || IsPrivateFormat(tensor->storage_format) || tensor->IsEmpty()) return true;
  Strides dense;
  ToContiguousStrides(tensor->view_shape, dense);
  for (size_t axis = 0; axis < dense.size(); ++axis) {
    if (tensor->view_shape[axis] != 1 && tensor->strides[axis] != dense[axis]) return false;
  }
  return true;
}

bool CanCast(DataType from, DataType to) { return KindOf(from) <= KindOf(to); }

DataType PromoteType(DataType a, DataType b) {
  if (a == b) return a;
  const auto [lower, higher] = std::minmax({std::ranges::find(kPromotable, a), std::ranges::find(kPromotable, b)});
  if (higher == std::end(kPromotable)) return ge::DT_UNDEFINED;
  if (*lower == ge::DT_UINT8 && *higher == ge::DT_INT8) return ge::DT_INT16;
  if (*lower == ge::DT_FLOAT16 && *higher == ge::DT_BF16) return ge::DT_FLOAT;
  if (!IsComplexType(*higher)) return *higher;
  if (*lower == ge::DT_DOUBLE) return ge::DT_COMPLEX128;
  return *higher == ge::DT_COMPLEX32 && CheckType(*lower, {ge::DT_BF16, ge::DT_FLOAT}) ? ge::DT_COMPLEX64 : *higher;
}

SocVersion PlatformInfo::GetSocVersion() const {
  const std::string_view name = CurrentPart().name;
  if (name.starts_with("Ascend950")) return SocVersion::ASCEND950;
  return name.starts_with("Ascend910_93") ? SocVersion::ASCEND910_93 : SocVersion::ASCEND910B;
}

std::string PlatformInfo::GetSocLongVersion() const { return CurrentPart().name; }
NpuArch PlatformInfo::GetCurNpuArch() const { return static_cast<NpuArch>(CurrentPart().arch); }
uint32_t PlatformInfo::GetCubeCoreNum() const { return CurrentPart().cube_cores; }
uint32_t PlatformInfo::GetVectorCoreNum() const { return CurrentPart().vector_cores; }

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo info;
  return info;
}

}  // namespace op
