// Loads and stores that need only the alignment of their elements, in streams or at indices.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/distribution.h"

namespace belay::detail::reg {

template <typename Register>
void LoadUnaligned(belay_reg_stream* stream, Register& dst, const void* src, uint32_t step) {
  (kIsPair<Register> ? LoadPairUnaligned : belay_reg_load_unaligned)(stream, sizeof(Element<Register>), &dst, src,
                                                                     step);
}

template <typename Register>
void StoreUnaligned(belay_reg_stream* stream, void* dst, const Register& src, uint64_t bytes) {
  (kIsPair<Register> ? StorePairUnaligned : belay_reg_store_unaligned)(stream, sizeof(Element<Register>), dst, &src,
                                                                       bytes);
}

/// Elements of up to 16 bits take 16-bit indices, and wider ones 32-bit indices, or 64-bit ones if they are that wide.
template <typename T, typename Data, typename Indices>
constexpr IndexedPairs CheckIndexed() {
  constexpr size_t kIndexWidth = sizeof(Element<Indices>);
  static_assert(std::is_integral_v<Element<Indices>> &&
                    (kIndexWidth == (sizeof(T) <= 2 ? 2 : 4) || (kIndexWidth == 8 && sizeof(T) == 8)) &&
                    (!kIsPair<Data> || (sizeof(T) == 8 && sizeof(Indices) / kIndexWidth == 64)),
                "a gather or a scatter does not take these indices for these elements on dav-3510");
  return {kIsPair<Data>, kIsPair<Indices>, kIndexWidth};
}

}  // namespace belay::detail::reg

namespace AscendC::Reg {

/// Starts a stream of loads.
template <typename T>
void LoadUnAlignPre(UnalignRegForLoad& ureg, T* srcAddr) {
  belay_reg_begin_loads(&ureg, srcAddr);
}

template <typename T>
void LoadUnAlignPre(UnalignRegForLoad& ureg, T* srcAddr, AddrReg& areg) {
  belay_reg_begin_loads(&ureg, belay::detail::reg::Shift(srcAddr, areg.offset));
}

/// Loads the next register of a stream that LoadUnAlignPre has started. The checker warns of an address for which
/// `ureg` was not prepared.
template <typename T = DefaultType, typename U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T* srcAddr) {
  belay::detail::reg::LoadUnaligned(&ureg, dstReg, srcAddr, sizeof(U));
}

template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, uint32_t postUpdateStride) {
  static_assert(postMode == PostLiteral::POST_MODE_UPDATE, "LoadUnAlign takes only POST_MODE_UPDATE");
  belay::detail::reg::LoadUnaligned(&ureg, dstReg, srcAddr, postUpdateStride * sizeof(T));
  srcAddr += postUpdateStride;
}

/// Adds `inc` elements to areg afterwards.
template <typename T = DefaultType, typename U>
void LoadUnAlign(U& dstReg, UnalignRegForLoad& ureg, T*& srcAddr, AddrReg& areg, uint32_t inc) {
  static_assert(U::REG_NUM == 1, "LoadUnAlign with an AddrReg does not take RegTraitNumTwo");
  belay_reg_load_at_address(&ureg, sizeof(T), &dstReg, srcAddr, &areg, inc);
}

/// Loads a whole register from an address that needs only the alignment of its elements.
template <typename T = DefaultType, typename U>
void Load(U& dstReg, T* srcAddr) {
  belay::detail::reg::LoadUnaligned(nullptr, dstReg, srcAddr, 0);
}

/// Stores the first `postUpdateStride` elements. StoreUnAlignPost must end the stream.
template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void StoreUnAlign(T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, uint32_t postUpdateStride) {
  belay::detail::reg::StoreUnaligned(&ureg, dstAddr, srcReg, uint64_t{postUpdateStride} * sizeof(T));
  if (postMode == PostLiteral::POST_MODE_UPDATE) dstAddr += postUpdateStride;
}

/// Stores as many elements as the innermost stride of areg, and moves areg past them.
template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void StoreUnAlign(T*& dstAddr, U& srcReg, UnalignRegForStore& ureg, AddrReg& areg) {
  static_assert(U::REG_NUM == 1 && postMode == PostLiteral::POST_MODE_UPDATE,
                "StoreUnAlign with an AddrReg takes one register, and POST_MODE_UPDATE");
  belay_reg_store_at_address(&ureg, sizeof(T), dstAddr, &srcReg, &areg);
}

