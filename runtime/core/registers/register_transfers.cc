// The loads and stores of a vector function. One that lies in UB, is aligned and is not observed needs no descriptor.
#include <cstring>

#include "runtime/core/access_runs.h"
#include "runtime/core/registers/vector_function.h"
#include "runtime/execute/lookahead.h"
#include "runtime/execute/register_kernels.h"
#include "runtime/execute/register_masks.h"
#include "runtime/isa/register_access.h"

using namespace belay::detail;

namespace {

/// The lanes of a descriptor for the set bits of `bytes`.
Lanes LanesOfBytes(const belay_mask& bytes) {
  const LaneMask low = JoinMask(bytes.words[1], bytes.words[0]), high = JoinMask(bytes.words[3], bytes.words[2]);
  return high != 0 ? Lanes{low, high, 2, kMaxLanes} : Lanes::Masked(low, 1, kMaxLanes);
}

/// One load or store. Each of its requests returns where the bytes are, or null if a fault makes it skip them.
class Transfer {
 public:
  /// `data_register` is the register that is loaded or stored, and `mask` is given if it chooses the lanes.
  [[gnu::always_inline]] explicit Transfer(const void* data_register, const belay_mask* mask = nullptr)
      : core_(CoreInVectorFunction()), unit_(core_.vector_unit()), data_register_(data_register) {
    ++unit_.work.transfers;
    unit_.lookahead->Advance();
    CheckMaskIsSet(unit_, mask);
  }

  const RegisterKernels& kernels() const { return *unit_.kernels; }
  bool is_observed() const { return unit_.unobserved_end == 0; }
  bool is_store_watched() const { return FollowsUndefinedData(unit_); }
  bool IsLoadWatched(const std::byte* from, size_t bytes) const {
    return unit_.watcher != nullptr && (is_store_watched() || !unit_.watcher->IsDefined(core_, {from, bytes}));
  }

  /// Whether any aligned access within these bytes may go ahead unannounced.
  bool Covers(const std::byte* start, uint64_t bytes, uint32_t alignment) const {
    const uint64_t offset = start - core_.memories[Index(Memory::kUb)];
    return offset < unit_.unobserved_end && offset + bytes <= unit_.unobserved_end && (offset & (alignment - 1)) == 0;
  }

  /// Loads have no mask, so they read far past the data that kernels need. Only the first `needed` bytes are observed.
  [[gnu::always_inline]] const std::byte* Read(const void* pointer, uint32_t bytes, uint32_t alignment,
                                               uint32_t needed) {
    std::byte* start = InUb(pointer);
    if (Covers(start, bytes, alignment)) [[likely]]
      return start;
    return Announce(BELAY_VECTOR_LOADS, start, Lanes::Counted(needed, kMaxLanes), alignment, bytes, false);
  }

  [[gnu::always_inline]] std::byte* Write(const void* pointer, uint32_t bytes, uint32_t alignment,
                                          bool is_left_open = false) {
    std::byte* start = InUb(pointer);
    if (Covers(start, bytes, alignment)) [[likely]]
      return Dirty(start, bytes);
    return Announce(BELAY_VECTOR_STORES, start, Lanes::Counted(bytes, kMaxLanes), alignment, 0, is_left_open);
  }

  /// Writes those of the bytes of `data` whose bits are set.
  void WriteSome(const void* pointer, const void* data, const belay_mask& bytes) {
    std::byte* start = InUb(pointer);
    if (Covers(start, BELAY_REG_BYTES, kBlockBytes))
      return kernels().blend_bytes(Dirty(start, BELAY_REG_BYTES), data, start, bytes);
    if (Announce(BELAY_VECTOR_STORES, start, LanesOfBytes(bytes), kBlockBytes, 0, false) == nullptr) return;
    ForEachActiveLane(bytes, 1, [&](uint32_t i) { start[i] = static_cast<const std::byte*>(data)[i]; });
  }

  std::byte* Dirty(std::byte* start, uint64_t bytes) {
    uint32_t& end = core_.dirty_ends[Index(Memory::kUb)];
    end = std::max<uint64_t>(end, start - core_.memories[Index(Memory::kUb)] + bytes);
    return start;
  }

  static std::byte* InUb(const void* pointer) { return AddressOfPointer(Memory::kUb, pointer).host; }

