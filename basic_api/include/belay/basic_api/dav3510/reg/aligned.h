// Loads and stores at aligned addresses. A stride counts elements unless its comment says otherwise.
#pragma once

#include "belay/basic_api/dav3510/reg/detail/distribution.h"

namespace AscendC::Reg {

/// Makes an address register that holds the sum of index * stride over up to four loops, outermost first.
template <typename T, typename... Inner>
AddrReg CreateAddrReg(uint16_t index0, uint32_t stride0, Inner... inner) {
  static_assert(sizeof...(Inner) <= 6 && sizeof...(Inner) % 2 == 0,
                "CreateAddrReg takes an index and a stride for each of up to four loops");
  const uint32_t step = stride0 * sizeof(T);
  AddrReg address = {0, step};
  if constexpr (sizeof...(Inner) != 0) address = CreateAddrReg<T>(inner...);
  address.offset += index0 * step;
  return address;
}

/// Orders the accesses to UB of kind `src` before it against those of kind `dst` after it.
template <MemType src, MemType dst>
void LocalMemBar() {
  constexpr uint8_t kKinds[] = {BELAY_VECTOR_STORES, BELAY_VECTOR_LOADS,    BELAY_SCALAR_STORES,
                                BELAY_SCALAR_LOADS,  BELAY_VECTOR_ACCESSES, BELAY_SCALAR_ACCESSES};
  belay_reg_barrier(kKinds[static_cast<int>(src)], kKinds[static_cast<int>(dst)]);
}

// One register.

/// Loads a register from UB, laid out as `dist` says. A load has no mask, and every run checks the address against the
/// alignment of that mode.
template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>
void LoadAlign(U& dstReg, T* srcAddr) {
  belay::detail::reg::Load<dist>(dstReg, nullptr, srcAddr);
}

template <typename T = DefaultType, PostLiteral postMode, LoadDist dist = LoadDist::DIST_NORM, typename U>
void LoadAlign(U& dstReg, T*& srcAddr, int32_t postUpdateStride) {
  LoadAlign<T, dist>(dstReg, belay::detail::reg::Step<postMode>(srcAddr, int64_t{postUpdateStride} * int{sizeof(T)}));
}

template <typename T = DefaultType, LoadDist dist = LoadDist::DIST_NORM, typename U>
void LoadAlign(U& dstReg, T* srcAddr, AddrReg offset) {
  LoadAlign<T, dist>(dstReg, belay::detail::reg::Shift(srcAddr, offset.offset));
}

/// Stores the active lanes of a register in UB, laid out as `dist` says. Every run checks the address against the
/// alignment of that mode.
template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
void StoreAlign(T* dstAddr, U& srcReg, MaskReg& mask) {
  belay::detail::reg::Store<dist>(dstAddr, srcReg, nullptr, mask);
}

template <typename T = DefaultType, PostLiteral postMode, StoreDist dist = StoreDist::DIST_NORM, typename U>
void StoreAlign(T*& dstAddr, U& srcReg, int32_t postUpdateStride, MaskReg& mask) {
  StoreAlign<T, dist>(belay::detail::reg::Step<postMode>(dstAddr, int64_t{postUpdateStride} * int{sizeof(T)}), srcReg,
                      mask);
}

template <typename T = DefaultType, StoreDist dist = StoreDist::DIST_NORM, typename U>
void StoreAlign(T* dstAddr, U& srcReg, AddrReg offset, MaskReg& mask) {
  StoreAlign<T, dist>(belay::detail::reg::Shift(dstAddr, offset.offset), srcReg, mask);
}

// Two registers, whose elements alternate in UB. A store ignores its mask.

template <typename T = DefaultType, LoadDist dist, typename U>
void LoadAlign(U& dstReg0, U& dstReg1, T* srcAddr) {
  belay::detail::reg::Load<dist>(dstReg0, &dstReg1, srcAddr);
}

template <typename T = DefaultType, PostLiteral postMode, LoadDist dist, typename U>
void LoadAlign(U& dstReg0, U& dstReg1, T*& srcAddr, int32_t postUpdateStride) {
  LoadAlign<T, dist>(dstReg0, dstReg1,
                     belay::detail::reg::Step<postMode>(srcAddr, int64_t{postUpdateStride} * int{sizeof(T)}));
}

template <typename T = DefaultType, LoadDist dist, typename U>
void LoadAlign(U& dstReg0, U& dstReg1, T* srcAddr, AddrReg offset) {
  LoadAlign<T, dist>(dstReg0, dstReg1, belay::detail::reg::Shift(srcAddr, offset.offset));
}

template <typename T = DefaultType, StoreDist dist, typename U>
void StoreAlign(T* dstAddr, U& srcReg0, U& srcReg1, MaskReg& mask) {
  belay::detail::reg::Store<dist>(dstAddr, srcReg0, &srcReg1, mask);
}

template <typename T = DefaultType, StoreDist dist, typename U>
void StoreAlign(T* dstAddr, U& srcReg0, U& srcReg1, AddrReg offset, MaskReg& mask) {
  StoreAlign<T, dist>(belay::detail::reg::Shift(dstAddr, offset.offset), srcReg0, srcReg1, mask);
}

// Eight blocks at a stride. Both strides count 32-byte blocks.

/// Loads all of a block that has an active lane, and zeros for the others.
template <typename T = DefaultType, DataCopyMode dataMode, typename U>
void LoadAlign(U& dstReg, T* srcAddr, uint32_t dataBlockStride, MaskReg& mask) {
  static_assert(U::REG_NUM == 1, "LoadAlign of blocks does not take RegTraitNumTwo");
  belay_reg_load_blocks(sizeof(T), &dstReg, srcAddr, dataBlockStride, &mask);
}

template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>
void LoadAlign(U& dstReg, T*& srcAddr, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask) {
  LoadAlign<T, dataMode>(dstReg, belay::detail::reg::Step<postMode>(srcAddr, belay_reg_block_bytes(repeatStride)),
                         dataBlockStride, mask);
}

template <typename T = DefaultType, DataCopyMode dataMode, typename U>
void StoreAlign(T* dstAddr, U& srcReg, uint32_t dataBlockStride, MaskReg& mask) {
  static_assert(U::REG_NUM == 1, "StoreAlign of blocks does not take RegTraitNumTwo");
  belay_reg_store_blocks(sizeof(T), dstAddr, &srcReg, dataBlockStride, &mask);
}

template <typename T = DefaultType, DataCopyMode dataMode, PostLiteral postMode, typename U>
void StoreAlign(T*& dstAddr, U& srcReg, uint32_t dataBlockStride, uint32_t repeatStride, MaskReg& mask) {
  StoreAlign<T, dataMode>(belay::detail::reg::Step<postMode>(dstAddr, belay_reg_block_bytes(repeatStride)), srcReg,
                          dataBlockStride, mask);
}

// A mask. Its stride counts bytes.

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T* srcAddr) {
  belay_reg_load(belay::detail::reg::LayoutOf(dist), 1, &mask, nullptr, srcAddr);
}

template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T*& srcAddr, int32_t offset) {
  LoadAlign<T, dist>(mask, belay::detail::reg::Step<postMode>(srcAddr, offset));
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void LoadAlign(MaskReg& mask, T* srcAddr, AddrReg offset) {
  LoadAlign<T, dist>(mask, belay::detail::reg::Shift(srcAddr, offset.offset));
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T* dstAddr, MaskReg& mask) {
  static_assert(dist != MaskDist::DIST_DS, "StoreAlign of a mask takes DIST_NORM or DIST_PACK");
  belay_reg_store(belay::detail::reg::LayoutOf(dist), 1, dstAddr, &mask, nullptr, nullptr);
}

template <typename T, PostLiteral postMode, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T*& dstAddr, MaskReg& mask, int32_t offset) {
  StoreAlign<T, dist>(belay::detail::reg::Step<postMode>(dstAddr, offset), mask);
}

template <typename T, MaskDist dist = MaskDist::DIST_NORM>
void StoreAlign(T* dstAddr, MaskReg& mask, AddrReg offset) {
  StoreAlign<T, dist>(belay::detail::reg::Shift(dstAddr, offset.offset), mask);
}

}  // namespace AscendC::Reg
