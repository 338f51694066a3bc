// Matmul's policies, and what a policy of the program's own is made from.
//
// A policy derives from MatmulPolicy and replaces some of its modules. Belay runs a program's own Context, CopyCubeInA,
// CopyCubeInB and CopyCubeOut, and the CubeInBufferA and CubeInBufferB that those use. docs/matmul.md has their calls.
#pragma once

#include "belay/adv_api/matmul/constant_tiling.h"
#include "belay/adv_api/matmul/helpers.h"
#include "belay/adv_api/matmul/types.h"
#include "belay/basic_api/constants.h"
#include "belay/basic_api/cube/fixpipe.h"

/// Declares, in a module's class, that it uses another module. The class must have its policy's IMPL among its template
/// arguments.
#define MATMUL_USE_MODULE(Name)                                              \
  template <class Deferred = void>                                           \
  auto* belay_module_##Name() const {                                        \
    return ::belay::detail::gemm::ModulesOf<Deferred>(this)->Name##Module(); \
  }
/// Is MATMUL_USE_MODULE for a module that exists once for each operand. `tag` chooses the operand.
#define MATMUL_USE_MODULE_ON(Name, tag)                                                    \
  template <class Deferred = void>                                                         \
  auto* belay_module_##Name() const {                                                      \
    return ::belay::detail::gemm::ModulesOf<Deferred>(this)->template Name##Module<tag>(); \
  }
/// Gives a pointer to a module that MATMUL_USE_MODULE has named.
#define MATMUL_MODULE(Name) this->belay_module_##Name()
#define MATMUL_CONST_MODULE MATMUL_MODULE

namespace belay::detail::gemm {

/// The object that a module is a base of. That is incomplete while the module's class is compiled, so `Deferred` puts
/// this off until the call.
template <class Deferred, class Module>
auto* ModulesOf(const Module* module) {
  return belay_modules_of(module);
}

/// The base of each module whose work Belay's engine does itself.
struct BuiltInModule {};

template <int kWhich>
struct BuiltIn : BuiltInModule {};

}  // namespace belay::detail::gemm

namespace AscendC {

enum class InputTypeTag : uint8_t { A, B, C, scaleA, scaleB };

/// An operand's MatmulType, with its side and the type that it has in L1.
template <class INPUT_TYPE, typename TRANS_TYPE = typename INPUT_TYPE::T>
struct MatmulInputAType : INPUT_TYPE {
  using TRANS_T = TRANS_TYPE;
  static constexpr InputTypeTag TAG = InputTypeTag::A;
};

template <class INPUT_TYPE, typename TRANS_TYPE = typename INPUT_TYPE::T>
struct MatmulInputBType : INPUT_TYPE {
  using TRANS_T = TRANS_TYPE;
  static constexpr InputTypeTag TAG = InputTypeTag::B;
};

/// Says whether the configuration is BasicBlock or SpecialBasicBlock.
constexpr bool IsBasic(const MatmulConfig& config) { return config.doBasicBlock || config.doSpecialBasicBlock; }
constexpr bool IsBasic(const MatmulApiStaticTiling& tiling) { return IsBasic(ToMatmulConfig(tiling)); }

}  // namespace AscendC

namespace AscendC::Impl::Detail {

enum class FixpipeParamsType : int8_t { V220, V300, V310, V311, V510, NONE };

/// What the chip's cube core can do.
template <const auto& MM_CFG>
struct MatmulFeatureTrait {
  /// Always false: on both chips, a product reaches GM without passing through UB.
  static constexpr bool IsNeedUB() { return false; }
  /// Whether Fixpipe can store into a vector core's UB, which it can on dav-3510.
  static constexpr bool IsSupportL0CToUB() { return belay::detail::kTargetChip.couples_cores; }
  /// The version to pass to FixpipeParamsUtil: V220 on dav-2201, and V310 on dav-3510.
  static constexpr FixpipeParamsType GetFixpipeParamsType() {
    return belay::detail::kTargetChip.has_extended_fixpipe ? FixpipeParamsType::V310 : FixpipeParamsType::V220;
  }
};

/// One Fixpipe of a base block of C, for a CopyCubeOut of the program's own.
template <class A_TYPE, class C_TYPE, const auto& MM_CFG, FixpipeParamsType version>
class FixpipeParamsUtil {
  using Product = typename GetMmDstType<typename A_TYPE::T>::Type;
  using Result = typename C_TYPE::T;
  static constexpr bool kIsRowMajor = C_TYPE::format != CubeFormat::NZ;

