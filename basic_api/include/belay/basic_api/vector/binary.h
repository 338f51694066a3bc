// dst = op(src0, src1), element by element.
#pragma once

#include "belay/basic_api/vector/detail/lanes.h"
#include "belay/basic_api/vector/repeat_params.h"
#include "belay/isa/vector_binary.h"
#include "belay/machine/target.h"

namespace belay::detail {

template <BinaryOp kOp, typename T>
void IssueBinary(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src0,
                 const AscendC::LocalTensor<T>& src1, const Lanes& lanes,
                 const AscendC::BinaryRepeatParams& strides = {}) {
  using Element = AscendC::PrimT<T>;
  static_assert(Takes<Element>(TypesOf(kOp)), "this call does not take this element type on " BELAY_ARCH_NAME);
  Issue(VectorBinary{kOp,
                     kDataTypeOf<Element>,
                     {AddressOf(dst), strides.dstBlkStride, strides.dstRepStride},
                     {AddressOf(src0), strides.src0BlkStride, strides.src0RepStride},
                     {AddressOf(src1), strides.src1BlkStride, strides.src1RepStride},
                     lanes});
}

}  // namespace belay::detail

/// The three forms of a call: by count, by the number of lanes in each repeat, and by a bit for each lane.
#define BELAY_BINARY_CALL(Name, op)                                                                                    \
  template <typename T>                                                                                                \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, const int32_t& count) { \
    using namespace belay::detail;                                                                                     \
    IssueBinary<BinaryOp::op>(dst, src0, src1, LowerCount(count, LanesOfTypes<T>()));                                  \
  }                                                                                                                    \
  BELAY_BINARY_MASKED_CALL(Name, op, uint64_t)                                                                         \
  BELAY_BINARY_MASKED_CALL(Name, op, uint64_t*)

#define BELAY_BINARY_MASKED_CALL(Name, op, Mask)                                                          \
  template <typename T, bool isSetMask = true>                                                            \
  void Name(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, Mask mask, \
            uint8_t repeatTime, const BinaryRepeatParams& repeatParams) {                                 \
    using namespace belay::detail;                                                                        \
    IssueBinary<BinaryOp::op>(dst, src0, src1, LowerMask<isSetMask>(mask, repeatTime, LanesOfTypes<T>()), \
                              repeatParams);                                                              \
  }

namespace AscendC {

BELAY_BINARY_CALL(Add, kAdd)
BELAY_BINARY_CALL(Sub, kSub)
BELAY_BINARY_CALL(Mul, kMul)

}  // namespace AscendC

#undef BELAY_BINARY_CALL
#undef BELAY_BINARY_MASKED_CALL
