#include "runtime/core/access_runs.h"

#include <bit>
#include <cstring>

#include "runtime/core/admission.h"
#include "runtime/core/core.h"

namespace belay::detail {
namespace {

constexpr uintptr_t kPageBytes = 4096, kLineBytes = 64;
/// An odd number near 2^64 divided by the golden ratio, which spreads evenly spaced keys over a table.
constexpr uint64_t kSpread = 0x9E3779B97F4A7C15;

/// What an access has in common with the others of its stream, apart from their place in the code.
constexpr uint64_t ShapeOf(const Address& at, uint32_t bytes, uint8_t kind, uint8_t detail) {
  return uint64_t{at.buffer_end} << 32 | bytes << 20 | detail << 12 | kind << 8 | at.from_tensor << 7 |
         Index(at.memory);
}

/// The bytes of an access, which are none if it is of a kind that is never collected.
struct Element {
  std::byte* start = nullptr;
  uint32_t bytes = 0;
  uint64_t shape = 0;
  bool writes = false;
};

constexpr uint32_t kMostElementBytes = 2 * BELAY_REG_BYTES;

[[gnu::always_inline]] inline Element ElementOf(const ScalarAccess& access) {
  if (access.bypasses_cache || access.kind == ScalarAccess::Kind::kAtomic || access.bytes > kLineBytes) return {};
  return {access.at.host, access.bytes, ShapeOf(access.at, access.bytes, static_cast<uint8_t>(access.kind), 0),
          access.kind == ScalarAccess::Kind::kStore};
}

[[gnu::always_inline]] inline Element ElementOf(const ThreadAccess& access) {
  if (access.mode == AccessMode::kAtomic) return {};
  return {access.at.host, access.bytes, ShapeOf(access.at, access.bytes, static_cast<uint8_t>(access.mode), 0),
          access.mode == AccessMode::kWrite};
}

[[gnu::always_inline]] inline Element ElementOf(const RegisterAccess& access) {
  if (!IsDense(access.at, 8, access.bytes)) return {};
  const auto bytes = static_cast<uint32_t>(LaneSpan(access.bytes));
  return {access.at.at.host, bytes, ShapeOf(access.at.at, bytes, access.kind, access.alignment),
          (access.kind & (BELAY_VECTOR_STORES | BELAY_SCALAR_STORES)) != 0};
}

void SetControl(Footprint& footprint, const ScalarAccess& access) {
  std::get_if<ScalarAccess>(&footprint.control)->at.host = access.at.host;
}

template <typename Instruction>
void SetControl(Footprint& footprint, const Instruction& access) {
  *std::get_if<const Instruction*>(&footprint.control) = &access;
}

/// The sizes of ordinary elements need no call.
void FillTags(uint8_t* tags, uint8_t tag, uint32_t bytes) {
  const uint32_t pattern = tag * 0x01010101U;
  if (bytes == 4) {
    std::memcpy(tags, &pattern, 4);
  } else if (bytes == 2) {
    std::memcpy(tags, &pattern, 2);
  } else {
    std::memset(tags, tag, bytes);
  }
}

uint64_t WordAt(const uint8_t* tags) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t word = 0;
  std::memcpy(&word, tags, sizeof(word));
  return word;
}

bool IsFilledWith(const uint8_t* line, uint8_t tag) {
  uint64_t differences = 0;
  for (size_t at = 0; at < kLineBytes; at += sizeof(uint64_t))
    differences |= WordAt(line + at) ^ tag * uint64_t{0x0101010101010101};
  return differences == 0;
}

/// The bytes around an admitted access in which any other like it would be admitted too.
ByteRange AdmissibleAround(const Core& core, const Footprint& footprint) {
  const Address start = footprint.accesses().front().start;
  if (start.memory == Memory::kGlobal) {
    const Allocation* allocation = core.run().memory().Near(start.host);
    return allocation != nullptr ? ByteRange{allocation->start, allocation->end()} : ByteRange{};
  }
  std::byte* const ub = core.memories[Index(Memory::kUb)];
  if (start.memory != Memory::kUb || ub == nullptr) return {};
  // A load of a register fetches more than its footprint has.
  const uint32_t margin = std::holds_alternative<const RegisterAccess*>(footprint.control) ? kMostElementBytes : 0;
  return {ub, ub + core.chip().CapacityOf(Memory::kUb) - margin};
}

}  // namespace

/// The accesses of one shape from one call stack.
struct AccessRuns::Stream {
  Access& access() { return const_cast<Access&>(footprint.accesses().front()); }