 private:
  [[gnu::noinline]] std::byte* Announce(uint8_t kind, std::byte* start, const Lanes& bytes, uint32_t alignment,
                                        uint32_t fetched, bool is_left_open) const {
    bool is_admitted = false;
    IssueElement(core_,
                 RegisterAccess{kind, Operand::Dense({start, 0, Memory::kUb}, 8, kMaxLanes), bytes, alignment, fetched,
                                data_register_, unit_.operations, is_left_open, &is_admitted},
                 __builtin_frame_address(0));
    return is_admitted ? start : nullptr;
  }

  Core& core_;
  VectorUnit& unit_;
  const void* data_register_;
};

/// The bytes of UB that a layout covers.
constexpr uint32_t ExtentOf(belay_reg_layout layout, uint32_t width) {
  switch (layout) {
    case BELAY_REG_WHOLE:
      return BELAY_REG_BYTES;
    case BELAY_REG_ONE_ELEMENT:
      return width;
    case BELAY_REG_HALVES:
    case BELAY_REG_UPSAMPLED:
      return BELAY_REG_BYTES / 2;
    case BELAY_REG_QUARTERS:
    case BELAY_MASK_DOWNSAMPLED:
      return BELAY_REG_BYTES / 4;
    case BELAY_REG_INTERLEAVED:
    case BELAY_REG_DOWNSAMPLED:
      return 2 * BELAY_REG_BYTES;
    case BELAY_REG_ELEMENT_PER_BLOCK:
      return kBlocksPerRepeat * width;
    case BELAY_MASK_HALVES:
      return kBlockBytes / 2;
    default:
      return kBlockBytes;
  }
}

void Distribute(const RegisterKernels& kernels, belay_reg_layout layout, uint32_t width, void* dst, void* second,
                const std::byte* from) {
  const DataType type = WordOf(width);
  const auto* masks = reinterpret_cast<const belay_mask*>(from);
  switch (layout) {
    case BELAY_REG_WHOLE:  // It moves bytes, since an unaligned load may start at any address.
      return kernels.Run(BELAY_REG_MOVE, DataType::kUint8, dst, nullptr, from);
    case BELAY_REG_ONE_ELEMENT: {
      const belay_reg_form form = {BELAY_REG_MOVE, static_cast<uint8_t>(type), BELAY_REG_SCALAR};
      return kernels.Find(form)(form, dst, nullptr, from, nullptr);
    }
    case BELAY_REG_HALVES:
      return kernels.Run(kPlaceHalves, WordOf(width / 2), dst, from);
    case BELAY_REG_QUARTERS:
      return kernels.Run(kPlaceQuarters, DataType::kUint8, dst, from);
    case BELAY_REG_INTERLEAVED:
      kernels.Run(BELAY_REG_DEINTERLEAVE, type, second, from, from + BELAY_REG_BYTES, 1);
      [[fallthrough]];
    case BELAY_REG_DOWNSAMPLED:
      return kernels.Run(BELAY_REG_DEINTERLEAVE, type, dst, from, from + BELAY_REG_BYTES, 0);
    case BELAY_REG_UPSAMPLED:
      return kernels.Run(BELAY_REG_INTERLEAVE, type, dst, from, from);
    case BELAY_REG_ONE_BLOCK:
      return kernels.Run(kRepeatBlock, type, dst, from);
    case BELAY_REG_ELEMENT_PER_BLOCK:
      return kernels.Run(kElementsToBlocks, type, dst, from);
    case BELAY_MASK_WHOLE:
      return kernels.Run(BELAY_MASK_MOVE, DataType::kUint8, dst, from);
    case BELAY_MASK_HALVES:
      return kernels.Run(BELAY_MASK_EXPAND, DataType::kUint16, dst, from);
    case BELAY_MASK_DOWNSAMPLED:
      return kernels.Run(BELAY_MASK_DEINTERLEAVE, DataType::kUint8, dst, masks, masks + 1);
  }
}

/// The bits of the bytes of one block.
uint32_t BytesOfBlock(const belay_mask& bytes, uint32_t block) {
  return bytes.words[block / 2] >> block % 2 * kBlockBytes;
}

/// Calls `visit(Element{}, Index{})`.
template <typename Visit>
void VisitWidths(uint32_t width, uint32_t index_width, Visit visit) {
  const auto with_index = [&](auto index) {
    if (width == 1) return visit(uint8_t{}, index);
    if (width == 2) return visit(uint16_t{}, index);
    return width == 4 ? visit(uint32_t{}, index) : visit(uint64_t{}, index);
  };
  index_width == 2 ? with_index(uint16_t{}) : index_width == 4 ? with_index(uint32_t{}) : with_index(uint64_t{});
}

/// Calls `move(lane, element)` for each active lane, with the element of UB that its index names.
template <typename Element, typename Index, bool kStores, typename Move>
void ForEachIndexed(Transfer& transfer, const void* base, const Index* indices, const belay_mask& mask, Move move) {
  constexpr uint32_t kLaneWidth = std::max(sizeof(Element), sizeof(Index)), kLanes = BELAY_REG_BYTES / kLaneWidth;
  std::byte* start = Transfer::InUb(base);
  if (transfer.is_observed() && reinterpret_cast<uintptr_t>(start) % kBlockBytes != 0) {
    Remark(Severity::kWarning, FindingKind::kMisaligned,
           "the base address is not a multiple of 32 bytes; add the remainder to the indices");
  }
  const auto offset_of = [](Index index) { return std::min<uint64_t>(index, INT32_MAX / 8) * sizeof(Element); };
  const bool is_full = HasEveryLane(mask, kLaneWidth);
  Index highest = 0;
  if (is_full) {
    for (uint32_t lane = 0; lane < kLanes; ++lane) highest = std::max(highest, indices[lane]);
  } else {
    ForEachActiveLane(mask, kLaneWidth, [&](uint32_t lane) { highest = std::max(highest, indices[lane]); });
  }
  if (const uint64_t extent = offset_of(highest) + sizeof(Element); transfer.Covers(start, extent, sizeof(Element))) {
    auto* elements = reinterpret_cast<Element*>(kStores ? transfer.Dirty(start, extent) : start);
    if (!is_full)
      return ForEachActiveLane(mask, kLaneWidth, [&](uint32_t lane) { move(lane, elements[indices[lane]]); });
    for (uint32_t lane = 0; lane < kLanes; ++lane) move(lane, elements[indices[lane]]);
    return;
  }
  ForEachActiveLane(mask, kLaneWidth, [&](uint32_t lane) {
    std::byte* at = start + offset_of(indices[lane]);
    const bool is_admitted = kStores ? transfer.Write(at, sizeof(Element), sizeof(Element)) != nullptr
                                     : transfer.Read(at, sizeof(Element), sizeof(Element), sizeof(Element)) != nullptr;
    if (is_admitted) move(lane, *reinterpret_cast<Element*>(at));
  });
}

void StoreUnaligned(belay_reg_stream* stream, uint32_t alignment, void* dst, const void* data,
                    const void* data_register, uint32_t bytes) {
  std::byte* to = Transfer(data_register).Write(dst, bytes, alignment, stream != nullptr);
  if (to != nullptr) std::memcpy(to, data, bytes);
  if (stream != nullptr) stream->next = reinterpret_cast<uintptr_t>(Transfer::InUb(dst)) + bytes;
}

/// Shows the watcher a load into one register. `arrange(dst, from)` does it.
template <typename Arrange>
[[gnu::noinline]] void WatchLoad(void* dst, std::span<const std::byte> from, Arrange arrange) {
  Core& core = Core::Current();
  const auto step = [&](void* to, const void* bytes, const void* /*second*/) {
    arrange(to, static_cast<const std::byte*>(bytes));
  };
  // Stores that have been collected may define these bytes.
  core.FlushAccessRuns();
  core.BeginInstruction(__builtin_frame_address(0));
  core.vector_unit().watcher->OnLoad(core, dst, from, std::cref(step));
}

[[gnu::noinline]] void WatchLoadOfLayout(const RegisterKernels& kernels, belay_reg_layout layout, uint32_t width,
                                         void* dst, void* second, const std::byte* from) {
  if (layout == BELAY_MASK_WHOLE || layout == BELAY_MASK_HALVES || layout == BELAY_MASK_DOWNSAMPLED) return;
  const std::span bytes(from, ExtentOf(layout, width));
  Register unused;
  WatchLoad(dst, bytes,
            [&](void* to, const std::byte* data) { Distribute(kernels, layout, width, to, &unused, data); });
  if (layout != BELAY_REG_INTERLEAVED) return;
  WatchLoad(second, bytes,
            [&](void* to, const std::byte* data) { Distribute(kernels, layout, width, &unused, to, data); });
}

/// For the layouts that obey a mask.
void ArrangeForStore(const RegisterKernels& kernels, belay_reg_layout layout, uint32_t width, void* to,
                     const void* src) {
  if (layout == BELAY_REG_WHOLE) return kernels.Run(BELAY_REG_MOVE, DataType::kUint64, to, nullptr, src);
  if (layout == BELAY_REG_HALVES) return kernels.Run(kTakeHalves, WordOf(width / 2), to, src);
  kernels.Run(kTakeQuarters, DataType::kUint8, to, src);
}

[[gnu::noinline]] void WatchStore(belay_reg_layout layout, uint32_t width, void* dst, const void* src,
                                  const belay_mask& mask) {
  Core& core = Core::Current();
  const auto step = [&](void* to, const void* from, const void* /*second*/) {
    ArrangeForStore(*core.vector_unit().kernels, layout, width, to, from);
  };
  const belay_mask bytes = BytesOfLanes(mask, width);
  const belay_mask written =
      layout == BELAY_REG_WHOLE ? bytes : CompactBits(bytes, BELAY_REG_BYTES / ExtentOf(layout, width));
  core.FlushAccessRuns();
  core.vector_unit().watcher->OnStore(core, Transfer::InUb(dst), written, src, std::cref(step));
}

[[gnu::noinline]] void LoadLayout(Transfer transfer, belay_reg_layout layout, uint32_t width, void* dst, void* second,
                                  const void* src) {
  const uint32_t extent = ExtentOf(layout, width), alignment = std::min(extent, kBlockBytes);
  const std::byte* from = transfer.Read(src, extent, alignment, alignment);
  if (from == nullptr) return;
  if (transfer.IsLoadWatched(from, extent)) WatchLoadOfLayout(transfer.kernels(), layout, width, dst, second, from);
  Distribute(transfer.kernels(), layout, width, dst, second, from);
}

[[gnu::noinline]] void StoreLayout(Transfer transfer, belay_reg_layout layout, uint32_t width, void* dst,
                                   const void* src, const void* second, const belay_mask* mask) {
  const RegisterKernels& kernels = transfer.kernels();
  const uint32_t extent = ExtentOf(layout, width);
  const bool obeys_mask = layout == BELAY_REG_WHOLE || layout == BELAY_REG_HALVES || layout == BELAY_REG_QUARTERS;
  const auto arrange = [&](void* to) {
    if (obeys_mask) return ArrangeForStore(kernels, layout, width, to, src);
    if (layout == BELAY_REG_INTERLEAVED) {
      kernels.Run(BELAY_REG_INTERLEAVE, WordOf(width), to, src, second, 0);
      return kernels.Run(BELAY_REG_INTERLEAVE, WordOf(width), static_cast<std::byte*>(to) + BELAY_REG_BYTES, src,
                         second, 1);
    }
    if (layout != BELAY_MASK_HALVES) return void(std::memcpy(to, src, extent));
    const belay_mask packed = EveryOtherLane(*static_cast<const belay_mask*>(src));
    std::memcpy(to, &packed, extent);
  };
  if (obeys_mask) CheckMaskIsSet(Core::Current().vector_unit(), mask);
  if (!obeys_mask || HasEveryLane(*mask, width)) {
    if (std::byte* to = transfer.Write(dst, extent, std::min(extent, kBlockBytes))) arrange(to);
  } else if (layout == BELAY_REG_WHOLE) {
    transfer.WriteSome(dst, src, BytesOfLanes(*mask, width));
  } else {
    Register packed = {};
    arrange(&packed);
    transfer.WriteSome(dst, &packed, CompactBits(BytesOfLanes(*mask, width), BELAY_REG_BYTES / extent));
  }
  if (obeys_mask && transfer.is_store_watched()) WatchStore(layout, width, dst, src, *mask);
}

}  // namespace

