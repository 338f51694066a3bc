// Register tensors: a vector register that carries its own mask. This has their type, masks, loads and stores.
#pragma once

#include "belay/basic_api/all.h"
#include "belay/basic_api/tensor_api/all.h"

namespace asc::te::experimental {

enum class mask_pattern : uint8_t {
  all,
  vl1,
  vl2,
  vl3,
  vl4,
  vl8,
  vl16,
  vl32,
  vl64,
  vl128,
  every3,
  every4,
  half,
  quarter,
  none
};
enum class load_sideband_mode : uint8_t { direct, deintlv, downsample, unpack, unpack4, upsample };
enum class store_sideband_mode : uint8_t { direct, store_1st, intlv, pack, pack_quarter };
enum class broadcast_mode : uint8_t { elem, datablock, elem2datablock };

template <typename T>
struct reg_tensor {
  using elem_type = T;
  using reg_type = std::conditional_t<std::is_same_v<T, bool>, vector_bool, typename AscendC::Reg::TypeGet<T>::T>;

  reg_tensor() = default;
  reg_tensor(const vector_bool& active) : mask(active) {}

  /// Replaces the tensor's mask.
  template <typename Mask>
  reg_tensor& with_mask(const Mask& active) {
    mask = active.reg;
    return *this;
  }

  reg_type reg;
  vector_bool mask;
};

template <typename T>
inline constexpr bool is_reg_tensor_v = false;
template <typename T>
inline constexpr bool is_reg_tensor_v<reg_tensor<T>> = true;

template <typename T, typename Second = T>
struct reg_pair {
  reg_tensor<T> first;
  reg_tensor<Second> second;
};

}  // namespace asc::te::experimental

namespace belay::detail::te {

/// The register itself, as the calls of AscendC::Reg take it. They take even their sources by mutable reference.
template <typename T>
auto& RegisterOf(const asc::te::experimental::reg_tensor<T>& tensor) {
  using Register = std::conditional_t<std::is_same_v<T, bool>, vector_bool, AscendC::Reg::RegTensor<T>>;
  return const_cast<Register&>(reinterpret_cast<const Register&>(tensor.reg));
}

template <typename T>
vector_bool& MaskOf(const asc::te::experimental::reg_tensor<T>& tensor) {
  return const_cast<vector_bool&>(tensor.mask);
}

inline vector_bool EveryLane() { return AscendC::Reg::CreateMask<uint8_t>(); }

/// The choice for elements of 1, 2 or 4 bytes.
template <typename T, typename Choice>
constexpr Choice ByWidth(Choice bytes, Choice halves, Choice words) {
  static_assert(sizeof(T) <= 4, "this mode does not take 64-bit elements");
  return sizeof(T) == 1 ? bytes : sizeof(T) == 2 ? halves : words;
}

template <typename Tensor, typename... Coord>
auto* ElementInUb(const Tensor& tensor, const Coord&... coord) {
  static_assert(kMemoryOf<typename Tensor::iterator::ptrPattern, Memory::kUb> == Memory::kUb,
                "registers are loaded from UB, and stored there");
  return (tensor.Data() + (tensor.Layout()(coord) + ... + 0)).Get();
}

template <AscendC::Reg::LoadDist kDistribution, typename T>
asc::te::experimental::reg_tensor<T> LoadRegister(T* from) {
  asc::te::experimental::reg_tensor<T> result(EveryLane());
  AscendC::Reg::LoadAlign<T, kDistribution>(RegisterOf(result), from);
  return result;
}

template <asc::te::experimental::store_sideband_mode kMode, typename T>
void StoreRegister(T* to, const asc::te::experimental::reg_tensor<T>& src) {
  using Mode = asc::te::experimental::store_sideband_mode;
  using Dist = AscendC::Reg::StoreDist;
  static_assert(kMode != Mode::intlv, "intlv stores two registers");
  constexpr Dist kDistribution = [] {
    if constexpr (kMode == Mode::store_1st)
      return ByWidth<T>(Dist::DIST_FIRST_ELEMENT_B8, Dist::DIST_FIRST_ELEMENT_B16, Dist::DIST_FIRST_ELEMENT_B32);
    if constexpr (kMode == Mode::pack) return ByWidth<T>(Dist::DIST_PACK_B16, Dist::DIST_PACK_B32, Dist::DIST_PACK_B64);
    return kMode == Mode::pack_quarter ? Dist::DIST_PACK4_B32 : Dist::DIST_NORM;
  }();
  AscendC::Reg::StoreAlign<T, kDistribution>(to, RegisterOf(src), MaskOf(src));
}

}  // namespace belay::detail::te

