// Lets the checker follow data through vector registers, whose operations have no footprints.
#pragma once

#include <cstddef>
#include <functional>
#include <span>

#include "belay/isa/register_ops.h"

namespace belay::detail {

class Core;

class RegisterWatcher {
 public:
  /// Does the same step on other data, and changes nothing but `dst`.
  using Step = std::function<void(void* dst, const void* a, const void* b)>;

  /// How the result of an operation depends on its operands.
  enum class Dependence : uint8_t {
    kOnLanes,     ///< Any bit of a lane may change any bit of a result.
    kOnBits,      ///< Each bit comes from at most one bit of each operand, as in a shift by a defined count.
    kOnAllLanes,  ///< It combines the active lanes of the whole register.
  };

  /// While this is false, no operation or store needs to be shown, nor a load whose bytes IsDefined says are.
  bool has_undefined_registers() const { return has_undefined_registers_; }
  /// A quick test of some bytes of UB. False says nothing.
  virtual bool IsDefined(const Core& core, std::span<const std::byte> bytes) = 0;

  /// Before an operation whose result is a register. `b` may be null, or a scalar.
  virtual void OnOperation(const Core& core, const void* dst, const void* a, const void* b, Dependence dependence,
                           const Step& step) = 0;
  /// After a load has been announced. The step takes `from` as its first operand.
  virtual void OnLoad(const Core& core, const void* dst, std::span<const std::byte> from, const Step& step) = 0;
  /// After a store, which has written those bytes from `to` on whose bits are set. The step arranges `src` as in UB.
  virtual void OnStore(const Core& core, std::byte* to, const belay_mask& written, const void* src,
                       const Step& step) = 0;

 protected:
  ~RegisterWatcher() = default;

  bool has_undefined_registers_ = false;
};

}  // namespace belay::detail
