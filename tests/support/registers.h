// Puts values into the registers of dav-3510 and reads them back, without the calls that are under test.
#pragma once

#include <cstring>
#include <functional>
#include <vector>

#include "belay/basic_api/dav3510/reg/registers.h"
#include "tests/support/device.h"
#include "tests/support/random.h"

namespace belay::test {

using AscendC::Reg::MaskReg;
using AscendC::Reg::RegTensor;
using AscendC::Reg::RegTraitNumTwo;

template <typename T>
using Pair = RegTensor<T, RegTraitNumTwo>;

/// Runs `body` as a vector function, once on each SIMD target.
inline void RunVectorFunction(const std::function<void()>& body) {
  ForEachSimdTarget([&] {
    RunKernel([&] {
      __VEC_SCOPE__ { body(); }
    });
  });
}

/// Where byte `byte` of element `index` lies in `count` registers.
inline size_t PlaceInRegisters(size_t index, size_t byte, size_t width, size_t count) {
  const size_t part = width / count;
  return byte / part * BELAY_REG_BYTES + index * part + byte % part;
}

template <typename Register>
inline constexpr size_t kLanes = sizeof(Register) / sizeof(typename Register::ActualT);

/// Lanes beyond `values` are zero.
template <typename Register>
Register Holding(const std::vector<typename Register::ActualT>& values) {
  constexpr size_t kWidth = sizeof(typename Register::ActualT);
  Register result;
  auto* bytes = static_cast<char*>(std::memset(static_cast<void*>(&result), 0, sizeof(result)));
  for (size_t i = 0; i < values.size() * kWidth; ++i)
    bytes[PlaceInRegisters(i / kWidth, i % kWidth, kWidth, Register::REG_NUM)] =
        reinterpret_cast<const char*>(values.data())[i];
  return result;
}

template <typename Register>
std::vector<typename Register::ActualT> ValuesIn(const Register& source) {
  constexpr size_t kWidth = sizeof(typename Register::ActualT);
  std::vector<typename Register::ActualT> values(kLanes<Register>);
  for (size_t i = 0; i < sizeof(source); ++i)
    reinterpret_cast<char*>(values.data())[i] =
        reinterpret_cast<const char*>(&source)[PlaceInRegisters(i / kWidth, i % kWidth, kWidth, Register::REG_NUM)];
  return values;
}

inline bool BitOf(const MaskReg& mask, size_t bit) { return (mask.words[bit / 64] >> bit % 64 & 1) != 0; }

inline MaskReg MaskWhere(const std::function<bool(size_t bit)>& is_set) {
  MaskReg mask = {};
  for (size_t bit = 0; bit < 256; ++bit) mask.words[bit / 64] |= uint64_t{is_set(bit)} << bit % 64;
  return mask;
}

inline MaskReg RandomMask(Random& random) { return {{random.Bits(), random.Bits(), random.Bits(), random.Bits()}}; }
inline constexpr MaskReg kEveryBit = {{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX}};

/// `value(0)`, `value(1)` and so on.
template <typename T, typename Value>
std::vector<T> Tabulate(size_t count, Value value) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(value(i));
  return values;
}

}  // namespace belay::test

inline bool operator==(const belay_mask& a, const belay_mask& b) { return std::memcmp(&a, &b, sizeof(a)) == 0; }
