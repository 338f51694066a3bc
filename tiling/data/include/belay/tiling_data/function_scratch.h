// The scratch space of each element-wise function, for the host that sizes it and the kernel that checks it.
// The figures are those of the vendor's library, so that a kernel which fits here also fits on the device.
#pragma once

#include <cstdint>

#include "belay/chip/architecture.h"

namespace belay::detail {

struct FunctionScratch {
  /// `copies` times the source, taken at least a repeat at a time.
  static constexpr FunctionScratch Copies(uint32_t copies, uint32_t element_bytes) {
    return {copies * element_bytes, copies * kRepeatBytes};
  }

  constexpr uint64_t BytesFor(uint64_t count) const { return count * per_element + fixed; }
  /// More than this goes unused.
  constexpr uint64_t MaxBytes(uint64_t count) const {
    return BytesFor(count) > min_bytes ? BytesFor(count) : min_bytes;
  }
  /// Less than this fails. It is below `min_bytes` for a source shorter than a repeat.
  constexpr uint64_t NeededBytes(uint64_t count) const {
    return BytesFor(count) < min_bytes ? BytesFor(count) : min_bytes;
  }

  uint32_t per_element;
  uint32_t min_bytes;
  uint32_t fixed = 0;  ///< Whatever the length of the source.
};

struct FunctionScratchByType {
  constexpr FunctionScratch For(uint32_t element_bytes, bool reuses_source = false) const {
    return element_bytes == 2 ? b16 : reuses_source ? b32_reusing_source : b32;
  }

  FunctionScratch b16, b32;
  FunctionScratch b32_reusing_source = b32;
  /// The bytes for each element on a chip that computes in registers, for the few functions whose host function tells
  /// the chips apart. All of them are needed there.
  struct InRegisters {
    bool differs = false;
    uint32_t b16 = 0, b32 = 0;
  } in_registers = {};

  constexpr FunctionScratchByType WithRegisters(uint32_t per_b16, uint32_t per_b32) const {
    return {b16, b32, b32_reusing_source, {true, per_b16, per_b32}};
  }
  constexpr uint32_t PerElementInRegisters(uint32_t element_bytes) const {
    return element_bytes == 2 ? in_registers.b16 : in_registers.b32;
  }
};

constexpr FunctionScratchByType CopiesOfSource(uint32_t b16, uint32_t b32, uint32_t saved_by_reuse = 0) {
  return {FunctionScratch::Copies(b16, 2), FunctionScratch::Copies(b32, 4),
          FunctionScratch::Copies(b32 - saved_by_reuse, 4)};
}

namespace function_scratch {

inline constexpr FunctionScratchByType kAcos = CopiesOfSource(6, 2);
inline constexpr FunctionScratchByType kAcosh = CopiesOfSource(2, 1);
inline constexpr FunctionScratchByType kAsin = CopiesOfSource(6, 2);
inline constexpr FunctionScratchByType kAsinh = CopiesOfSource(3, 3);
inline constexpr FunctionScratchByType kAtan = CopiesOfSource(12, 5);
inline constexpr FunctionScratchByType kAtanh = CopiesOfSource(4, 1);
inline constexpr FunctionScratchByType kAxpy = CopiesOfSource(4, 1);
inline constexpr FunctionScratchByType kCeil = CopiesOfSource(2, 1);
inline constexpr FunctionScratchByType kClamp = {{1, 128}, {1, 64}};
inline constexpr FunctionScratchByType kCos = CopiesOfSource(8, 3, 1);
inline constexpr FunctionScratchByType kCosh = CopiesOfSource(6, 2);
inline constexpr FunctionScratchByType kDigamma = CopiesOfSource(16, 7, 1).WithRegisters(8, 0);
inline constexpr FunctionScratchByType kErf = CopiesOfSource(8, 3);
inline constexpr FunctionScratchByType kErfc = CopiesOfSource(16, 7);
inline constexpr FunctionScratchByType kExp = {{16, 1024}, {12, 768}, {8, 512}};
inline constexpr FunctionScratchByType kFloor = CopiesOfSource(2, 0);
inline constexpr FunctionScratchByType kFmod = CopiesOfSource(8, 1);
inline constexpr FunctionScratchByType kFrac = CopiesOfSource(4, 0);
inline constexpr FunctionScratchByType kGeGLU = CopiesOfSource(4, 0);
inline constexpr FunctionScratchByType kGelu = {{12, 768}, {12, 768}};
inline constexpr FunctionScratchByType kIntegerPower = CopiesOfSource(0, 6);
inline constexpr FunctionScratchByType kIntegerPowerWithScalar = CopiesOfSource(0, 7);
inline constexpr FunctionScratchByType kLgamma = CopiesOfSource(26, 8, 1).WithRegisters(4, 4);
inline constexpr FunctionScratchByType kLog = CopiesOfSource(0, 0);
inline constexpr FunctionScratchByType kLog10 = CopiesOfSource(0, 0);
inline constexpr FunctionScratchByType kLog2 = {{4, 256}, {0, 0}};
inline constexpr FunctionScratchByType kPower = {{28, 2048, 256}, {16, 1280, 256}};
inline constexpr FunctionScratchByType kPowerWithScalar = {{28, 2048, 256}, {20, 1536, 256}};
inline constexpr FunctionScratchByType kReGlu = {{12, 1536}, {0, 256}};
inline constexpr FunctionScratchByType kRound = CopiesOfSource(1, 0).WithRegisters(0, 0);
inline constexpr FunctionScratchByType kSigmoid = CopiesOfSource(1, 1);
inline constexpr FunctionScratchByType kSign = CopiesOfSource(3, 3);
inline constexpr FunctionScratchByType kSilu = CopiesOfSource(0, 0);
inline constexpr FunctionScratchByType kSin = CopiesOfSource(8, 3, 1);
inline constexpr FunctionScratchByType kSinh = CopiesOfSource(4, 1);
inline constexpr FunctionScratchByType kSwiGLU = CopiesOfSource(6, 0);
inline constexpr FunctionScratchByType kSwish = CopiesOfSource(0, 0);
inline constexpr FunctionScratchByType kTan = CopiesOfSource(10, 4);
inline constexpr FunctionScratchByType kTanh = CopiesOfSource(4, 1);
inline constexpr FunctionScratchByType kTrunc = CopiesOfSource(2, 1);
inline constexpr FunctionScratchByType kXor = CopiesOfSource(1, 0);

constexpr FunctionScratchByType OfPower(bool is_integer, bool has_scalar) {
  if (is_integer) return (has_scalar ? kIntegerPowerWithScalar : kIntegerPower).WithRegisters(0, 0);
  return (has_scalar ? kPowerWithScalar : kPower).WithRegisters(12, 12);
}

}  // namespace function_scratch
}  // namespace belay::detail
