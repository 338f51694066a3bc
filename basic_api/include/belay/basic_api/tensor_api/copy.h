// Copies between tensors. The operation names the path, and the layouts give all the lengths and strides.
#pragma once

#include "belay/basic_api/tensor_api/detail/matrices.h"
#include "belay/isa/target.h"

namespace belay::detail::te {

template <Memory kSource, Memory kDestination>
struct Path {
  static constexpr Memory kFrom = kSource, kTo = kDestination;
};

template <typename Trait>
struct DefaultOf {
  using TraitType = Trait;
  static constexpr Trait value = {};
};

struct NoParameters {};

/// An operation of the program's own has no default trait. It specialises CopyTraits instead.
template <typename Operation, typename = void>
struct DefaultTraitOf {
  using type = void;
};
template <typename Operation>
struct DefaultTraitOf<Operation, std::void_t<typename Operation::DefaultTrait>> {
  using type = typename Operation::DefaultTrait;
};

}  // namespace belay::detail::te

namespace AscendC::Te {

enum class RoundMode : uint8_t { DEFAULT, HYBRID };
enum DualDstMode : uint8_t { DUAL_DST_DISABLE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N };

struct CopyL0C2GMTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false, enableChannelSplit = false;
};
using CopyL0C2L1Trait = CopyL0C2GMTrait;

struct CopyL0C2UBTrait {
  RoundMode roundMode = RoundMode::DEFAULT;
  bool enableRelu = false, enableChannelSplit = false;
  DualDstMode dualDstCtl = DUAL_DST_DISABLE;
};

#define BELAY_PATH_WITH_TRAIT(name, from, to)                                                           \
  struct Copy##name##TraitDefault : belay::detail::te::DefaultOf<Copy##name##Trait> {};                 \
  struct Copy##name : belay::detail::te::Path<belay::detail::Memory::from, belay::detail::Memory::to> { \
    using DefaultTrait = Copy##name##TraitDefault;                                                      \
  }
#define BELAY_PATH(name, from, to) \
  struct Copy##name##Trait {};     \
  BELAY_PATH_WITH_TRAIT(name, from, to)
BELAY_PATH(GM2L1, kGlobal, kL1);
BELAY_PATH(GM2UB, kGlobal, kUb);
BELAY_PATH(UB2GM, kUb, kGlobal);
BELAY_PATH(UB2UB, kUb, kUb);
BELAY_PATH(UB2L1, kUb, kL1);
BELAY_PATH(L12UB, kL1, kUb);
BELAY_PATH(L12L0A, kL1, kL0A);
BELAY_PATH(L12L0B, kL1, kL0B);
BELAY_PATH(L12L0ScaleA, kL1, kScalesA);
BELAY_PATH(L12L0ScaleB, kL1, kScalesB);
BELAY_PATH(L12BT, kL1, kBias);
BELAY_PATH(L12FB, kL1, kFixpipe);
BELAY_PATH_WITH_TRAIT(L0C2GM, kL0C, kGlobal);
BELAY_PATH_WITH_TRAIT(L0C2L1, kL0C, kL1);
BELAY_PATH_WITH_TRAIT(L0C2UB, kL0C, kUb);
#undef BELAY_PATH
#undef BELAY_PATH_WITH_TRAIT

struct FixpipeParams {
  constexpr FixpipeParams() {}
  constexpr FixpipeParams(uint8_t unit_flag, bool to_second_core = false)
      : unitFlag(unit_flag), subBlockId(to_second_core) {}

  uint8_t unitFlag = 0;
  bool subBlockId = false;
};

/// Unfolds a feature map on its way to L0A.
template <typename T>
struct Img2ColParams {
  uint16_t mExtension = 0, kExtension = 0;
  uint8_t padList[4] = {};  ///< Left, right, top and bottom.
  uint8_t strideW = 1, strideH = 1, filterW = 1, filterH = 1, dilationFilterW = 1, dilationFilterH = 1;
  bool filterSizeW = false, filterSizeH = false;  ///< Add 256 to the filter's size.
  bool transpose = false, fMatrixCtrl = false;
  T padValue = 0;
  uint16_t mStartPt = 0, kStartPt = 0;
};

}  // namespace AscendC::Te

namespace belay::detail::te {

template <typename Trait, typename Quantisation = std::nullptr_t>
void StoreProduct(const Matrices& to, const Matrices& from, const AscendC::Te::FixpipeParams& given,
                  const Quantisation& quant = nullptr) {
  using namespace AscendC::Te;
  constexpr auto kSettings = Trait::value;
  StoreOptions options = {kSettings.roundMode == AscendC::Te::RoundMode::HYBRID, kSettings.enableRelu,
                          kSettings.enableChannelSplit, given.unitFlag,
                          given.subBlockId ? UbTarget::kSecond : UbTarget::kFirst};
  if constexpr (std::is_same_v<decltype(kSettings), const CopyL0C2UBTrait>) {
    if (kSettings.dualDstCtl != DUAL_DST_DISABLE) options.target = static_cast<UbTarget>(kSettings.dualDstCtl + 1);
  }
  [[maybe_unused]] Matrices scales;
  [[maybe_unused]] uint64_t scale = 0;
  if constexpr (IsAttrTensorV<Quantisation>) {
    options.scales = &(scales = MatricesIn<Memory::kL1>(quant));
  } else if constexpr (!std::is_null_pointer_v<Quantisation>) {
    options.scale = &(scale = quant);
  }
  Store(to, from, options);
}

template <typename Trait, typename... Quantisation>
void StoreProduct(const Matrices& to, const Matrices& from, NoParameters, const Quantisation&... quant) {
  StoreProduct<Trait>(to, from, AscendC::Te::FixpipeParams(), quant...);
}

}  // namespace belay::detail::te