  uint64_t stack_hash = 0, shape = 0;
  /// What observers may have gone by, besides the address, when they narrowed a page for this stream.
  uint64_t page_terms = 0;
  uintptr_t alignment_mask = 0;
  uint8_t tag = 0;
  bool writes = false, is_global = false;
  std::vector<CoreObserver*> observers_of_each, observers_of_runs;
  Footprint footprint{kDefaultArch};  ///< Of the latest access.
  CallStack calls;
};

/// The reads, or the writes, of one page of memory.
struct AccessRuns::Page {
  static uintptr_t KeyOf(const std::byte* address, bool writes) {
    return reinterpret_cast<uintptr_t>(address) / kPageBytes * 2 + (writes ? 1 : 0);
  }
  std::byte* start() const { return reinterpret_cast<std::byte*>(key / 2 * kPageBytes); }

  uintptr_t key;
  /// Where the accesses of streams with these terms may be collected.
  ByteRange quiet;
  uint64_t terms;
  uint64_t tagged_lines;  ///< A bit for each line of `tags` that is not all zeros.
  Page** slot;
  /// For each byte, the stream that touched it last, or 0. A later access stands in for an earlier one of its pipe.
  alignas(kLineBytes) std::array<uint8_t, kPageBytes> tags;
};

AccessRuns::AccessRuns() = default;
AccessRuns::~AccessRuns() = default;

bool AccessRuns::IsWithinFunction(const Footprint& footprint) {
  if (const auto* event = std::get_if<const ThreadEvent*>(&footprint.control))
    return !IsAmong((*event)->kind, ThreadEvent::Kind::kBlockStart, ThreadEvent::Kind::kBlockEnd);
  return std::holds_alternative<const LocalBarrier*>(footprint.control);
}

[[gnu::always_inline]] inline AccessRuns::Stream*& AccessRuns::SlotOfStream(uint64_t stack_hash, uint64_t shape) {
  for (size_t at = stack_hash;; ++at) {
    Stream*& slot = stream_slots_[at % stream_slots_.size()];
    if (slot == nullptr || (slot->stack_hash == stack_hash && slot->shape == shape)) return slot;
  }
}

[[gnu::always_inline]] inline AccessRuns::Page*& AccessRuns::SlotOfPage(uintptr_t key) {
  constexpr size_t kSlots = 2 * kMostPages;
  for (size_t at = key * kSpread >> (64 - std::countr_zero(kSlots));; ++at) {
    Page*& slot = page_slots_[at % kSlots];
    if (slot == nullptr || slot->key == key) return slot;
  }
}

template <typename Instruction>
[[gnu::noinline]] AccessRuns::Stream* AccessRuns::OpenStream(Core& core, const Instruction& instruction,
                                                             uint64_t shape) {
  if (stream_count_ == kMostStreams || core.pipes().is_in_use()) return nullptr;
  if (streams_.size() == stream_count_) streams_.push_back(std::make_unique<Stream>());
  page_slots_.resize(2 * kMostPages);
  Stream& stream = *streams_[stream_count_];
  std::construct_at(&stream.footprint, core.arch);
  try {
    Describe(instruction, stream.footprint);
  } catch (const Fault&) {
    return nullptr;
  }
  // No instruction marks the start of a vector function, and its accesses may race with those of the scalar unit.
  if (stream.footprint.pipe != streams_.front()->footprint.pipe || !AskForNeeds(core, stream)) return nullptr;

  const Access& access = stream.footprint.accesses().front();
  stream.stack_hash = core.current_instruction().stack_hash;
  stream.shape = shape;
  stream.page_terms = ShapeOf(access.start, 0, access.steers, 0);
  stream.alignment_mask = access.alignment - 1;
  stream.tag = ++stream_count_;
  stream.writes = access.writes();
  stream.is_global = access.start.memory == Memory::kGlobal;
  stream.calls = CallStack::Walk(core.current_instruction().frame, core.fiber().stack());
  return SlotOfStream(stream.stack_hash, shape) = &stream;
}

bool AccessRuns::AskForNeeds(Core& core, Stream& stream) {
  stream.observers_of_each.clear();
  stream.observers_of_runs.clear();
  for (CoreObserver* observer : core.run().ObserversOf(stream.footprint.control)) {
    const CoreObserver::RunNeeds needs = observer->NeedsOfRuns(core, stream.footprint);
    if (needs.forbids_runs) return false;
    if (needs.each_access) stream.observers_of_each.push_back(observer);
    if (needs.runs) stream.observers_of_runs.push_back(observer);
  }
  return true;
}

