// Which bytes of vector registers are undefined. As for an instruction, a step is run with several values in those
// bytes, and each byte of its result that changes with them is undefined.
#pragma once

#include <array>
#include <bitset>
#include <optional>
#include <unordered_map>

#include "runtime/core/registers/register_watcher.h"
#include "runtime/tools/check/definedness.h"

namespace belay::detail::check {

/// Data with some undefined bytes. It has room for two registers, which one load may read.
struct PartlyDefined {
  static constexpr size_t kMostBytes = 2 * BELAY_REG_BYTES;

  alignas(64) std::array<std::byte, kMostBytes> bytes = {};
  std::bitset<kMostBytes> undefined;
  OriginId origin = 0;
};

/// An operand of a step. `shadow` is null if all of it is defined.
struct TracedOperand {
  const void* data = nullptr;
  const PartlyDefined* shadow = nullptr;
};

/// The result of a step, or none if all of it is defined. `dst` is what the result replaces, which the step may read.
std::optional<PartlyDefined> TraceStep(const RegisterWatcher::Step& step, TracedOperand dst, TracedOperand a,
                                       TracedOperand b = {});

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