 public:
  /// `dstStride` counts elements between rows or, for NZ, 32-byte blocks between the end of a strip and the next.
  FixpipeParamsUtil(int32_t nSize, int32_t mSize, int32_t /*nSizeBlock*/, int32_t mSizeBlock, int32_t /*baseHeight*/,
                    int32_t dstStride)
      : columns_(nSize), rows_(mSize), strip_rows_(mSizeBlock * BLOCK_CUBE), stride_(dstStride) {
    static_assert(C_TYPE::format == CubeFormat::ND || C_TYPE::format == CubeFormat::ND_ALIGN,
                  "Belay's FixpipeParamsUtil stores only ND and ND_ALIGN");
  }

  /// Chooses how the sums are converted to C's type. The default is NoQuant.
  void SetQuantMode(QuantMode_t quantMode) { mode_ = quantMode; }
  /// Sets the scale, in Fixpipe's packed form, for the modes that take one scale for all of C.
  void SetQuantScalar(uint64_t scalar) { scale_ = scalar; }
  /// Chooses the plain conversion from float, if C is half or bfloat16_t.
  void SetCastMode() {
    if (std::is_same_v<Product, float> && std::is_same_v<Result, half>) mode_ = F322F16;
    if (std::is_same_v<Product, float> && std::is_same_v<Result, bfloat16_t>) mode_ = F322BF16;
  }
  /// Chooses which of the two vector cores, 0 or 1, receives a block that is stored to UB without being split.
  void SetSubBlockId(uint8_t id) { sub_block_ = id; }
  /// Splits the rows or the columns of a block that is stored to UB between the two vector cores.
  void SetMcgShfMode(McgShfMode mode) { split_ = mode; }

  /// Stores the block from L0C to `dst`. `quantTensor` holds a scale for each column. The checks are those of Fixpipe.
  template <typename Tensor>
  void FixpipeOut(const Tensor& dst, const LocalTensor<Product>& colLocal) {
    Store(dst, colLocal, nullptr);
  }
  template <typename Tensor>
  void FixpipeOut(const Tensor& dst, const LocalTensor<Product>& colLocal, const LocalTensor<uint64_t>& quantTensor) {
    const belay::detail::Address scales = belay::detail::AddressOf(quantTensor);
    Store(dst, colLocal, &scales);
  }

 private:
  template <typename Tensor>
  void Store(const Tensor& dst, const LocalTensor<Product>& src, const belay::detail::Address* scales) const {
    using namespace belay::detail;
    const ProductOperands operands = OperandsOfFixpipe(dst, src);
    const bool splits = split_ == McgShfMode::DUAL_DST_SPLIT_M || split_ == McgShfMode::DUAL_DST_SPLIT_N;
    CurrentCore().cube.batch = {};
    CurrentCore().cube.scale = scale_;
    StoreProduct({operands.dst, operands.src, operands.dst_type, operands.src_type, rows_, columns_, strip_rows_,
                  stride_, ProductLayoutOf(operands.dst, kIsRowMajor, false), mode_, ToMatmulConfig(MM_CFG).enableRelu},
                 scales, static_cast<UbTarget>(splits ? static_cast<int>(split_) + 1 : sub_block_));
  }

  uint16_t columns_, rows_, strip_rows_;
  uint32_t stride_;
  QuantMode_t mode_ = NoQuant;
  uint64_t scale_ = 0;
  uint8_t sub_block_ = 0;
  McgShfMode split_ = McgShfMode::SINGLE_DST_MODE;
};

/// Belay's own loading of an operand.
template <typename IMPL, class INPUT_TYPE, const auto& MM_CFG, typename = void,
          template <class, const auto&> class... Copy>
struct CopyCubeIn : belay::detail::gemm::BuiltInModule {
  static_assert(sizeof...(Copy) == 0, "Belay's CopyCubeIn takes no copy function; replace the whole module");
};

/// Belay's own storing of C.
template <typename IMPL, class A_TYPE, class B_TYPE, class C_TYPE, const auto& MM_CFG,
          McgShfMode FIXPIPE_MODE = McgShfMode::SINGLE_DST_MODE, typename = void,
          template <class, class, typename> class...>
struct CopyCubeOut : belay::detail::gemm::BuiltInModule {
  static_assert(FIXPIPE_MODE == McgShfMode::SINGLE_DST_MODE || FIXPIPE_MODE == McgShfMode::RESERVED,
                "to split C between the vector cores, use SplitMMatmulPolicy or SplitNMatmulPolicy");
};

/// Has the program's function object store each block.
template <typename IMPL, class A_TYPE, class B_TYPE, class C_TYPE, const auto& MM_CFG, McgShfMode FIXPIPE_MODE,
          template <class, class, typename> class CopyOut>
class CopyCubeOut<IMPL, A_TYPE, B_TYPE, C_TYPE, MM_CFG, FIXPIPE_MODE, void, CopyOut> {
  MATMUL_USE_MODULE(MatmulShapeTiling);
  MATMUL_USE_MODULE(MatmulShapeInfo);
  MATMUL_USE_MODULE(MatmulSubBlockInfo);
  MATMUL_USE_MODULE(MatmulQuantProcessor);

