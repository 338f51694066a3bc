// The copies and the product of the Tensor API under their newer names. Each `Older` gives what AscendC::Te takes.
#pragma once

#include "belay/basic_api/tensor_api/mmad.h"
#include "belay/basic_api/tensor_api/snake_case/tensors.h"

namespace belay::detail::te {

template <typename Trait>
struct OlderTrait {
  static constexpr auto value = Trait::value.Older();
};

template <typename Trait>
struct NewerDefaultOf {
  using trait_type = Trait;
  static constexpr Trait value = {};
};

}  // namespace belay::detail::te

namespace asc::te {

enum class round_mode : uint8_t { default_round, hybrid };
enum class dual_dst_mode : uint8_t { disable, split_m, split_n };
enum class unit_flag_mode : uint8_t { disable = 0, enable_keep = 2, enable_update = 3 };
enum class mmad_type : uint8_t { normal, mx };

struct l0c_to_gm_trait {
  /// Gives the same trait for AscendC::Te.
  constexpr AscendC::Te::CopyL0C2GMTrait Older() const {
    return {static_cast<AscendC::Te::RoundMode>(round_mode), enable_relu, enable_channel_split};
  }

  te::round_mode round_mode = te::round_mode::default_round;
  bool enable_relu = false, enable_channel_split = false;
};
using l0c_to_l1_trait = l0c_to_gm_trait;

struct l0c_to_ub_trait {
  /// Gives the same trait for AscendC::Te.
  constexpr AscendC::Te::CopyL0C2UBTrait Older() const {
    return {static_cast<AscendC::Te::RoundMode>(round_mode), enable_relu, enable_channel_split,
            static_cast<AscendC::Te::DualDstMode>(dual_dst_ctl)};
  }

  te::round_mode round_mode = te::round_mode::default_round;
  bool enable_relu = false, enable_channel_split = false;
  dual_dst_mode dual_dst_ctl = dual_dst_mode::disable;
};

#define BELAY_PATH_WITH_TRAIT(name, Name)                                       \
  using name##_trait_default = belay::detail::te::NewerDefaultOf<name##_trait>; \
  struct copy_##name {                                                          \
    using Older = AscendC::Te::Copy##Name;                                      \
    using DefaultTrait = name##_trait_default;                                  \
  }
#define BELAY_PATH(name, Name)                                            \
  struct name##_trait {                                                   \
    constexpr AscendC::Te::Copy##Name##Trait Older() const { return {}; } \
  };                                                                      \
  BELAY_PATH_WITH_TRAIT(name, Name)
/// Each path has an operation, such as copy_gm_to_l1, and a trait. `Older` gives the same trait for AscendC::Te.
///@{
BELAY_PATH(gm_to_l1, GM2L1);
BELAY_PATH(gm_to_ub, GM2UB);
BELAY_PATH(ub_to_gm, UB2GM);
BELAY_PATH(ub_to_ub, UB2UB);
BELAY_PATH(ub_to_l1, UB2L1);
BELAY_PATH(l1_to_ub, L12UB);
BELAY_PATH(l1_to_l0a, L12L0A);
BELAY_PATH(l1_to_l0b, L12L0B);
BELAY_PATH(l1_to_l0scalea, L12L0ScaleA);
BELAY_PATH(l1_to_l0scaleb, L12L0ScaleB);
BELAY_PATH(l1_to_biastable, L12BT);
BELAY_PATH(l1_to_fixbuf, L12FB);
BELAY_PATH_WITH_TRAIT(l0c_to_gm, L0C2GM);
BELAY_PATH_WITH_TRAIT(l0c_to_l1, L0C2L1);
BELAY_PATH_WITH_TRAIT(l0c_to_ub, L0C2UB);
///@}
#undef BELAY_PATH
#undef BELAY_PATH_WITH_TRAIT

struct l0c_to_gm_params {
  constexpr l0c_to_gm_params(unit_flag_mode mode = unit_flag_mode::disable) : unit_flag(mode) {}
  /// Gives the same parameters for AscendC::Te.
  constexpr AscendC::Te::FixpipeParams Older() const { return {static_cast<uint8_t>(unit_flag)}; }

  unit_flag_mode unit_flag;
};
using l0c_to_l1_params = l0c_to_gm_params;

