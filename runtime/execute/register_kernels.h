// The SIMD body of each register operation, for each type.
#pragma once

#include <algorithm>
#include <cstddef>

#include "belay/isa/register_ops.h"
#include "belay/isa/vector_registers.h"
#include "belay/numeric/data_type.h"

namespace belay::detail {

struct alignas(64) Register {
  std::byte bytes[BELAY_REG_BYTES];
};

constexpr uint32_t WidthOf(DataType type) { return std::max(BitsOf(type) / 8, 1U); }

/// The unsigned type of that many bytes.
constexpr DataType WordOf(uint32_t width) {
  return static_cast<DataType>(static_cast<int>(DataType::kUint8) + 2 * __builtin_ctz(width));
}

/// One that works lane by lane ignores the mask, and may write over an operand. Any other needs dst to itself.
using RegisterKernel = void (*)(belay_reg_form form, void* dst, const void* a, const void* b, const belay_mask* mask);

/// Steps of loads, stores and conversions, which follow the operations that a kernel can name.
enum RegisterStep : uint8_t {
  kRepeatBlock = BELAY_REG_OP_COUNT,
  kElementsToBlocks,
  // The type is the narrow one, and `option` is the part of each wide lane that it takes.
  kTakeHalves,
  kTakeQuarters,
  kPlaceHalves,
  kPlaceQuarters,
  kWidenToFloat,
  kNarrowFromFloat,  ///< With ties to even.
  kFloatToInt32,     ///< Saturates. `option` is the rounding.
  kInt32ToFloat,
  kSaturatingAdd,
  kSaturatingSub,
  kRegisterStepEnd,
};

class RegisterKernels {
 public:
  /// Those of the SIMD target in use.
  static const RegisterKernels& Get();

  /// Null if there is no such operation for the type.
  RegisterKernel Find(belay_reg_form form) const { return kernels_[form.op][form.flags & 1][form.type]; }

  void Run(uint8_t op, DataType type, void* dst, const void* a, const void* b = nullptr, uint8_t option = 0) const {
    const belay_reg_form form = {op, static_cast<uint8_t>(type), 0, option};
    Find(form)(form, dst, a, b, nullptr);
  }

  /// dst = the bytes of `set` whose bits are set, and of `clear` elsewhere. dst may be either.
  void (*blend_bytes)(void* dst, const void* set, const void* clear, const belay_mask& bytes) = nullptr;

  /// `variant` is the lowest bit of the flags.
  void Add(uint8_t op, DataType type, RegisterKernel kernel, int variant = 0) {
    kernels_[op][variant][static_cast<int>(type)] = kernel;
  }
  /// For an operation that does not look at the values.
  void AddForWidth(uint8_t op, uint32_t width, RegisterKernel kernel, int variant = 0);

 private:
  RegisterKernel kernels_[kRegisterStepEnd][2][32] = {};
};

// The families, which RegisterKernels::Get puts together.
void AddFloatKernels(RegisterKernels& kernels);
void AddIntegerKernels(RegisterKernels& kernels);
void AddReducingKernels(RegisterKernels& kernels);
void AddMaskKernels(RegisterKernels& kernels);

/// Any operation, with everything that its form, its mask and the CTRL register ask for.
void Compute(const RegisterKernels& kernels, belay_reg_form form, void* dst, const void* a, const void* b,
             const belay_mask* mask, Saturation saturation);
/// Writes the active lanes of `result`, and treats the others as `flags` say.
void Commit(const RegisterKernels& kernels, void* dst, const void* result, const belay_mask& bytes, uint8_t flags);
void Convert(const RegisterKernels& kernels, belay_reg_conversion conversion, void* dst, const void* src,
             const belay_mask& mask, Saturation saturation);
void AddWithCarry(bool subtracts, belay_mask& carry, void* dst, const void* a, const void* b,
                  const belay_mask* carry_in, const belay_mask& mask);

}  // namespace belay::detail