[[gnu::noinline]] AccessRuns::Page* AccessRuns::OpenPage(Core& core, Stream& stream) {
  const Access& access = stream.footprint.accesses().front();
  const uintptr_t key = Page::KeyOf(access.start.host, stream.writes);
  Page*& slot = SlotOfPage(key);
  if (slot == nullptr && page_count_ == kMostPages) return nullptr;
  try {
    Admit(core, stream.footprint);
  } catch (const Fault&) {
    return nullptr;
  }
  // What is read may be defined only by writes that the observers have yet to see.
  if (Page* written = stream.writes ? nullptr : SlotOfPage(Page::KeyOf(access.start.host, /*writes=*/true)))
    FlushPage(core, *written);

  std::byte* const page_start = access.start.host - reinterpret_cast<uintptr_t>(access.start.host) % kPageBytes;
  ByteRange quiet = AdmissibleAround(core, stream.footprint);
  quiet.Intersect({page_start, page_start + kPageBytes});
  for (CoreObserver* observer : core.run().ObserversOf(stream.footprint.control)) {
    if (quiet.Holds(access.start.host, access.extent)) observer->NarrowRun(core, stream.footprint, quiet);
  }
  if (!quiet.Holds(access.start.host, access.extent)) return nullptr;
  if (!stream.is_global) {
    uint32_t& dirty_end = core.dirty_ends[Index(Memory::kUb)];
    dirty_end = std::max<uint32_t>(dirty_end, quiet.end - core.memories[Index(Memory::kUb)]);
  }

  if (slot == nullptr) {
    // Slabs are zeros, and a flush leaves the tags so.
    if (pages_.size() == page_count_) pages_.push_back(reinterpret_cast<Page*>(page_storage_.Take(sizeof(Page))));
    slot = pages_[page_count_++];
    slot->key = key;
    slot->slot = &slot;
  }
  slot->quiet = quiet;
  slot->terms = stream.page_terms;
  return slot;
}

template <typename Instruction>
[[gnu::always_inline]] inline bool AccessRuns::Collect(Core& core, const Instruction& instruction, const void* frame) {
  const auto [start, bytes, shape, writes] = ElementOf(instruction);
  if (bytes == 0 || core.is_to_be_cancelled.load(std::memory_order_relaxed)) return false;
  const uint64_t stack_hash = CallStack::HashOfCallers(frame, core.kernel_stack());
  core.BeginAccess(frame, stack_hash);
  Stream* stream = SlotOfStream(stack_hash, shape);
  if (stream == nullptr) [[unlikely]]
    stream = OpenStream(core, instruction, shape);
  if (stream == nullptr || (reinterpret_cast<uintptr_t>(start) & stream->alignment_mask) != 0) return false;
  stream->access().start.host = start;
  SetControl(stream->footprint, instruction);

  Page* page = SlotOfPage(Page::KeyOf(start, writes));
  if (page == nullptr || page->terms != stream->page_terms || !page->quiet.Holds(start, bytes)) [[unlikely]] {
    page = OpenPage(core, *stream);
    if (page == nullptr) return false;
  }
  const uintptr_t offset = reinterpret_cast<uintptr_t>(start) % kPageBytes;
  FillTags(&page->tags[offset], stream->tag, bytes);
  page->tagged_lines |= (uint64_t{2} << (offset + bytes - 1) / kLineBytes) - (uint64_t{1} << offset / kLineBytes);

  // Admit would have noted this.
  if (stream->is_global && writes) core.activity.wrote_global_memory = true;
  if (stream->is_global && !writes) core.activity.last_global_read = start;
  for (CoreObserver* observer : stream->observers_of_each) observer->OnAccessInRun(core, stream->footprint);
  return true;
}

template <typename Instruction>
[[gnu::always_inline]] inline void AccessRuns::Take(Core& core, const Instruction& instruction, const void* frame) {
  uint32_t streak = streak_;
  if (streak == kShortestStreak) {
    if (Collect(core, instruction, frame)) [[likely]] {
      if constexpr (std::is_same_v<Instruction, ScalarAccess>) {
        core.last_scalar_access() = instruction;
      } else {
        Execute(instruction);
      }
      return;
    }
    Flush(core);
    streak = 0;
  }
  DispatchFrom(frame, &instruction, sizeof(instruction), &DescribeErased<Instruction>, &ExecuteErased<Instruction>);
  streak_ = streak + 1;
}

