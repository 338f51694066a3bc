#include "belay/basic_api/tensor/tensor_list.h"

#include <algorithm>

namespace AscendC {

using belay::detail::FindingKind;

namespace {

/// A list without shapes has one placeholder extent.
uint64_t WordsPerShape(uint32_t rank) { return 1 + uint64_t{std::max(rank, 1U)}; }

}  // namespace

void ListTensorDesc::Init(void* data, uint32_t length, uint32_t shapeSize) noexcept {
  words_.SetGlobalBuffer(static_cast<uint64_t*>(data));
  first_pointer_ = words_.GetValue(0) / sizeof(uint64_t);
  const uint64_t head = words_.GetValue(1);
  rank_ = static_cast<uint32_t>(head);
  count_ = head >> 32;
  if (count_ == 0) count_ = (words_.GetValue(first_pointer_ - WordsPerShape(rank_)) >> 32) + 1;

  const uint64_t bytes = (first_pointer_ + count_) * sizeof(uint64_t);
  if (length != kUnchecked && shapeSize != kUnchecked && (length != bytes || shapeSize != count_)) {
    Remark(belay::detail::Severity::kError, FindingKind::kBadParameter,
           "the list has %u tensors in %lu bytes, not %u in %u", count_, bytes, shapeSize, length);
  }
}

void ListTensorDesc::ReadShape(uint32_t index, uint64_t* shape) const noexcept {
  if (shape == nullptr && rank_ != 0)
    Fail(FindingKind::kBadParameter, "desc has nowhere to keep the shape; call SetShapeAddr first");
  for (uint32_t i = 0; i < rank_; ++i) shape[i] = words_.GetValue(2 + index * WordsPerShape(rank_) + i);
}

}  // namespace AscendC
