// Prints tensors in the format of the vendor's documentation.
#include "belay/basic_api/debug/dump.h"

#include <fstream>
#include <iterator>

#include "belay/basic_api/sync/barrier.h"
#include "belay/numeric/conversion.h"

namespace belay::detail {
namespace {

constexpr const char* kTypeNames[] = {
    "int4",        "int8",     "uint8",       "int16",       "uint16",  "int32",     "uint32",        "int64",
    "uint64",      "float16",  "bfloat16",    "float32",     "float64", "bool",      "float8_e4m3fn", "float8_e5m2",
    "float8_e8m0", "hifloat8", "float4_e2m1", "float4_e1m2", "int4x2",  "complex32", "complex64",     "unknown"};
static_assert(std::size(kTypeNames) == Index(DataType::kOther) + 1);
constexpr const char* kMemoryNames[] = {"UB",     "L1",           "L0A",    "L0B",    "L0C", "BIAS",
                                        "FIXBUF", "SPARSE_INDEX", "L0A_MX", "L0B_MX", "GM"};
static_assert(std::size(kMemoryNames) == Index(Memory::kGlobal) + 1);

template <typename T>
void PrintAs(const char* format, Address start, uint64_t index) {
  T value;
  __builtin_memcpy(&value, start.As<T>() + index, sizeof(T));
  PrintFromCore(format, {value});
}

void PrintElement(DataType type, Address start, uint64_t index) {
  switch (type) {
    case DataType::kHalf:
      return PrintAs<Half>("%f", start, index);
    case DataType::kBFloat16:
      return PrintAs<BFloat16>("%f", start, index);
    case DataType::kFloat:
      return PrintAs<float>("%f", start, index);
    case DataType::kDouble:
      return PrintAs<double>("%f", start, index);
    case DataType::kInt8:
      return PrintAs<int8_t>("%d", start, index);
    case DataType::kInt16:
      return PrintAs<int16_t>("%d", start, index);
    case DataType::kInt32:
      return PrintAs<int32_t>("%d", start, index);
    case DataType::kInt64:
      return PrintAs<int64_t>("%d", start, index);
    case DataType::kUint16:
      return PrintAs<uint16_t>("%u", start, index);
    case DataType::kUint32:
      return PrintAs<uint32_t>("%u", start, index);
    case DataType::kUint64:
      return PrintAs<uint64_t>("%u", start, index);
    default:
      if (!IsSmallFloat(type) || BitsOf(type) != 8) return PrintAs<uint8_t>("%u", start, index);
      PrintFromCore("%f", {ValueOf(start.As<uint8_t>()[index], type)});
  }
}

void RequireReadable(Address start, uint64_t bytes) {
  if (start.memory == Memory::kGlobal) {
    CheckRange("dumpSize in bytes", static_cast<int64_t>(bytes), 0, UINT32_MAX);
    return Issue(ScalarAccess{ScalarAccess::Kind::kReference, start, static_cast<uint32_t>(bytes), true});
  }
  const CoreState& core = CurrentCore();
  const auto offset = static_cast<uint64_t>(start.host - core.memories[Index(start.memory)]);
  const uint32_t capacity = ArchitectureOf(core.arch).CapacityOf(start.memory);
  if (offset > capacity || bytes > capacity - offset) {
    Fail(FindingKind::kOutOfBounds, "%lu bytes at offset %lu pass the end of %s", bytes, offset, NameOf(start.memory));
  }
}

void PrintFlat(DataType type, Address start, uint32_t count) {
  constexpr uint32_t kPerLine = 30;
  PrintFromCore("[", {});
  for (uint32_t i = 0; i < count; ++i) {
    if (i != 0) PrintFromCore(i % kPerLine == 0 ? ",\n" : ", ", {});
    PrintElement(type, start, i);
  }
  PrintFromCore("]", {});
}

/// Elements from `count` on are shown as dashes.
void PrintNested(DataType type, Address start, uint32_t count, const uint32_t* extents, uint32_t dims, uint64_t& next) {
  if (dims == 0) return next < count ? PrintElement(type, start, next++) : void(PrintFromCore("-", {}));
  PrintFromCore("[", {});
  for (uint32_t i = 0; i < extents[0]; ++i) {
    if (i != 0) PrintFromCore(dims == 1 ? "," : ",\n", {});
    PrintNested(type, start, count, extents + 1, dims - 1, next);
  }
  PrintFromCore("]", {});
}

void PrintShaped(DataType type, Address start, uint32_t count, const AscendC::ShapeInfo& shape) {
  if (const uint64_t size = GetShapeSize(shape); size != count) {
    for (uint8_t i = 0; i < shape.shapeDim; ++i) PrintFromCore(i == 0 ? "shape is [%u" : ", %u", {shape.shape[i]});
    PrintFromCore("], dumpSize is %u, %s.\n",
                  {count, size > count ? "data is not enough" : "dumpSize is greater than shapeSize"});
  }
  uint64_t next = 0;
  PrintNested(type, start, count, shape.shape, shape.shapeDim, next);
}

}  // namespace

Memory MemoryAt(const void* pointer) noexcept {
  const CoreState& core = CurrentCore();
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(core.memories[i]);
    if (core.memories[i] != nullptr && offset < ArchitectureOf(core.arch).capacities[i]) return static_cast<Memory>(i);
  }
  return Memory::kGlobal;
}

void DumpRegister(const void* lanes, DataType type, uint32_t label, uint32_t count) noexcept {
  PrintFromCore("DumpTensor: desc=%u, addr=0, data_type=%s, position=REG, dump_size=%u\n",
                {label, kTypeNames[Index(type)], count});
  PrintFlat(type, {static_cast<std::byte*>(const_cast<void*>(lanes))}, count);
  PrintFromCore("\n", {});
}

int32_t DumpToFile(const char* path, Address start, uint32_t bytes) noexcept {
  if (!RunsHere(UnitOf(OwnerOf(start.memory)))) return 0;
  AscendC::PipeBarrier<PIPE_ALL>();
  RequireReadable(start, bytes);
  std::ofstream file(path, std::ios::binary);
  return file.write(start.As<char>(), bytes).flush() ? 0 : -1;
}

void Dump(Address start, DataType type, uint32_t label, uint32_t count, const AscendC::ShapeInfo* shape) noexcept {
  const bool on_chip = start.memory != Memory::kGlobal;
  if (on_chip && !RunsHere(UnitOf(OwnerOf(start.memory)))) return;
  AscendC::PipeBarrier<PIPE_ALL>();
  RequireReadable(start, uint64_t{count} * BitsOf(type) / 8);
  const auto address = reinterpret_cast<uintptr_t>(start.host);
  PrintFromCore("DumpTensor: desc=%u, addr=0x%x, data_type=%s, position=%s, dump_size=%u\n",
                {label, on_chip ? address & UINT32_MAX : address, kTypeNames[Index(type)],
                 kMemoryNames[Index(start.memory)], count});
  shape != nullptr && shape->shapeDim != 0 ? PrintShaped(type, start, count, *shape) : PrintFlat(type, start, count);
  PrintFromCore("\n", {});
}

}  // namespace belay::detail