namespace asc::te::experimental {

/// Makes a mask for lanes of T, in which the lanes that the pattern names are active.
template <mask_pattern kPattern = mask_pattern::all, typename T>
reg_tensor<bool> make_mask() {
  using Pattern = AscendC::Reg::MaskPattern;
  reg_tensor<bool> result(belay::detail::te::EveryLane());
  result.reg =
      AscendC::Reg::CreateMask<T, kPattern == mask_pattern::none ? Pattern::ALLF : static_cast<Pattern>(kPattern)>();
  return result;
}

/// Makes a mask in which every lane of T is active.
template <typename T>
reg_tensor<bool> all_mask() {
  return make_mask<mask_pattern::all, T>();
}

/// Makes a mask in which no lane is active.
template <typename T>
reg_tensor<bool> none_mask() {
  return make_mask<mask_pattern::none, T>();
}

/// Makes a mask of the first `remain` lanes, and takes a register's worth from `remain`.
template <typename T>
reg_tensor<bool> update_mask(uint32_t& remain) {
  reg_tensor<bool> result(belay::detail::te::EveryLane());
  result.reg = AscendC::Reg::UpdateMask<T>(remain);
  return result;
}

/// Loads from `coord`, or from the tensor's start. Every lane of the result is active.
template <load_sideband_mode kMode = load_sideband_mode::direct, typename Tensor, typename... Coord>
auto load(const Tensor& tensor, const Coord&... coord) {
  using namespace belay::detail::te;
  using T = typename Tensor::valueType;
  using Dist = AscendC::Reg::LoadDist;
  T* const from = ElementInUb(tensor, coord...);
  if constexpr (kMode == load_sideband_mode::deintlv) {
    reg_pair<T> pair = {EveryLane(), EveryLane()};
    AscendC::Reg::LoadAlign<T, ByWidth<T>(Dist::DIST_DINTLV_B8, Dist::DIST_DINTLV_B16, Dist::DIST_DINTLV_B32)>(
        RegisterOf(pair.first), RegisterOf(pair.second), from);
    return pair;
  } else if constexpr (kMode == load_sideband_mode::unpack) {
    return LoadRegister<ByWidth<T>(Dist::DIST_UNPACK_B8, Dist::DIST_UNPACK_B16, Dist::DIST_UNPACK_B32)>(from);
  } else if constexpr (kMode == load_sideband_mode::unpack4) {
    static_assert(sizeof(T) == 1, "unpack4 takes bytes");
    return LoadRegister<Dist::DIST_UNPACK4_B8>(from);
  } else if constexpr (kMode == load_sideband_mode::direct) {
    return LoadRegister<Dist::DIST_NORM>(from);
  } else {
    static_assert(sizeof(T) <= 2, "upsample and downsample take elements of 8 or 16 bits");
    constexpr bool kGrows = kMode == load_sideband_mode::upsample;
    constexpr Dist kOfBytes = kGrows ? Dist::DIST_US_B8 : Dist::DIST_DS_B8,
                   kOfHalves = kGrows ? Dist::DIST_US_B16 : Dist::DIST_DS_B16;
    return LoadRegister<(sizeof(T) == 1 ? kOfBytes : kOfHalves)>(from);
  }
}

/// Loads one element into every lane, one block into every block, or each of eight elements into a block of its own.
template <broadcast_mode kMode = broadcast_mode::elem, typename Tensor, typename... Coord>
auto load_broadcast(const Tensor& tensor, const Coord&... coord) {
  using namespace belay::detail::te;
  using T = typename Tensor::valueType;
  using Dist = AscendC::Reg::LoadDist;
  static_assert(kMode != broadcast_mode::elem2datablock || sizeof(T) > 1,
                "elem2datablock takes elements of 16 or 32 bits");
  constexpr Dist kDistribution = kMode == broadcast_mode::elem
                                     ? ByWidth<T>(Dist::DIST_BRC_B8, Dist::DIST_BRC_B16, Dist::DIST_BRC_B32)
                                 : kMode == broadcast_mode::datablock ? Dist::DIST_BLK
                                 : sizeof(T) == 2                     ? Dist::DIST_E2B_B16
                                                                      : Dist::DIST_E2B_B32;
  return LoadRegister<kDistribution>(ElementInUb(tensor, coord...));
}

/// Stores the active lanes.
template <store_sideband_mode kMode = store_sideband_mode::direct, typename Tensor, typename T>
void store(const Tensor& tensor, const reg_tensor<T>& src) {
  belay::detail::te::StoreRegister<kMode>(belay::detail::te::ElementInUb(tensor), src);
}

template <store_sideband_mode kMode = store_sideband_mode::direct, typename Tensor, typename... Indices, typename T>
void store(const Tensor& tensor, const coord<Indices...>& at, const reg_tensor<T>& src) {
  belay::detail::te::StoreRegister<kMode>(belay::detail::te::ElementInUb(tensor, at), src);
}

template <store_sideband_mode kMode = store_sideband_mode::intlv, typename Tensor, typename... Indices, typename T>
void store(const Tensor& tensor, const coord<Indices...>& at, const reg_tensor<T>& src0, const reg_tensor<T>& src1) {
  using namespace belay::detail::te;
  using Dist = AscendC::Reg::StoreDist;
  static_assert(kMode == store_sideband_mode::intlv, "two registers are stored only with intlv");
  AscendC::Reg::StoreAlign<T, ByWidth<T>(Dist::DIST_INTLV_B8, Dist::DIST_INTLV_B16, Dist::DIST_INTLV_B32)>(
      ElementInUb(tensor, at), RegisterOf(src0), RegisterOf(src1), MaskOf(src0));
}

template <store_sideband_mode kMode = store_sideband_mode::intlv, typename Tensor, typename T>
void store(const Tensor& tensor, const reg_tensor<T>& src0, const reg_tensor<T>& src1) {
  store<kMode>(tensor, belay::detail::te::EachMode<Std::remove_cvref_t<decltype(tensor.Shape())>>([](auto /*mode*/) {
                 return 0;
               }),
               src0, src1);
}

}  // namespace asc::te::experimental