struct l0c_to_ub_params {
  constexpr l0c_to_ub_params(unit_flag_mode mode = unit_flag_mode::disable, uint8_t core = 0)
      : unit_flag(mode), sub_block_id(core) {}
  /// Gives the same parameters for AscendC::Te.
  constexpr AscendC::Te::FixpipeParams Older() const { return {static_cast<uint8_t>(unit_flag), sub_block_id != 0}; }

  unit_flag_mode unit_flag;
  uint8_t sub_block_id;
};

template <typename T>
struct img2col_params {
  /// Gives the same parameters for AscendC::Te.
  constexpr AscendC::Te::Img2ColParams<T> Older() const {
    return {m_extension,
            k_extension,
            {pad_list[0], pad_list[1], pad_list[2], pad_list[3]},
            stride_w,
            stride_h,
            filter_w,
            filter_h,
            dilation_filter_w,
            dilation_filter_h,
            enable_filter_w_extend,
            enable_filter_h_extend,
            enable_transpose,
            enable_f_matrix_ctrl,
            pad_value,
            m_start_pos,
            k_start_pos};
  }

  uint16_t m_extension = 0, k_extension = 0, m_start_pos = 0, k_start_pos = 0;
  uint8_t pad_list[4] = {};
  uint8_t stride_w = 1, stride_h = 1, filter_w = 1, filter_h = 1, dilation_filter_w = 1, dilation_filter_h = 1;
  bool enable_filter_w_extend = false, enable_filter_h_extend = false, enable_transpose = false,
       enable_f_matrix_ctrl = false;
  T pad_value = 0;
};

template <typename Operation, typename Trait = typename Operation::DefaultTrait,
          typename Parameters = belay::detail::te::NoParameters>
struct copy_traits {};

template <typename Traits>
struct copy_atom : copy_atom<copy_traits<Traits>> {};

template <typename Operation, typename Trait, typename Parameters>
struct copy_atom<copy_traits<Operation, Trait, Parameters>> {
  /// Gives the same atom, with parameters for the fixpipe or for an image.
  template <typename Given>
  constexpr auto with(const Given& given) const {
    return copy_atom<copy_traits<Operation, Trait, decltype(given.Older())>>{older.with(given.Older())};
  }

  /// Copies, as the free function copy does.
  template <typename... Args>
  void call(const Args&... args) const {
    older.Call(args...);
  }

  AscendC::Te::CopyAtom<
      AscendC::Te::CopyTraits<typename Operation::Older, belay::detail::te::OlderTrait<Trait>, Parameters>>
      older = {};
};

/// Makes the atom that copy takes, for one path such as copy_gm_to_l1.
template <typename Operation, typename Trait = typename Operation::DefaultTrait>
constexpr copy_atom<copy_traits<Operation, Trait>> make_copy(const Operation& /*operation*/,
                                                             const Trait& /*trait*/ = {}) {
  return {};
}

/// Stands for the start of a tensor, whatever its rank.
inline constexpr struct zero_coord_type {
} zero_coord;

}  // namespace asc::te

namespace belay::detail::te {

template <typename Tensor, typename Coord, typename Shape>
auto RegionOf(const Tensor& tensor, const Coord& coord, const Shape& shape) {
  if constexpr (std::is_same_v<Coord, asc::te::zero_coord_type>) {
    return tensor.Slice(EachMode<Shape>([](auto /*mode*/) { return 0; }), shape);
  } else {
    return tensor.Slice(coord, shape);
  }
}

/// Copies along the path that the tensors' addresses show, with that path's default trait.
struct InferredAtom {
  template <typename Dst, typename Src, typename... Quantisation>
  void call(const Dst& dst, const Src& src, const Quantisation&... quant) const {
    const Matrices to = MatricesWhereFound(dst), from = MatricesWhereFound(src);
    if (from.at.memory == Memory::kL0C)
      return StoreProduct<AscendC::Te::CopyL0C2GMTraitDefault>(to, from, AscendC::Te::FixpipeParams(), quant...);
    if (sizeof...(quant) != 0 || (to.type != from.type && to.at.memory != Memory::kBias))
      Fail(FindingKind::kBadParameter, "only a copy from L0C quantises, or changes the type of its elements");
    Move(to, from);
  }
};

/// `rest` is a quantisation or nothing, and then perhaps two coordinates and a shape.
template <typename Atom, typename Dst, typename Src, typename... Rest>
void CopyWith(const Atom& atom, const Dst& dst, const Src& src, const Rest&... rest) {
  constexpr size_t kCount = sizeof...(Rest);
  static_assert(kCount != 2 && kCount <= 4, "a copy of a region takes two coordinates and a shape");
  if constexpr (kCount < 3) {
    atom.call(dst, src, rest...);
  } else {
    const auto given = std::tie(rest...);
    const auto& shape = std::get<kCount - 1>(given);
    const auto to = RegionOf(dst, std::get<kCount - 3>(given), shape);
    const auto from = RegionOf(src, std::get<kCount - 2>(given), shape);
    if constexpr (kCount == 3) {
      atom.call(to, from);
    } else {
      atom.call(to, from, std::get<0>(given));
    }
  }
}

}  // namespace belay::detail::te