// Most loads and stores move a whole register, so that comes first and takes no further call.
void belay_reg_load(belay_reg_layout layout, uint32_t width, void* dst, void* second, const void* src) {
  Transfer transfer(dst);
  if (layout != BELAY_REG_WHOLE) return LoadLayout(transfer, layout, width, dst, second, src);
  const std::byte* from = transfer.Read(src, BELAY_REG_BYTES, kBlockBytes, kBlockBytes);
  if (from == nullptr) return;
  if (transfer.IsLoadWatched(from, BELAY_REG_BYTES)) [[unlikely]]
    WatchLoadOfLayout(transfer.kernels(), layout, width, dst, second, from);
  transfer.kernels().Run(BELAY_REG_MOVE, DataType::kUint64, dst, nullptr, from);
}

void belay_reg_store(belay_reg_layout layout, uint32_t width, void* dst, const void* src, const void* second,
                     const belay_mask* mask) {
  Transfer transfer(src);
  if (layout != BELAY_REG_WHOLE || !HasEveryLane(*mask, width))
    return StoreLayout(transfer, layout, width, dst, src, second, mask);
  if (std::byte* to = transfer.Write(dst, BELAY_REG_BYTES, kBlockBytes))
    transfer.kernels().Run(BELAY_REG_MOVE, DataType::kUint64, to, nullptr, src);
  if (transfer.is_store_watched()) [[unlikely]]
    WatchStore(layout, width, dst, src, *mask);
}

