// Prints values from a kernel. ASCENDC_DUMP=0 turns all of it off.
#pragma once

#include "belay/basic_api/system/core_index.h"
#include "belay/basic_api/tensor/global_tensor.h"
#include "belay/basic_api/tensor/local_tensor.h"
#include "belay/isa/target.h"
#include "belay/language/print.h"

namespace belay::detail {

/// Waits for every pipe, and prints `count` elements. `shape` may be null.
BELAY_API void Dump(Address start, DataType type, uint32_t label, uint32_t count,
                    const AscendC::ShapeInfo* shape) noexcept;

BELAY_API void DumpRegister(const void* lanes, DataType type, uint32_t label, uint32_t count) noexcept;

/// The memory of this core that holds `pointer`, or else global memory.
BELAY_API Memory MemoryAt(const void* pointer) noexcept;

template <typename T>
static void DumpElements(Address start, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape = nullptr) {
  static_assert(kDataTypeOf<T> != DataType::kOther && kDataTypeOf<T> != DataType::kInt4,
                "a dump does not take this element type on " BELAY_ARCH_NAME);
  if (BELAY_KERNELS_PRINT) Dump(start, kDataTypeOf<T>, label, count, shape);
}

}  // namespace belay::detail

namespace AscendC {

using ::printf;

/// Prints as printf does. Each argument is read as its own type, so `%d` takes an int64_t and `%f` a half.
template <typename... Args>
static void PRINTF(const char* format, Args... args) {
  printf(format, args...);
}

/// Prints the first `dumpSize` elements of a LocalTensor or a GlobalTensor, under the label `desc`.
template <typename T, template <typename> class Tensor>
static void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize) {
  belay::detail::DumpElements<PrimT<T>>(belay::detail::AddressOf(tensor), desc, dumpSize);
}

/// Prints them in rows.
template <typename T, template <typename> class Tensor>
static void DumpTensor(const Tensor<T>& tensor, uint32_t desc, uint32_t dumpSize, const ShapeInfo& shapeInfo) {
  belay::detail::DumpElements<PrimT<T>>(belay::detail::AddressOf(tensor), desc, dumpSize, &shapeInfo);
}

/// Prints `dumpSize` elements from element `countOff` on.
template <typename T, template <typename> class Tensor>
static void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize) {
  DumpTensor(tensor[countOff], index, dumpSize);
}

/// Prints `descId` and the value of GetSystemCycle, which says nothing about time on the device.
[[maybe_unused]] static inline void PrintTimeStamp(uint32_t descId) {
  printf("descId is %u, timeStamp is %ld\n", descId, GetSystemCycle());
}

/// These mark parts of a kernel for the vendor's profiler. They change no result, and leave no mark in Belay's trace.
///@{
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
template <pipe_t pipe, uint16_t index = 0>
void MarkStamp(uint16_t /*stamp*/ = index) {}
///@}

template <typename Params>
void CheckLocalMemoryIA(const Params& /*checkParams*/) {
  static_assert(belay::detail::kRefused<Params>, "Belay does not support CheckLocalMemoryIA; use `belay check`");
}

}  // namespace AscendC

/// Prints `dump_size` elements of any memory.
template <typename T>
static void asc_dump(T* input, uint32_t desc, uint32_t dump_size) {
  using namespace belay::detail;
  DumpElements<T>(AddressOfPointer(MemoryAt(input), input), desc, dump_size);
}

#define BELAY_DUMP_CALL(name, memory)                                          \
  template <typename T>                                                        \
  static void name(T* input, uint32_t desc, uint32_t dump_size) {              \
    using namespace belay::detail;                                             \
    DumpElements<T>(AddressOfPointer(Memory::memory, input), desc, dump_size); \
  }
/// These print `dump_size` elements under the label `desc`: from global memory, UB, L1 and L0C, in this order.
///@{
BELAY_DUMP_CALL(asc_dump_gm, kGlobal)
BELAY_DUMP_CALL(asc_dump_ubuf, kUb)
BELAY_DUMP_CALL(asc_dump_l1buf, kL1)
BELAY_DUMP_CALL(asc_dump_cbuf, kL0C)
///@}
#undef BELAY_DUMP_CALL

/// Is AscendC::PrintTimeStamp.
[[maybe_unused]] static inline void asc_time_stamp(uint32_t desc_id) { AscendC::PrintTimeStamp(desc_id); }
/// These mark parts of a kernel for the vendor's profiler. They change no result, and leave no mark in Belay's trace.
///@{
inline void asc_prof_start() { AscendC::MetricsProfStart(); }
inline void asc_prof_stop() { AscendC::MetricsProfStop(); }
template <pipe_t pipe = PIPE_S, uint16_t idx = 0>
void asc_mark_stamp(uint16_t stamp = idx) {
  AscendC::MarkStamp<pipe>(stamp);
}
///@}

#ifdef ASCENDC_TRACE_ON
#error "Belay does not support ASCENDC_TRACE_ON; `belay profile` traces every line"
#endif
/// These do nothing, since they need ASCENDC_TRACE_ON, which Belay refuses.
///@{
#define TRACE_START(...)
#define TRACE_STOP(...)
///@}
