// The product of an NZ tensor in L0A and a ZN one in L0B.
#pragma once

#include "belay/basic_api/tensor_api/copy.h"

namespace AscendC::Te {

enum class MmadType : uint8_t { NORMAL, MX };

struct MmadTrait {
  constexpr MmadTrait() {}
  constexpr MmadTrait(int32_t offset, bool aligns_k, bool takes_bias, bool disables_gemv, MmadType type)
      : fmOffset(offset),
        kDirectionAlign(aligns_k),
        cmatrixSource(takes_bias),
        disableGemv(disables_gemv),
        mmadType(type) {}

  int32_t fmOffset = 0;  ///< These two are defined to have no effect.
  bool kDirectionAlign = false;
  bool cmatrixSource = false;  ///< Unless starting from zero: start from the bias table, not from dst.
  bool disableGemv = true;
  MmadType mmadType = MmadType::NORMAL;
};

struct MmadParams {
  constexpr MmadParams() {}
  constexpr MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool starts_from_zero)
      : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixInitVal(starts_from_zero) {}

  uint16_t m = 0, n = 0, k = 0;
  uint8_t unitFlag = 0;
  bool cmatrixInitVal = false;
};

struct MmadOperation {};
struct MmadTraitDefault : belay::detail::te::DefaultOf<MmadTrait> {};

/// Stands for a product that has been given its MmadParams.
struct MmadOpWith {};

/// Programs specialise this for a trait of their own, from the form with MmadOpWith and that trait again. The atom
/// takes its settings from the trait itself.
template <typename Operation, typename Trait = MmadTraitDefault, typename Parameters = belay::detail::te::NoParameters,
          typename TraitWithParameters = void>
struct MmadTraits {};

template <typename Traits>
struct MmadAtom : MmadAtom<MmadTraits<Traits>> {};

template <typename Operation, typename Trait, typename Parameters>
struct MmadAtom<MmadTraits<Operation, Trait, Parameters>> {
  /// Gives the same atom, with the size of the product and its flags.
  constexpr MmadAtom<MmadTraits<Operation, Trait, MmadParams>> with(const MmadParams& given) const { return {given}; }

  /// Multiplies, as the free function Mmad does. With a bias, the sums start from it whatever the parameters say.
  template <typename Dst, typename Fm, typename Filter, typename... Bias>
  void Call(const Dst& dst, const Fm& fm, const Filter& filter, const Bias&... bias) const {
    using namespace belay::detail;
    constexpr MmadTrait kTrait = Trait::value;
    constexpr bool kIsScaled = kTrait.mmadType == MmadType::MX;
    static_assert(std::is_same_v<Parameters, MmadParams>, "Mmad needs its sizes; pass atom.with(MmadParams{...})");
    static_assert(Takes<typename Fm::valueType>(kIsScaled ? kScaledMatrixTypes : kMatrixTypes) &&
                      MayMultiply(te::kTypeOf<Fm>, te::kTypeOf<Filter>) &&
                      te::kTypeOf<Dst> == ProductTypeOf(te::kTypeOf<Fm>) &&
                      ((te::kTypeOf<Bias> == te::kTypeOf<Dst>) && ...),
                  "Mmad does not take these element types on " BELAY_ARCH_NAME);
    MatrixMultiply insn = {te::kTypeOf<Fm>,
                           te::MatricesIn<Memory::kL0C>(dst).at,
                           te::MatricesIn<Memory::kL0A>(fm).at,
                           te::MatricesIn<Memory::kL0B>(filter).at,
                           parameters.m,
                           parameters.n,
                           parameters.k,
                           AddendOf(parameters.cmatrixInitVal, kTrait.cmatrixSource),
                           OnChipAddress(Memory::kBias, 0),
                           static_cast<UnitFlag>(parameters.unitFlag)};
    ((insn.addend = Addend::kBias, insn.bias = te::MatricesIn<Memory::kBias>(bias).at), ...);
    insn.rhs_type = te::kTypeOf<Filter>;
    insn.takes_row = !kTrait.disableGemv;
    if constexpr (kIsScaled) TakeScales(insn);
    IssueWithRegisters(insn);
  }

  Parameters parameters = {};
};

/// Makes the atom that Mmad takes. Its member `with` adds the MmadParams.
template <typename Operation, typename Trait = MmadTraitDefault>
constexpr MmadAtom<MmadTraits<Operation, Trait>> MakeMmad(const Operation& /*mmadOperation*/,
                                                          const Trait& /*mmadTrait*/ = {}) {
  return {};
}

/// Multiplies `fm` in L0A by `filter` in L0B into `dst` in L0C. With a bias, the sums start from it.
template <typename AtomType, typename DstTensor, typename FmTensor, typename FilterTensor, typename... BiasTensor>
void Mmad(const MmadAtom<AtomType>& atomMmad, const DstTensor& dst, const FmTensor& fm, const FilterTensor& filter,
          const BiasTensor&... bias) {
  static_assert(sizeof...(bias) <= 1, "Mmad takes one bias");
  atomMmad.Call(dst, fm, filter, bias...);
}

}  // namespace AscendC::Te