void belay_reg_load_blocks(uint32_t width, void* dst, const void* src, uint32_t stride, const belay_mask* mask) {
  Transfer transfer(dst, mask);
  const belay_mask bytes = BytesOfLanes(*mask, width);
  for (uint32_t block = 0; block < kBlocksPerRepeat; ++block) {
    const std::byte* from = Transfer::InUb(src) + uint64_t{static_cast<uint16_t>(stride)} * block * kBlockBytes;
    from = BytesOfBlock(bytes, block) != 0 ? transfer.Read(from, kBlockBytes, kBlockBytes, kBlockBytes) : nullptr;
    std::byte* to = static_cast<std::byte*>(dst) + block * kBlockBytes;
    from != nullptr ? std::memcpy(to, from, kBlockBytes) : std::memset(to, 0, kBlockBytes);
  }
}

void belay_reg_store_blocks(uint32_t width, void* dst, const void* src, uint32_t stride, const belay_mask* mask) {
  Transfer transfer(src, mask);
  const belay_mask bytes = BytesOfLanes(*mask, width);
  for (uint32_t block = 0; block < kBlocksPerRepeat; ++block) {
    std::byte* to = Transfer::InUb(dst) + uint64_t{static_cast<uint16_t>(stride)} * block * kBlockBytes;
    const std::byte* from = static_cast<const std::byte*>(src) + block * kBlockBytes;
    if (const uint32_t active = BytesOfBlock(bytes, block); active == UINT32_MAX) {
      if (transfer.Write(to, kBlockBytes, kBlockBytes) != nullptr) std::memcpy(to, from, kBlockBytes);
    } else if (active != 0) {
      Register first_block = {};
      std::memcpy(&first_block, from, kBlockBytes);
      transfer.WriteSome(to, &first_block, {{active}});
    }
  }
}

