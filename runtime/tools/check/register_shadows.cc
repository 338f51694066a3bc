#include "runtime/tools/check/register_shadows.h"

#include <cstring>

namespace belay::detail::check {
namespace {

/// The operand with `filler` in its undefined bytes. `copy` holds it, if it has any.
const void* Disturb(TracedOperand operand, std::byte filler, PartlyDefined& copy) {
  if (operand.shadow == nullptr) return operand.data;
  for (size_t i = 0; i < copy.bytes.size(); ++i)
    copy.bytes[i] = operand.shadow->undefined[i] ? filler : operand.shadow->bytes[i];
  return copy.bytes.data();
}

}  // namespace

std::optional<PartlyDefined> TraceStep(const RegisterWatcher::Step& step, TracedOperand dst, TracedOperand a,
                                       TracedOperand b) {
  const PartlyDefined* first = a.shadow != nullptr ? a.shadow : b.shadow != nullptr ? b.shadow : dst.shadow;
  if (first == nullptr) return std::nullopt;
  PartlyDefined result = {.origin = first->origin}, other, other_a, other_b;
  if (dst.data != nullptr) std::memcpy(result.bytes.data(), dst.data, BELAY_REG_BYTES);
  const PartlyDefined before = result;
  step(result.bytes.data(), a.data, b.data);
  // In every type, these make zero, a large positive number, a negative one, and NaN or the largest unsigned number.
  for (const std::byte filler : {std::byte{0}, std::byte{0x77}, std::byte{0xD5}, std::byte{0xFF}}) {
    other.bytes = before.bytes;
    Disturb(dst, filler, other);
    step(other.bytes.data(), Disturb(a, filler, other_a), Disturb(b, filler, other_b));
    for (size_t i = 0; i < BELAY_REG_BYTES; ++i) {
      if (other.bytes[i] != result.bytes[i]) result.undefined.set(i);
    }
  }
  return result.undefined.any() ? std::optional(result) : std::nullopt;
}

TracedOperand RegisterShadows::Find(const void* vector_register) const {
  const auto found = shadows_.find(vector_register);
  const bool holds =
      found != shadows_.end() && std::memcmp(vector_register, found->second.bytes.data(), BELAY_REG_BYTES) == 0;
  return {.data = vector_register, .shadow = holds ? &found->second : nullptr};
}

void RegisterShadows::Assign(const void* vector_register, const std::optional<PartlyDefined>& value) {
  if (value) {
    shadows_.insert_or_assign(vector_register, *value);
  } else {
    shadows_.erase(vector_register);
  }
}

}  // namespace belay::detail::check
