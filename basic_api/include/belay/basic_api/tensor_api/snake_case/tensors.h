// The layouts and tensors of the Tensor API under their newer names. The types are those of AscendC::Te.
#pragma once

#include "belay/basic_api/tensor_api/tensor.h"

namespace asc::te {

namespace Std = AscendC::Std;

// NOLINTBEGIN(bugprone-reserved-identifier)
using AscendC::Te::_, AscendC::Te::_0, AscendC::Te::_1, AscendC::Te::_2, AscendC::Te::_3, AscendC::Te::_4,
    AscendC::Te::_5, AscendC::Te::_6, AscendC::Te::_7, AscendC::Te::_8, AscendC::Te::_9, AscendC::Te::_10,
    AscendC::Te::_16, AscendC::Te::_24, AscendC::Te::_32, AscendC::Te::_64, AscendC::Te::_128, AscendC::Te::_256,
    AscendC::Te::_512, AscendC::Te::_1024, AscendC::Te::_2048, AscendC::Te::_4096;
// NOLINTEND(bugprone-reserved-identifier)

namespace location {

using gm = AscendC::Te::Location::GM;
using ub = AscendC::Te::Location::UB;
using l1 = AscendC::Te::Location::L1;
using l0a = AscendC::Te::Location::L0A;
using l0b = AscendC::Te::Location::L0B;
using l0scalea = AscendC::Te::Location::L0ScaleA;
using l0scaleb = AscendC::Te::Location::L0ScaleB;
using l0c = AscendC::Te::Location::L0C;
using bias = AscendC::Te::Location::BIAS;
using fixbuf = AscendC::Te::Location::FIXBUF;

}  // namespace location

using nd_layout_ptn = AscendC::Te::NDLayoutPtn;
using dn_layout_ptn = AscendC::Te::DNLayoutPtn;
using nd_ext_layout_ptn = AscendC::Te::NDExtLayoutPtn;
using dn_ext_layout_ptn = AscendC::Te::DNExtLayoutPtn;
using nz_layout_ptn = AscendC::Te::NZLayoutPtn;
using zn_layout_ptn = AscendC::Te::ZNLayoutPtn;
using zz_layout_ptn = AscendC::Te::ZZLayoutPtn;
using nn_layout_ptn = AscendC::Te::NNLayoutPtn;
using scalea_nd_layout_ptn = AscendC::Te::ScaleANDLayoutPtn;
using scalea_dn_layout_ptn = AscendC::Te::ScaleADNLayoutPtn;
using scaleb_nd_layout_ptn = AscendC::Te::ScaleBNDLayoutPtn;
using scaleb_dn_layout_ptn = AscendC::Te::ScaleBDNLayoutPtn;
using nchw_layout_ptn = AscendC::Te::NCHWLayoutPtn;
using nhwc_layout_ptn = AscendC::Te::NHWCLayoutPtn;
using nc1hwc0_layout_ptn = AscendC::Te::NC1HWC0LayoutPtn;

template <typename... Extents>
using shape = Std::tuple<Extents...>;
template <typename... Steps>
using stride = Std::tuple<Steps...>;
template <typename... Indices>
using coord = Std::tuple<Indices...>;
template <typename Shape, typename Stride, typename Info = Std::ignore_t>
using layout = AscendC::Te::Layout<Shape, Stride, Info>;
template <typename Iterator>
using view_engine = AscendC::Te::ViewEngine<Iterator>;
template <typename Engine, typename Layout>
using global_tensor = AscendC::Te::GlobalTensor<AscendC::Te::TensorAttribute<Engine, Layout>>;
template <typename Engine, typename Layout>
using local_tensor = AscendC::Te::LocalTensor<AscendC::Te::TensorAttribute<Engine, Layout>>;

template <typename T>
inline constexpr size_t c0_element = AscendC::Te::C0_ELEMENT<T>;
template <typename T>
inline constexpr bool is_layout_v = AscendC::Te::IsLayoutV<Std::remove_cvref_t<T>>;
template <typename T>
inline constexpr bool is_attr_tensor_v = AscendC::Te::IsAttrTensorV<T>;
template <typename Layout>
using get_layout_pattern = AscendC::Te::GetLayoutPattern<Layout>;

template <typename T, typename C0>
struct layout_trait : AscendC::Te::LayoutTrait<T, C0> {
  static constexpr C0 c0_element = {};
};
template <typename T = uint16_t, typename C0 = Std::Int<belay::detail::te::kFractalColumnsOf<T>>>
struct layout_trait_default : layout_trait<T, C0> {};
template <typename Pattern, typename Trait = layout_trait_default<>>
using frame_layout_format = AscendC::Te::FrameLayoutFormat<Pattern, Trait>;

/// For a function whose template arguments, if it is given any, are types.
#define BELAY_SPELLING(name, Name)               \
  template <typename... Types, typename... Args> \
  constexpr auto name(const Args&... args) {     \
    return AscendC::Te::Name<Types...>(args...); \
  }
/// Each is the function of AscendC::Te that has the same words in its name, such as MakeShape for make_shape.
///@{
BELAY_SPELLING(make_shape, MakeShape)
BELAY_SPELLING(make_stride, MakeStride)
BELAY_SPELLING(make_coord, MakeCoord)
BELAY_SPELLING(make_layout, MakeLayout)
BELAY_SPELLING(make_pattern_layout, MakePatternLayout)
BELAY_SPELLING(make_frame_layout, MakeFrameLayout)
BELAY_SPELLING(make_tensor, MakeTensor)
BELAY_SPELLING(crd2idx, Crd2Idx)
BELAY_SPELLING(slice, Slice)
///@}
#undef BELAY_SPELLING

template <typename Pattern, size_t kC0, typename... Args>
constexpr auto make_frame_layout(const Args&... args) {
  return AscendC::Te::MakeFrameLayout<Pattern, kC0>(args...);
}

/// Is AscendC::Te::MakeMemPtr.
template <typename... Types, typename Start>
auto make_mem_ptr(Start start) {
  return AscendC::Te::MakeMemPtr<Types...>(start);
}

/// Is AscendC::Te::Squeeze.
template <size_t... kModes, typename Input, typename... Pattern>
constexpr auto squeeze(const Input& x, const Pattern&... pattern) {
  return AscendC::Te::Squeeze<kModes...>(x, pattern...);
}

#define BELAY_OF_LAYOUT(name, Name)                                 \
  template <size_t... kModes, typename... Parts>                    \
  constexpr auto name(const AscendC::Te::Layout<Parts...>& whole) { \
    return AscendC::Te::Name<kModes...>(whole);                     \
  }
/// Each is the function of AscendC::Te that has the same words in its name, such as GetShape for get_shape.
///@{
BELAY_OF_LAYOUT(get, Get)
BELAY_OF_LAYOUT(get_shape, GetShape)
BELAY_OF_LAYOUT(get_stride, GetStride)
BELAY_OF_LAYOUT(select, Select)
BELAY_OF_LAYOUT(rank, Rank)
BELAY_OF_LAYOUT(size, Size)
BELAY_OF_LAYOUT(capacity, Capacity)
BELAY_OF_LAYOUT(coshape, Coshape)
BELAY_OF_LAYOUT(cosize, Cosize)
///@}
#undef BELAY_OF_LAYOUT

// A tuple is the standard one, so one index is std::get's.
using std::get;
template <size_t kFirst, size_t kSecond, size_t... kMore, typename... Modes>
constexpr auto get(const Std::tuple<Modes...>& modes) {
  return AscendC::Te::Get<kFirst, kSecond, kMore...>(modes);
}

}  // namespace asc::te