void belay_reg_gather(uint32_t width, uint32_t index_width, void* dst, const void* base, const void* indices,
                      const belay_mask* mask) {
  Transfer transfer(dst, mask);
  VisitWidths(width, index_width, [&]<typename Element, typename Index>(Element, Index) {
    using Lane = std::conditional_t<(sizeof(Element) > sizeof(Index)), Element, Index>;
    Lane lanes[BELAY_REG_BYTES / sizeof(Lane)] = {};
    ForEachIndexed<Element, Index, false>(transfer, base, static_cast<const Index*>(indices), *mask,
                                          [&](uint32_t lane, Element element) { lanes[lane] = element; });
    std::memcpy(dst, lanes, sizeof(lanes));
  });
}

void belay_reg_scatter(uint32_t width, uint32_t index_width, void* base, const void* src, const void* indices,
                       const belay_mask* mask) {
  Transfer transfer(src, mask);
  VisitWidths(width, index_width, [&]<typename Element, typename Index>(Element, Index) {
    constexpr size_t kStep = std::max(sizeof(Element), sizeof(Index)) / sizeof(Element);
    ForEachIndexed<Element, Index, true>(
        transfer, base, static_cast<const Index*>(indices), *mask,
        [&](uint32_t lane, Element& element) { element = static_cast<const Element*>(src)[kStep * lane]; });
  });
}