namespace AscendC::Te {

/// A program adds a copy of its own by deriving `CopyTraits<Op>` from `CopyTraits<Op, Trait, Op, Trait>`. Copy then
/// calls the static member `Op::Copy<Trait::TraitType, Trait::value>` with its arguments.
template <typename CopyOperation, typename Trait = typename belay::detail::te::DefaultTraitOf<CopyOperation>::type,
          typename Parameters = belay::detail::te::NoParameters, typename TraitWithParameters = void>
struct CopyTraits {
  using Operation = CopyOperation;
  using TraitHolder = Trait;

  template <typename Given>
  using With = CopyTraits<CopyOperation, Trait, Given>;
  Parameters parameters = {};
};

template <typename Traits>
struct CopyAtom : CopyAtom<CopyTraits<Traits>> {};

template <typename... Args>
struct CopyAtom<CopyTraits<Args...>> : CopyTraits<Args...> {
  /// Gives the same atom, with FixpipeParams or Img2ColParams.
  template <typename Parameters>
  constexpr auto with(const Parameters& given) const {
    return CopyAtom<typename CopyTraits<Args...>::template With<Parameters>>{{given}};
  }

  /// Copies what both tensors hold, as the free function Copy does.
  template <typename... Operands>
  void Call(const Operands&... operands) const {
    using Operation = typename CopyTraits<Args...>::Operation;
    using Trait = typename CopyTraits<Args...>::TraitHolder;
    if constexpr (std::is_void_v<typename belay::detail::te::DefaultTraitOf<Operation>::type>) {
      Operation::template Copy<typename Trait::TraitType, Trait::value>(operands...);
    } else {
      CopyAlongPath(operands...);
    }
  }

 private:
  using Matrices = belay::detail::te::Matrices;

  template <typename Dst, typename Src, typename... Quantisation>
  void CopyAlongPath(const Dst& dst, const Src& src, const Quantisation&... quant) const {
    using namespace belay::detail;
    using Path = typename CopyTraits<Args...>::Operation;
    using Parameters = decltype(this->parameters);
    MarkReaches<UnitOf(OwnerOf(Path::kFrom == Memory::kGlobal ? Path::kTo : Path::kFrom))>();
    const te::Matrices to = te::MatricesIn<Path::kTo>(dst), from = te::MatricesIn<Path::kFrom>(src);
    if constexpr (Path::kFrom == Memory::kL0C) {
      te::StoreProduct<typename CopyTraits<Args...>::TraitHolder>(to, from, this->parameters, quant...);
    } else {
      static_assert(sizeof...(quant) == 0, "only a copy from L0C quantises");
      static_assert(te::kTypeOf<Dst> == te::kTypeOf<Src> || Path::kTo == Memory::kBias,
                    "Copy needs tensors of one element type");
      if constexpr (std::is_same_v<Parameters, te::NoParameters>) {
        te::Move(to, from);
      } else {
        static_assert(Path::kTo == Memory::kL0A && std::is_same_v<Parameters, Img2ColParams<typename Dst::valueType>>,
                      "this Copy does not take these parameters");
        Unfold(to, from, this->parameters);
      }
    }
  }

  template <typename T>
  static void Unfold(const Matrices& to, const Matrices& from, const Img2ColParams<T>& p) {
    using namespace belay::detail;
    const auto size = [](uint8_t low, bool is_large) { return static_cast<uint16_t>(low + (is_large ? 256 : 0)); };
    ImageToColumns insn = {};
    insn.window = {p.mStartPt, p.kStartPt, p.mExtension, p.kExtension};
    insn.filter = {size(p.filterH, p.filterSizeH), size(p.filterW, p.filterSizeW)};
    insn.stride = {p.strideH, p.strideW};
    insn.dilation = {p.dilationFilterH, p.dilationFilterW};
    insn.transposes = p.transpose;
    insn.image = {0, 0, p.padList[0], p.padList[1], p.padList[2], p.padList[3]};
    insn.padding = static_cast<uint32_t>(Scalar::Of(p.padValue).bits);
    te::Unfold(to, from, insn);
  }
};

/// Makes the atom that Copy takes, for one path such as CopyGM2L1.
template <typename Operation, typename Trait>
constexpr CopyAtom<CopyTraits<Operation, Trait>> MakeCopy(const Operation& /*copyOperation*/,
                                                          const Trait& /*copyTrait*/) {
  return {};
}

template <typename Operation>
constexpr CopyAtom<CopyTraits<Operation>> MakeCopy(const Operation& /*copyOperation*/) {
  return {};
}

/// Copies the elements that both tensors have, along the atom's path. From L0C it may take a quantisation word for all
/// columns, or a tensor in L1 with one for each.
template <typename AtomType, typename DstTensor, typename SrcTensor, typename... QuantParam>
void Copy(const CopyAtom<AtomType>& atomCopy, const DstTensor& dst, const SrcTensor& src, const QuantParam&... quant) {
  atomCopy.Call(dst, src, quant...);
}

}  // namespace AscendC::Te
