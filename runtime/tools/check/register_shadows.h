// Which bits of vector registers are undefined. As for an instruction, a step is run with several values in those bits,
// and each byte of its result that changes with them is undefined. Only shifts and logic keep single bits apart, since
// only there do a few values show every dependence.
#pragma once

#include <array>
#include <optional>
#include <unordered_map>

#include "runtime/core/registers/register_watcher.h"
#include "runtime/tools/check/definedness.h"

namespace belay::detail::check {

/// Data with some undefined bits. It has room for two registers, which one load may read.
struct PartlyDefined {
  static constexpr size_t kMostBytes = 2 * BELAY_REG_BYTES;

  alignas(64) std::array<std::byte, kMostBytes> bytes = {};
  std::array<std::byte, kMostBytes> undefined_bits = {};
  OriginId origin = 0;

  bool IsDefinedAt(size_t byte) const { return undefined_bits[byte] == std::byte{0}; }
  void MakeUndefinedAt(size_t byte) { undefined_bits[byte] = std::byte{0xFF}; }
};

/// An operand of a step. `shadow` is null if all of it is defined.
struct TracedOperand {
  const void* data = nullptr;
  const PartlyDefined* shadow = nullptr;
};

/// The result of a step, or none if all of it is defined. `dst` is what the result replaces, which the step may read.
std::optional<PartlyDefined> TraceStep(const RegisterWatcher::Step& step, TracedOperand dst, TracedOperand a,
                                       TracedOperand b = {}, bool keeps_bits_apart = false);

class RegisterShadows {
 public:
  /// Kernels also copy registers as plain C++ objects, unseen. So a shadow holds only while its register has the bytes
  /// that it was made for.
  TracedOperand Find(const void* vector_register) const;
  void Assign(const void* vector_register, const std::optional<PartlyDefined>& value);
  bool empty() const { return shadows_.empty(); }
  void Clear() { shadows_.clear(); }

 private:
  std::unordered_map<const void*, PartlyDefined> shadows_;
};

}  // namespace belay::detail::check