void AccessRuns::FlushPage(Core& core, Page& page) {
  const Core::CurrentInstruction interrupted = core.current_instruction();
  uint8_t tag_of_runs = 0;
  const auto show_runs = [&] {
    if (runs_.empty()) return;
    const Stream& stream = *streams_[tag_of_runs - 1];
    core.BeginAccess(nullptr, stream.stack_hash, &stream.calls);
    for (CoreObserver* observer : stream.observers_of_runs) observer->OnRuns(core, stream.footprint, runs_);
    runs_.clear();
  };
  // A run ends where the tag changes, and where the tagged lines do.
  uint8_t tag = 0;
  size_t run_start = 0;
  const auto change_tag = [&](size_t offset, uint8_t next) {
    if (tag != 0 && tag != tag_of_runs) show_runs();
    if (tag != 0) {
      tag_of_runs = tag;
      runs_.push_back({page.start() + run_start, page.start() + offset});
    }
    tag = next;
    run_start = offset;
  };
  for (uint64_t lines = std::exchange(page.tagged_lines, 0); lines != 0; lines &= lines - 1) {
    const size_t number = std::countr_zero(lines), line = number * kLineBytes;
    // A line that the run fills needs no search.
    const bool is_one_run = IsFilledWith(&page.tags[line], tag);
    for (size_t at = line; !is_one_run && at < line + kLineBytes; at += sizeof(uint64_t)) {
      const uint64_t word = WordAt(&page.tags[at]);
      // A byte of this is not zero where the tag differs from the one before.
      for (uint64_t changes = word ^ (word << 8 | tag); changes != 0;) {
        const int byte = std::countr_zero(changes) / 8;
        change_tag(at + byte, page.tags[at + byte]);
        changes &= ~(uint64_t{0xFF} << 8 * byte);
      }
    }
    if ((lines >> number & 2) == 0) change_tag(line + kLineBytes, 0);
    std::memset(&page.tags[line], 0, kLineBytes);
  }
  show_runs();
  core.ResumeInstruction(interrupted);
}

void AccessRuns::FlushPages(Core& core) {
  for (Page* page : std::span(pages_).first(std::exchange(page_count_, 0))) {
    FlushPage(core, *page);
    *page->slot = nullptr;
  }
  stream_slots_ = {};
  stream_count_ = 0;
}

namespace {

template <typename Instruction>
[[gnu::always_inline]] inline void IssueOrCollect(Core& core, const Instruction& access, const void* frame) {
  if (AccessRuns* runs = core.access_runs()) return runs->Take(core, access, frame);
  DispatchFrom(frame, &access, sizeof(access), &DescribeErased<Instruction>, &ExecuteErased<Instruction>);
}

}  // namespace

void IssueElement(Core& core, const ScalarAccess& access, const void* frame) { IssueOrCollect(core, access, frame); }
void IssueElement(Core& core, const ThreadAccess& access, const void* frame) { IssueOrCollect(core, access, frame); }
void IssueElement(Core& core, const RegisterAccess& access, const void* frame) { IssueOrCollect(core, access, frame); }

namespace {

[[gnu::noinline]] void CheckNotedAccess(ScalarAccess::Kind kind, Address at, uint32_t bytes, bool bypasses_cache,
                                        const void* frame) {
  Core& core = Core::Current();
  if (at.memory == Memory::kGlobal) {
    if (core.unobserved_allocations.Covers(at.host, bytes)) return;
  } else if (at.memory == Memory::kUb) {
    const uintptr_t offset =
        reinterpret_cast<uintptr_t>(at.host) - reinterpret_cast<uintptr_t>(core.memories[Index(Memory::kUb)]);
    if (offset <= UINT32_MAX && IsUncheckedInUb(core, offset, bytes)) return;
  }
  IssueOrCollect(core, ScalarAccess{kind, at, bytes, bypasses_cache}, frame);
}

}  // namespace

// A core that spins is known by a stack that repeats itself, so this frame has no room for what earlier calls have
// left.
void CheckScalarAccess(ScalarAccess::Kind kind, Address at, uint32_t bytes, bool bypasses_cache) noexcept {
  if (at.memory == Memory::kGlobal) NoteGlobalScalar(CurrentCore(), kind, at.host);
  CheckNotedAccess(kind, at, bytes, bypasses_cache, __builtin_frame_address(0));
}

}  // namespace belay::detail