 public:
  /// Passes the function the block at `curRow` and `curCol`, which count base blocks. A product with scales stops the
  /// launch.
  template <bool enSequentialWrite = false, typename Tensor, typename Product>
  void Copy(const Tensor& dst, const LocalTensor<Product>& co1Local, int32_t curRow, int32_t curCol, int32_t baseHeight,
            int32_t baseWidth, int32_t /*baseBlockHeight*/, int32_t /*baseBlockWidth*/) {
    const auto& tiling = MATMUL_MODULE(MatmulShapeTiling)->GetTiling();
    const auto* shape = MATMUL_MODULE(MatmulShapeInfo);
    using namespace belay::detail;
    using Function = CopyOut<A_TYPE, C_TYPE, void>;
    if (MATMUL_MODULE(MatmulQuantProcessor)->IsQuantSenario())
      Fail(FindingKind::kUnsupported, "Belay gives a policy's copy function no scales; replace the whole CopyCubeOut");
    const auto store = [&](auto... sub_block) {
      if constexpr (std::is_invocable_v<Function, Tensor, LocalTensor<Product>, int, int, int, int, int, int, int, int,
                                        int, decltype(sub_block)...>) {
        Function()(dst, co1Local, curRow, curCol, baseHeight, baseWidth, tiling.GetBaseM(), tiling.GetBaseN(),
                   shape->GetOrgM(), shape->GetOrgN(), shape->GetOrgKc(), sub_block...);
      } else {
        Fail(FindingKind::kBadParameter, "the policy's copy function does not take this kind of tensor for C");
      }
    };
    if constexpr (std::is_same_v<Tensor, GlobalTensor<typename C_TYPE::T>>) {
      store();
    } else {
      store(MATMUL_MODULE(MatmulSubBlockInfo)->GetSubBlockIdx());
    }
  }
};

template <const auto& MM_CFG, typename IMPL, typename A_TYPE, typename B_TYPE, typename C_TYPE, typename BIAS_TYPE>
struct MatmulPolicy {
  using L0cT = typename GetMmDstType<typename A_TYPE::T>::Type;
  using UserDefDataType = uint64_t;

  using CopyCubeInA = CopyCubeIn<IMPL, MatmulInputAType<A_TYPE>, MM_CFG>;
  using CopyCubeInB = CopyCubeIn<IMPL, MatmulInputBType<B_TYPE>, MM_CFG>;
  using CopyCubeOut = Detail::CopyCubeOut<IMPL, A_TYPE, B_TYPE, C_TYPE, MM_CFG>;
  using Context = belay::detail::gemm::BuiltIn<0>;
  using CubeInBufferA = belay::detail::gemm::BuiltIn<1>;
  using CubeInBufferB = belay::detail::gemm::BuiltIn<2>;
  // These four cannot be replaced.
  using CubeOutBuffer = belay::detail::gemm::BuiltIn<3>;
  using Scheduler = belay::detail::gemm::BuiltIn<4>;
  using BatchScheduler = belay::detail::gemm::BuiltIn<5>;
  using BiasScheduler = belay::detail::gemm::BuiltIn<6>;

  static constexpr belay::detail::gemm::Traversal belay_traversal = {};
};

#define BELAY_MATMUL_POLICY(Name, ...)                                                                                \
  template <const auto& MM_CFG, typename IMPL, typename A_TYPE, typename B_TYPE, typename C_TYPE, typename BIAS_TYPE> \
  struct Name : MatmulPolicy<MM_CFG, IMPL, A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE> {                                       \
    static constexpr belay::detail::gemm::Traversal belay_traversal = {__VA_ARGS__};                                  \
  }

/// Leaves the blocks of C below the diagonal as they were.
BELAY_MATMUL_POLICY(TrianUpperMatmulPolicy, .triangle = belay::detail::gemm::Triangle::kUpper);
BELAY_MATMUL_POLICY(TrianLowerMatmulPolicy, .triangle = belay::detail::gemm::Triangle::kLower);
/// Keeps A in L1, which its tiling arranges, and loads it a row of blocks at a time.
BELAY_MATMUL_POLICY(NBuffer33MatmulPolicy, .loads_a_by_rows = true);
BELAY_MATMUL_POLICY(MatmulWithScalePolicy);
/// The first vector core gets the first half of each block, rounded up to a row or to 16 columns, and the second the
/// rest.
BELAY_MATMUL_POLICY(SplitMMatmulPolicy, .split = belay::detail::gemm::Split::kRows);
BELAY_MATMUL_POLICY(SplitNMatmulPolicy, .split = belay::detail::gemm::Split::kColumns);

#undef BELAY_MATMUL_POLICY

}  // namespace AscendC::Impl::Detail