void belay_reg_gather_blocks(void* dst, const void* base, const void* offsets, const belay_mask* mask) {
  Transfer transfer(dst, mask);
  Register blocks = {};
  for (uint32_t block = 0; block < kBlocksPerRepeat; ++block) {
    if (mask != nullptr && !HasBit(*mask, 4 * block)) continue;
    const std::byte* from = Transfer::InUb(base) + static_cast<const uint32_t*>(offsets)[block];
    if (transfer.Read(from, kBlockBytes, kBlockBytes, kBlockBytes) != nullptr)
      std::memcpy(blocks.bytes + block * kBlockBytes, from, kBlockBytes);
  }
  std::memcpy(dst, &blocks, sizeof(blocks));
}

void belay_reg_begin_loads(belay_reg_stream* stream, const void* src) {
  ++CoreInVectorFunction().vector_unit().work.transfers;
  stream->next = reinterpret_cast<uintptr_t>(Transfer::InUb(src));
}

void belay_reg_load_unaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src, uint32_t step) {
  Transfer transfer(dst);
  if (const std::byte* from = transfer.Read(src, BELAY_REG_BYTES, width, width)) {
    if (transfer.IsLoadWatched(from, BELAY_REG_BYTES))
      WatchLoadOfLayout(transfer.kernels(), BELAY_REG_WHOLE, width, dst, nullptr, from);
    Distribute(transfer.kernels(), BELAY_REG_WHOLE, width, dst, nullptr, from);
  }
  if (stream == nullptr) return;
  const auto start = reinterpret_cast<uintptr_t>(Transfer::InUb(src));
  if (transfer.is_observed() && start % kBlockBytes != 0 && start / kBlockBytes != stream->next / kBlockBytes) {
    Remark(Severity::kWarning, FindingKind::kUninitialized,
           "the first %lu bytes come from the unaligned register, which was not prepared for this address",
           kBlockBytes - start % kBlockBytes);
  }
  stream->next = start + step;
}

void belay_reg_store_unaligned(belay_reg_stream* stream, uint32_t width, void* dst, const void* src, uint64_t bytes) {
  CheckRange("the number of elements", static_cast<int64_t>(bytes / width), 0, BELAY_REG_BYTES / width);
  StoreUnaligned(stream, width, dst, src, src, bytes);
}

void belay_reg_load_at_address(belay_reg_stream* stream, uint32_t width, void* dst, const void* base,
                               belay_reg_address* address, uint32_t increment) {
  belay_reg_load_unaligned(stream, width, dst, Transfer::InUb(base) + address->offset,
                           increment != 0 ? increment * width : address->step);
  address->offset += increment * width;
}

void belay_reg_store_at_address(belay_reg_stream* stream, uint32_t width, void* base, const void* src,
                                belay_reg_address* address) {
  belay_reg_store_unaligned(stream, width, Transfer::InUb(base) + address->offset, src, address->step);
  address->offset += address->step;
}

void belay_reg_store_lane_bits(belay_reg_stream* stream, uint32_t width, void* dst, const belay_mask* src) {
  const belay_mask bits = CompactBits(*src, width);
  StoreUnaligned(stream, sizeof(bits) / width, dst, &bits, src, sizeof(bits) / width);
}

void belay_reg_end_stores(const belay_reg_stream* stream, const void* end) {
  if (!Transfer(nullptr).is_observed()) return;
  Issue(UnalignedStoreEnd{reinterpret_cast<const std::byte*>(stream->next), Transfer::InUb(end)});
}

void belay_reg_store_squeezed(belay_reg_stream* stream, uint32_t width, void* base, const void* src, bool advances) {
  VectorUnit& unit = CoreInVectorFunction().vector_unit();
  StoreUnaligned(stream, width, Transfer::InUb(base) + unit.stored_bytes, src, src, unit.squeezed_bytes);
  if (advances) unit.stored_bytes += unit.squeezed_bytes;
}
