#include "runtime/tools/check/register_shadows.h"

#include <cstring>

namespace belay::detail::check {
namespace {

/// The operand with `filler` in its undefined bits. `copy` holds it, if it has any.
const void* Disturb(TracedOperand operand, std::byte filler, PartlyDefined& copy) {
  if (operand.shadow == nullptr) return operand.data;
  for (size_t i = 0; i < copy.bytes.size(); ++i) {
    const std::byte undefined = operand.shadow->undefined_bits[i];
    copy.bytes[i] = (filler & undefined) | (operand.shadow->bytes[i] & ~undefined);
  }
  return copy.bytes.data();
}

}  // namespace

std::optional<PartlyDefined> TraceStep(const RegisterWatcher::Step& step, TracedOperand dst, TracedOperand a,
                                       TracedOperand b, bool keeps_bits_apart) {
  const PartlyDefined* first = a.shadow != nullptr ? a.shadow : b.shadow != nullptr ? b.shadow : dst.shadow;
  if (first == nullptr) return std::nullopt;
  PartlyDefined result = {.origin = first->origin}, other, other_a, other_b;
  if (dst.data != nullptr) std::memcpy(result.bytes.data(), dst.data, BELAY_REG_BYTES);
  const PartlyDefined before = result;
  step(result.bytes.data(), a.data, b.data);
  const auto compare_with = [&](std::byte filler, std::byte filler_of_b) {
    other.bytes = before.bytes;
    Disturb(dst, filler, other);
    step(other.bytes.data(), Disturb(a, filler, other_a), Disturb(b, filler_of_b, other_b));
    for (size_t i = 0; i < BELAY_REG_BYTES; ++i) result.undefined_bits[i] |= other.bytes[i] ^ result.bytes[i];
  };
  // In every type, these make zero, a large positive number, a negative one, and NaN or the largest unsigned number.
  for (const std::byte filler : {std::byte{0}, std::byte{0x77}, std::byte{0xD5}, std::byte{0xFF}})
    compare_with(filler, filler);
  // Equal values in two registers would cancel in a difference or an exclusive or.
  if (a.shadow != nullptr && b.shadow != nullptr && a.data != b.data) compare_with(std::byte{0}, std::byte{0xFF});

  bool is_defined = true;
  for (size_t i = 0; i < BELAY_REG_BYTES; ++i) {
    if (result.IsDefinedAt(i)) continue;
    is_defined = false;
    if (!keeps_bits_apart) result.MakeUndefinedAt(i);
  }
  return is_defined ? std::nullopt : std::optional(result);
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
