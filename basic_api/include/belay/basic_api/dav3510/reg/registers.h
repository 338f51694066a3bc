// The registers of a vector function.
#pragma once

#include "belay/basic_api/dav3510/reg/options.h"
#include "belay/language/vector_call.h"
#include "belay/language/vector_types.h"

namespace AscendC {

inline constexpr uint32_t VECTOR_REG_WIDTH = BELAY_REG_BYTES;
inline constexpr uint32_t VECTOR_REG_WIDTH_2XVL = 2 * VECTOR_REG_WIDTH;

/// Gives the bytes in a register.
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }

/// Calls `funcPtr` as a vector function, as asc_vf_call does.
template <auto funcPtr, typename... Args>
void VF_CALL(Args&&... args) {
  __VEC_SCOPE__ { funcPtr(args...); }
}

/// AR counts the bytes that StoreUnAlign has written after Squeeze.
enum class SpecialPurposeReg { AR = 74 };

/// Reads AR, which counts the bytes that StoreUnAlign has written after Squeeze.
template <SpecialPurposeReg spr>
int64_t GetSpr() {
  return belay_reg_squeezed_bytes();
}

/// Sets AR to 0.
template <SpecialPurposeReg spr>
void ClearSpr() {
  belay_reg_clear_squeezed_bytes();
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

using MaskReg = vector_bool;
using AddrReg = vector_address;
using UnalignReg = vector_align;
using UnalignRegForLoad = UnalignReg;
using UnalignRegForStore = UnalignReg;

template <typename Element>
struct TypeGet;

#define BELAY_TYPE_GET(Vector, Element) \
  template <>                           \
  struct TypeGet<Element> {             \
    using T = Vector;                   \
  };
BELAY_VECTOR_TYPES(BELAY_TYPE_GET)
BELAY_TYPE_GET(vector_s8, bool)
BELAY_TYPE_GET(vector_u32, complex32)
BELAY_TYPE_GET(vector_u64, complex64)
BELAY_TYPE_GET(vector_u64, double)
#undef BELAY_TYPE_GET

struct RegTrait {
  int REG_NUM = 1;
};
inline constexpr RegTrait RegTraitNumOne{1}, RegTraitNumTwo{2};

/// Of two registers, the first has the low half of each element (or its real part), and the second the high half.
template <typename T, const RegTrait& regTrait = RegTraitNumOne>
struct RegTensor {
  using ActualT = T;
  using RegType = typename TypeGet<T>::T;
  static constexpr RegTrait trait = regTrait;
  static constexpr int REG_NUM = regTrait.REG_NUM;
  static_assert(REG_NUM == 1 || sizeof(T) == 8 || std::is_same_v<T, complex32>,
                "RegTraitNumTwo is for 64-bit types and complex32");

  RegTensor() {}
  operator RegType&() { return reg[0]; }

  RegType reg[REG_NUM];
};

}  // namespace Reg

namespace MicroAPI = Reg;

}  // namespace AscendC
