// What the element-wise functions share: each is one instruction, which declares the scratch that the device would use.
#pragma once

#include "belay/adv_api/detail/routine.h"
#include "belay/basic_api/vector/detail/staging.h"
#include "belay/isa/vector_special.h"
#include "belay/tiling_data/function_scratch.h"

namespace belay::detail {

struct FunctionCall {
  SpecialOp op;
  FunctionScratchByType need;
  bool reuses_source;
  AnyTensor dst, x, y;  ///< `scalar` stands for an x or y that is absent.
  AnyTensor scratch;
  uint32_t count;
  float parameter = 0;
  Scalar scalar = {};
};

/// The vendor's library calls Select in these, which stages its scalar at the end of UB.
constexpr bool UsesStagingArea(SpecialOp op) {
  return IsAmong(op, SpecialOp::kDigamma, SpecialOp::kLgamma, SpecialOp::kPower, SpecialOp::kSign);
}

BELAY_API void Run(const FunctionCall& call) noexcept;

}  // namespace belay::detail

/// The body of a function whose SpecialOp has its name. The variable arguments are the fields from `reuses_source` on.
#define BELAY_RUN_FUNCTION(Name, need, ...)                 \
  using namespace belay::detail;                            \
  BELAY_REQUIRE_TYPE(Name, T, TypesOf(SpecialOp::k##Name)); \
  if constexpr (UsesStagingArea(SpecialOp::k##Name)) {      \
    BELAY_REQUIRE_STAGING_AREA(Name, T);                    \
  }                                                         \
  RunRoutine(FunctionCall{SpecialOp::k##Name, function_scratch::need, __VA_ARGS__})

/// dst = Name(src), with and without scratch space, over `calCount` elements or all of src.
#define BELAY_FUNCTION_OF_ONE(Name)                                                                        \
  template <typename T, bool isReuseSource = false>                                                        \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                              \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {                              \
    BELAY_RUN_FUNCTION(Name, k##Name, isReuseSource, dstTensor, srcTensor, {}, sharedTmpBuffer, calCount); \
  }                                                                                                        \
  template <typename T, bool isReuseSource = false>                                                        \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor,                              \
            const LocalTensor<uint8_t>& sharedTmpBuffer) {                                                 \
    Name<T, isReuseSource>(dstTensor, srcTensor, sharedTmpBuffer, srcTensor.GetSize());                    \
  }                                                                                                        \
  template <typename T, bool isReuseSource = false>                                                        \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor, uint32_t calCount) {         \
    Name<T, isReuseSource>(dstTensor, srcTensor, belay::detail::StackScratch(), calCount);                 \
  }                                                                                                        \
  template <typename T, bool isReuseSource = false>                                                        \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& srcTensor) {                            \
    Name<T, isReuseSource>(dstTensor, srcTensor, srcTensor.GetSize());                                     \
  }

/// The three shorter overloads of a function of two sources. `sized` is the one that is a tensor.
#define BELAY_SHORT_FORMS_OF_TWO(Name, Source0, Source1, sized)                                             \
  template <typename T, bool isReuseSource = false>                                                         \
  void Name(const LocalTensor<T>& dstTensor, const Source0& src0, const Source1& src1,                      \
            const LocalTensor<uint8_t>& sharedTmpBuffer) {                                                  \
    Name<T, isReuseSource>(dstTensor, src0, src1, sharedTmpBuffer, sized.GetSize());                        \
  }                                                                                                         \
  template <typename T, bool isReuseSource = false>                                                         \
  void Name(const LocalTensor<T>& dstTensor, const Source0& src0, const Source1& src1, uint32_t calCount) { \
    Name<T, isReuseSource>(dstTensor, src0, src1, belay::detail::StackScratch(), calCount);                 \
  }                                                                                                         \
  template <typename T, bool isReuseSource = false>                                                         \
  void Name(const LocalTensor<T>& dstTensor, const Source0& src0, const Source1& src1) {                    \
    Name<T, isReuseSource>(dstTensor, src0, src1, sized.GetSize());                                         \
  }

#define BELAY_FUNCTION_OF_TWO(Name)                                                                     \
  template <typename T, bool isReuseSource = false>                                                     \
  void Name(const LocalTensor<T>& dstTensor, const LocalTensor<T>& src0, const LocalTensor<T>& src1,    \
            const LocalTensor<uint8_t>& sharedTmpBuffer, uint32_t calCount) {                           \
    BELAY_RUN_FUNCTION(Name, k##Name, isReuseSource, dstTensor, src0, src1, sharedTmpBuffer, calCount); \
  }                                                                                                     \
  BELAY_SHORT_FORMS_OF_TWO(Name, LocalTensor<T>, LocalTensor<T>, src0)