/// Stores what Squeeze has just kept, AR bytes past dstAddr.
template <typename T = DefaultType, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE, typename U>
void StoreUnAlign(T* dstAddr, U& srcReg, UnalignRegForStore& ureg) {
  belay_reg_store_squeezed(&ureg, sizeof(T), dstAddr, &srcReg, postMode == PostLiteral::POST_MODE_UPDATE);
}

/// Stores one bit for each lane of T, and moves dstAddr past them.
template <typename T>
void StoreUnAlign(T*& dstAddr, MaskReg& mask, UnalignRegForStore& ureg) {
  static_assert(sizeof(T) <= 4, "StoreUnAlign of a mask does not take 64-bit lanes");
  belay_reg_store_lane_bits(&ureg, sizeof(T), dstAddr, &mask);
  dstAddr = belay::detail::reg::Shift(dstAddr, sizeof(mask) / sizeof(T));
}

/// Ends a stream of StoreUnAlign. The checker reports a stream without it, since the device would lose the last partial
/// block.
template <typename T, PostLiteral postMode = PostLiteral::POST_MODE_UPDATE>
void StoreUnAlignPost(T*& dstAddr, UnalignRegForStore& ureg, int32_t postUpdateStride) {
  belay_reg_end_stores(&ureg, belay::detail::reg::Step<postMode>(dstAddr, int64_t{postUpdateStride} * int{sizeof(T)}));
}

template <typename T>
void StoreUnAlignPost(T*& dstAddr, UnalignRegForStore& ureg, AddrReg& areg) {
  belay_reg_end_stores(&ureg, belay::detail::reg::Shift(dstAddr, areg.offset));
}

template <typename T>
void StoreUnAlignPost(T* dstAddr, UnalignRegForStore& ureg) {
  belay_reg_end_stores(&ureg, belay::detail::reg::Shift(dstAddr, belay_reg_squeezed_bytes()));
}

/// Stores the first `count` elements at an address that needs only their own alignment.
template <typename T = DefaultType, typename U>
void Store(T* dstAddr, U& srcReg, uint32_t count = sizeof(U) / sizeof(T)) {
  belay::detail::reg::StoreUnaligned(nullptr, dstAddr, srcReg, uint64_t{count} * sizeof(T));
}

/// Loads each active lane from its own index in UB. Indices count elements. Bytes arrive in 16-bit lanes, without their
/// sign.
template <typename T0 = DefaultType, typename T1, typename T2 = DefaultType, typename T3, typename T4>
void Gather(T3& dstReg, T1* baseAddr, T4& index, MaskReg& mask) {
  constexpr belay::detail::IndexedPairs kPairs = belay::detail::reg::CheckIndexed<T1, T3, T4>();
  if constexpr (kPairs.data || kPairs.indices)
    return belay::detail::GatherPair(kPairs, &dstReg, baseAddr, &index, mask);
  belay_reg_gather(sizeof(T1), kPairs.index_width, &dstReg, baseAddr, &index, &mask);
}

/// Stores each active lane at its own index in UB. Bytes come from the even lanes of srcReg.
template <typename T = DefaultType, typename U = DefaultType, typename S, typename V>
void Scatter(T* baseAddr, S& srcReg, V& index, MaskReg& mask) {
  constexpr belay::detail::IndexedPairs kPairs = belay::detail::reg::CheckIndexed<T, S, V>();
  if constexpr (kPairs.data || kPairs.indices)
    return belay::detail::ScatterPair(kPairs, baseAddr, &srcReg, &index, mask);
  belay_reg_scatter(sizeof(T), kPairs.index_width, baseAddr, &srcReg, &index, &mask);
}

/// Gathers blocks. The first eight lanes of `index` are offsets in bytes, and the mask is that of `index`.
template <typename T = DefaultType, typename U, typename S>
void GatherB(U& dstReg, T* baseAddr, S& index, MaskReg& mask) {
  static_assert(U::REG_NUM == 1 && sizeof(typename S::ActualT) == 4, "GatherB takes one register, and 32-bit offsets");
  belay_reg_gather_blocks(&dstReg, baseAddr, &index, &mask);
}

}  // namespace AscendC::Reg