namespace asc::te {

/// Copies what both tensors hold. A quantisation may follow, and then two coordinates and a shape that select a region.
/// Without an atom, the tensors' addresses choose the path.
template <typename Traits, typename Dst, typename Src, typename... Rest>
void copy(const copy_atom<Traits>& atom, const Dst& dst, const Src& src, const Rest&... rest) {
  belay::detail::te::CopyWith(atom, dst, src, rest...);
}

template <typename Dst, typename Src, typename... Rest, std::enable_if_t<is_attr_tensor_v<Dst>, int> = 0>
void copy(const Dst& dst, const Src& src, const Rest&... rest) {
  belay::detail::te::CopyWith(belay::detail::te::InferredAtom(), dst, src, rest...);
}

struct mmad_trait {
  /// Gives the same trait for AscendC::Te.
  constexpr AscendC::Te::MmadTrait Older() const {
    return {fm_offset, k_direction_align, init_with_btbuf, disable_gemv, static_cast<AscendC::Te::MmadType>(mmad_type)};
  }

  int32_t fm_offset = 0;
  bool k_direction_align = false, init_with_btbuf = false, disable_gemv = true;
  te::mmad_type mmad_type = te::mmad_type::normal;
};
using mmad_trait_default = belay::detail::te::NewerDefaultOf<mmad_trait>;

struct mmad_params {
  constexpr mmad_params() {}
  constexpr mmad_params(uint16_t rows, uint16_t columns, uint16_t depth, unit_flag_mode mode, bool starts_from_zero)
      : m(rows), n(columns), k(depth), unit_flag(mode), init_with_zero(starts_from_zero) {}
  /// Gives the same parameters for AscendC::Te.
  constexpr AscendC::Te::MmadParams Older() const { return {m, n, k, static_cast<uint8_t>(unit_flag), init_with_zero}; }

  uint16_t m = 0, n = 0, k = 0;
  unit_flag_mode unit_flag = unit_flag_mode::disable;
  bool init_with_zero = false;
};

struct mmad_operation {};

template <typename Operation, typename Trait = mmad_trait_default,
          typename Parameters = belay::detail::te::NoParameters>
struct mmad_traits {};

template <typename Traits>
struct mmad_atom : mmad_atom<mmad_traits<Traits>> {};

template <typename Operation, typename Trait, typename Parameters>
struct mmad_atom<mmad_traits<Operation, Trait, Parameters>> {
  /// Gives the same atom, with the size of the product and its flags.
  constexpr mmad_atom<mmad_traits<Operation, Trait, AscendC::Te::MmadParams>> with(const mmad_params& given) const {
    return {older.with(given.Older())};
  }

  /// Multiplies, as the free function mmad does.
  template <typename... Tensors>
  void call(const Tensors&... tensors) const {
    AscendC::Te::Mmad(older, tensors...);
  }

  AscendC::Te::MmadAtom<
      AscendC::Te::MmadTraits<AscendC::Te::MmadOperation, belay::detail::te::OlderTrait<Trait>, Parameters>>
      older = {};
};

/// Makes the atom that mmad takes. Its member `with` adds the mmad_params.
template <typename Operation, typename Trait = mmad_trait_default>
constexpr mmad_atom<mmad_traits<Operation, Trait>> make_mmad(const Operation& /*operation*/,
                                                             const Trait& /*trait*/ = {}) {
  return {};
}

/// Multiplies, as AscendC::Te::Mmad does. It takes dst, the two operands, and perhaps a bias.
template <typename Traits, typename... Tensors>
void mmad(const mmad_atom<Traits>& atom, const Tensors&... tensors) {
  atom.call(tensors...);
}

}  // namespace asc::te
