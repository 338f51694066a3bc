#pragma once

#include "belay/basic_api/pipe/detail/pipe_state.h"
#include "belay/basic_api/tensor/local_tensor.h"

namespace belay::detail {

/// `bytes` from `offset` in a TBuf's buffer. Reaching past its end is remarked on.
BELAY_API AscendC::TBuffAddr PartOfBuffer(AscendC::TBuffAddr whole, uint32_t offset, uint64_t bytes) noexcept;

}  // namespace belay::detail

namespace AscendC {

/// One buffer for temporary values. It orders nothing.
template <TPosition pos = TPosition::LCM>
class TBuf {
 public:
  static constexpr bool isTQue = false;

  /// Gives the whole buffer as a tensor. Before InitBuffer the tensor has no memory, and an instruction refuses it.
  template <typename T>
  LocalTensor<T> Get() const {
    return belay::detail::TensorAt<T>(state_);
  }

  /// The first `len` elements.
  template <typename T>
  LocalTensor<T> Get(uint32_t len) const {
    return GetWithOffset<T>(len, 0);
  }

  /// Gives `size` elements, from `bufOffset` bytes in.
  template <typename T>
  LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset) const {
    using namespace belay::detail;
    return TensorAt<T>(PartOfBuffer(state_, bufOffset, BytesOf<PrimT<T>>(size)));
  }

  /// These give the whole buffer, and order nothing. They let generic code take a TBuf in place of a queue.
  ///@{
  template <typename T>
  LocalTensor<T> AllocTensor() const {
    return Get<T>();
  }

  template <typename T>
  LocalTensor<T> DeQue() const {
    return Get<T>();
  }
  ///@}

  /// Gives the position, the offset and the length of the buffer, which is the only one that a handle can name here.
  TBuffAddr GetBufferAddr(TBufHandle /*buf*/) const { return state_; }

  /// These do nothing. They let generic code take a TBuf in place of a queue.
  ///@{
  template <typename T>
  void EnQue(const LocalTensor<T>& /*tensor*/) const {}
  template <typename T>
  void FreeTensor(LocalTensor<T>& /*tensor*/) const {}
  ///@}

  /// Gives this object the buffer of that handle, and `num` must be 1. It is for pools that are made with
  /// EXTERN_IMPL_BUFPOOL.
  void InitStartBufHandle(TBufHandle startBufhandle, uint8_t num, uint32_t /*len*/) {
    belay::detail::CheckRange("num", num, 1, 1);
    state_ = belay::detail::RecordOf(startBufhandle).AddressAt(pos);
  }

  /// Places that buffer at the byte offset `curPoolAddr`. `len` is in bytes, and rounds up to 32.
  template <typename Pool>
  void InitBufHandle(Pool* /*bufPool*/, uint32_t /*index*/, TBufHandle bufhandle, uint32_t curPoolAddr, uint32_t len) {
    belay::detail::BufferRecord& record = belay::detail::RecordOf(bufhandle);
    record = {curPoolAddr, belay::detail::RoundUpTo<uint32_t>(len, ONE_BLK_SIZE)};
    state_ = record.AddressAt(pos);
  }

 private:
  friend belay::detail::PipeAccess;

  TBuffAddr state_;
};

}  // namespace AscendC
