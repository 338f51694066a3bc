// Undefined data may flow through instructions, as padding lanes do in most kernels. It is reported only where it
// reaches the host, a reduction, or the scalar unit.
#include "runtime/core/allocation_names.h"
#include "runtime/execute/register_masks.h"
#include "runtime/isa/register_access.h"
#include "runtime/tools/check/definedness.h"
#include "runtime/tools/check/observers.h"
#include "runtime/tools/check/register_shadows.h"
#include "runtime/tools/check/trace_by_execution.h"

namespace belay::detail::check {
namespace {

uint64_t BytesOf(const Access& access) {
  if (access.lanes == nullptr)
    return access.shape.run_bytes * access.shape.inner.count * access.shape.middle.count * access.shape.outer.count;
  uint64_t total = 0;
  access.ForEachRun([&](uint64_t /*offset*/, uint64_t bytes) { total += bytes; });
  return total;
}

uint64_t BytesOf(std::span<const Undefined> undefined) {
  uint64_t total = 0;
  for (const Undefined& each : undefined) total += each.end - each.begin;
  return total;
}

/// Adds to `result` the bytes of `to` whose elements come from undefined elements of `from`.
void FollowElements(const Access& from, std::span<const Undefined> undefined, const Access& to,
                    std::vector<Undefined>& result) {
  const uint64_t elements = BytesOf(from) * 8 / from.element_bits;
  if (CeilDivide<uint64_t>(elements * to.element_bits, 8) != BytesOf(to)) return;
  for (const Undefined& each : undefined) {
    const uint64_t first = each.begin * 8 / from.element_bits;
    const uint64_t end = CeilDivide<uint64_t>(each.end * 8, from.element_bits);
    // A byte that holds several elements counts as defined if one of them is.
    const Undefined mapped = {CeilDivide<uint64_t>(first * to.element_bits, 8), end * to.element_bits / 8, each.origin};
    if (mapped.begin < mapped.end) result.push_back(mapped);
  }
}

void SortAndSeparate(std::vector<Undefined>& undefined) {
  std::ranges::sort(undefined, {}, &Undefined::begin);
  uint64_t covered = 0;
  std::erase_if(undefined, [&](Undefined& each) {
    each.begin = std::max(each.begin, covered);
    covered = std::max(covered, each.end);
    return each.begin >= each.end;
  });
}

/// A copy cannot move less than a block, so the usual way to store the result of a reduction, or that and its index,
/// takes the rest of the block along.
bool FollowsLoneResult(const Access& store, std::span<const Undefined> undefined) {
  const uint64_t defined = undefined.front().begin;
  return IsAmong(store.mode, AccessMode::kWrite, AccessMode::kAtomic) && store.extent == kBlockBytes && defined != 0 &&
         defined * 8 <= 2 * store.element_bits && defined + BytesOf(undefined) == kBlockBytes;
}

/// Whether the undefined bytes of a store only round its defined data up to whole blocks, as a copy must.
bool IsPadding(const Access& store, std::span<const Undefined> undefined) {
  return store.mode == AccessMode::kWrite && std::ranges::all_of(undefined, [](const Undefined& each) {
           return each.end % kBlockBytes == 0 && each.end - each.begin < kBlockBytes;
         });
}

/// Calls `use(access)` for some bytes of UB.
template <typename Use>
void WithAccessToUb(const Core& core, const std::byte* start, size_t bytes, AccessMode mode, Use use) {
  Footprint footprint(core.arch);
  const Lanes lanes = Lanes::Counted(bytes, kMaxLanes);
  use(footprint.Add("register", mode, Operand::Dense(AddressOfPointer(Memory::kUb, start), 8, kMaxLanes), 8, lanes));
}

class UndefinedObserver final : public CheckObserver, private RegisterWatcher {
 public:
  explicit UndefinedObserver(Context& context) : CheckObserver(context), shadow_(context.definedness) {}

  void OnAllocate(const Allocation& allocation) override {
    allocations_[allocation.start] = &allocation;
    const Undefined all = {0, allocation.bytes, Definedness::kFreshGlobal};
    // The host writes pinned memory directly, unseen.
    if (!allocation.is_host) shadow_.Write(allocation, 0, allocation.bytes, {&all, 1});
  }

  void OnFree(const Allocation& allocation) override {
    allocations_.erase(allocation.start);
    shadow_.Forget(allocation);
  }

  void OnHostCopy(const void* to, const void* from, size_t bytes) override {
    const Allocation* source = AllocationAt(from);
    const Allocation* target = AllocationAt(to);
    std::vector<Undefined> undefined;
    if (source != nullptr) shadow_.Find(*source, static_cast<const std::byte*>(from) - source->start, bytes, undefined);
    if (target == nullptr || target->is_host) ReportOutput(std::exchange(undefined, {}), bytes, source);
    if (target != nullptr) shadow_.Write(*target, static_cast<const std::byte*>(to) - target->start, bytes, undefined);
  }

  void FindUndefined(const TensorBytes& region, std::vector<UndefinedBytes>& found) override {
    const Allocation* allocation = AllocationAt(region.start);
    if (allocation == nullptr) return;
    std::vector<Undefined> undefined;
    region.ForEachRun([&](std::byte* start) {
      shadow_.Find(*allocation, start - allocation->start, region.run_bytes, undefined);
      for (const Undefined& each : undefined) found.push_back({start + each.begin, each.end - each.begin, each.origin});
    });
  }

  void OnUndefinedResult(const UndefinedBytes& result) override {
    // Interning gives fresh memory's origin another ID, which holds whatever values the bytes have.
    const Undefined all = {0, result.bytes, shadow_.Intern(shadow_[result.origin])};
    if (const Allocation* allocation = AllocationAt(result.start))
      shadow_.Write(*allocation, result.start - allocation->start, result.bytes, {&all, 1});
  }

  void OnLaunchBegin(const KernelRun& run) override {
    has_launched_ = true;
    is_instrumented_ = run.plan().kernel.instrumented;
    has_faulted_ = false;
  }

  void OnCoreBegin(const Core& core) override {
    shadow_.Reset(core);
    ClearRegisters();
  }
  void OnFault(const Core& /*core*/, const Fault& /*fault*/) override { has_faulted_ = true; }

  // What a stopped launch left unwritten is no separate mistake.
  void OnLaunchEnd(const KernelRun& run) override {
    if (!has_faulted_ && !run.finding()) return;
    for (const auto& [start, allocation] : allocations_) shadow_.Write(*allocation, 0, allocation->bytes, {});
  }

  ControlSet interests() const override { return kAllButEvents; }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    if (std::holds_alternative<const VectorFunctionEnd*>(footprint.control)) ClearRegisters();
    const auto changes_nothing = [&](const Access& access) {
      return access.mode != AccessMode::kClobber && shadow_.IsAllDefined(core, access);
    };
    if (!has_faulted_ && !std::ranges::all_of(footprint.accesses(), changes_nothing)) Follow(core, footprint);
  }

  RunNeeds NeedsOfRuns(const Core& /*core*/, const Footprint& footprint) override {
    // After a fault nothing is followed any more.
    return {.runs = Defines(footprint) && !has_faulted_};
  }

  void NarrowRun(const Core& core, const Footprint& footprint, ByteRange& quiet) override {
    if (!Defines(footprint) && !has_faulted_) shadow_.NarrowToDefined(core, footprint.accesses().front(), quiet);
  }

  void OnRuns(const Core& core, const Footprint& footprint, std::span<const ByteRange> runs) override {
    for (const ByteRange& run : runs) {
      const Access access = run.Like(footprint.accesses().front());
      if (!shadow_.IsAllDefined(core, access)) shadow_.Write(core, access, {});
    }
  }

  RegisterWatcher* register_watcher() override { return this; }

 private:
  /// Whether an access to one element makes its bytes defined. A reference may be written through.
  static bool Defines(const Footprint& footprint) {
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    return footprint.accesses().front().writes() ||
           (scalar != nullptr && scalar->kind == ScalarAccess::Kind::kReference);
  }

  void ClearRegisters() {
    registers_.Clear();
    has_undefined_registers_ = false;
  }

  void AssignRegister(const void* vector_register, const std::optional<PartlyDefined>& value) {
    registers_.Assign(vector_register, value);
    has_undefined_registers_ = !registers_.empty();
  }

  bool IsDefined(const Core& core, std::span<const std::byte> bytes) override {
    return has_faulted_ || shadow_.IsAllDefined(core, bytes);
  }

  void OnLoad(const Core& core, const void* dst, std::span<const std::byte> from, const Step& step) override {
    std::vector<Undefined>& undefined = inputs_[0];
    undefined.clear();
    WithAccessToUb(core, from.data(), from.size(), AccessMode::kRead, [&](const Access& access) {
      if (!has_faulted_ && !shadow_.IsAllDefined(core, access)) shadow_.Find(core, access, undefined);
    });
    if (undefined.empty()) return AssignRegister(dst, std::nullopt);
    NoteRead(undefined, sites_.Current(core, Pipe::kVector));
    PartlyDefined loaded = {.origin = undefined.front().origin};
    std::ranges::copy(from, loaded.bytes.begin());
    for (const Undefined& each : undefined) {
      for (uint64_t i = each.begin; i < each.end; ++i) loaded.MakeUndefinedAt(i);
    }
    AssignRegister(dst, TraceStep(step, {}, {.data = from.data(), .shadow = &loaded}));
  }

  void OnOperation(const Core& core, const void* dst, const void* a, const void* b, Dependence dependence,
                   const Step& step) override {
    std::optional<PartlyDefined> result = TraceStep(step, registers_.Find(dst), registers_.Find(a), registers_.Find(b),
                                                    dependence == Dependence::kOnBits);
    if (result && dependence == Dependence::kOnAllLanes) {
      const Origin origin = shadow_[std::exchange(result, std::nullopt)->origin];
      const SiteId site = sites_.Current(core, Pipe::kVector);
      reporter_.Report(core, {SeverityOf(origin), FindingKind::kUninitialized, site}, [&] {
        return Explain(WithCallName(sites_.Locate(site), "undefined lanes of the register enter the reduction"),
                       origin);
      });
    }
    AssignRegister(dst, result);
  }

  void OnStore(const Core& core, std::byte* to, const belay_mask& written, const void* src, const Step& step) override {
    const std::optional<PartlyDefined> stored = has_faulted_ ? std::nullopt : TraceStep(step, {}, registers_.Find(src));
    if (!stored) return;
    // The store's own footprint has made all of its bytes defined.
    for (uint32_t begin = 0, end = 0; begin < BELAY_REG_BYTES; begin = ++end) {
      while (end < BELAY_REG_BYTES && !stored->IsDefinedAt(end) && HasBit(written, end)) ++end;
      if (end == begin) continue;
      const Undefined run = {0, end - begin, stored->origin};
      WithAccessToUb(core, to + begin, end - begin, AccessMode::kWrite,
                     [&](const Access& access) { shadow_.Write(core, access, {&run, 1}); });
    }
  }

  void NoteRead(std::vector<Undefined>& undefined, SiteId site) {
    Amend(undefined, [&](Origin& origin) {
      if (origin.first_read == SiteTable::kUnknown) origin.first_read = site;
    });
  }

  [[gnu::noinline]] void Follow(const Core& core, const Footprint& footprint) {
    const std::span<const Access> accesses = footprint.accesses();
    const auto* scalar = std::get_if<ScalarAccess>(&footprint.control);
    if (scalar != nullptr && scalar->kind == ScalarAccess::Kind::kReference)
      return shadow_.Write(core, accesses[0], {});

    bool carries_undefined = false;
    for (size_t i = 0; i < accesses.size(); ++i) {
      inputs_[i].clear();
      if (accesses[i].reads() && !shadow_.IsAllDefined(core, accesses[i])) shadow_.Find(core, accesses[i], inputs_[i]);
      if (!inputs_[i].empty()) Consume(core, footprint, accesses[i], inputs_[i]);
      if (!inputs_[i].empty()) carries_undefined = true;
    }
    UndefinedByAccess outputs;
    if (carries_undefined) outputs = Propagate(core, footprint);
    for (size_t i = 0; i < accesses.size(); ++i) {
      if (accesses[i].writes())
        Produce(core, footprint.pipe, accesses[i], outputs.empty() ? std::vector<Undefined>() : std::move(outputs[i]));
    }
  }

  const Allocation* AllocationAt(const void* address) const {
    auto found = allocations_.upper_bound(static_cast<const std::byte*>(address));
    if (found == allocations_.begin()) return nullptr;
    --found;
    return address < found->second->padded_end() ? found->second : nullptr;
  }

  void Amend(std::vector<Undefined>& undefined, const std::function<void(Origin&)>& change) {
    std::pair<OriginId, OriginId> last = {};
    for (Undefined& each : undefined) {
      if (each.origin != last.first) {
        Origin origin = shadow_[each.origin];
        change(origin);
        last = {each.origin, shadow_.Intern(origin)};
      }
      each.origin = last.second;
    }
  }

  /// Reports an input whose values matter here, and clears it. The undefined bytes of any other input flow on.
  void Consume(const Core& core, const Footprint& footprint, const Access& input, std::vector<Undefined>& undefined) {
    const SiteId site = sites_.Current(core, footprint.pipe);
    NoteRead(undefined, site);
    if (!input.steers && footprint.flow != Flow::kReduce) return;
    // A mask that was compared from padding lanes usually chooses only among padding lanes.
    const bool is_padding_of_mask = input.element_bits == 1 && BytesOf(undefined) < BytesOf(input);
    if (is_padding_of_mask) return;
    const Origin origin = shadow_[undefined.front().origin];
    reporter_.Report(core, {SeverityOf(origin), FindingKind::kUninitialized, site}, [&] {
      const char* use = input.steers ? "steer the instruction" : "enter the reduction";
      if (footprint.pipe == Pipe::kScalar) use = "are read as a scalar";
      return Explain(WithCallName(sites_.Locate(site),
                                  fmt::format("{} undefined bytes of {} {}", BytesOf(undefined), input.operand, use)),
                     origin);
    });
    undefined.clear();
  }

  UndefinedByAccess Propagate(const Core& core, const Footprint& footprint) const {
    const std::span<const Access> accesses = footprint.accesses();
    bool is_in_mask = false;
    bool is_in_source = false;  // As opposed to a destination that the instruction adds to.
    for (size_t i = 0; i < accesses.size(); ++i) {
      if (inputs_[i].empty()) continue;
      is_in_mask = is_in_mask || accesses[i].steers;
      is_in_source = is_in_source || !accesses[i].writes();
    }
    if (is_in_mask || (footprint.flow == Flow::kOpaque && is_in_source))
      return TraceDependence(core, footprint, inputs_);
    if (footprint.flow == Flow::kPermute) return TracePermutation(core, footprint, inputs_);

    UndefinedByAccess outputs(accesses.size());
    for (size_t to = 0; to < accesses.size(); ++to) {
      if (!accesses[to].writes()) continue;
      for (size_t from = 0; from < accesses.size(); ++from) {
        if (!inputs_[from].empty() && (footprint.flow == Flow::kElementWise || from == to))
          FollowElements(accesses[from], inputs_[from], accesses[to], outputs[to]);
      }
      SortAndSeparate(outputs[to]);
    }
    return outputs;
  }

  void Produce(const Core& core, Pipe pipe, const Access& output, std::vector<Undefined> undefined) {
    // Another device may define these bytes unseen.
    const Allocation* allocation =
        output.start.memory == Memory::kGlobal ? core.run().memory().Near(output.start.host) : nullptr;
    if (allocation != nullptr && allocation->is_shared) return shadow_.Write(core, output, {});
    if (output.mode == AccessMode::kClobber) {
      undefined = {{0, BytesOf(output), shadow_.Intern({Origin::Cause::kUnspecified, sites_.Current(core, pipe)})}};
    }
    if (!undefined.empty() && output.start.memory == Memory::kGlobal) {
      const bool fills_block = FollowsLoneResult(output, undefined), is_padding = IsPadding(output, undefined);
      Amend(undefined, [&](Origin& origin) {
        origin.stored = sites_.Current(core, pipe);
        origin.fills_block = fills_block;
        origin.is_padding = is_padding;
        // Global memory outlasts the launch, and perhaps the library that its kernel came from.
        for (const SiteId site : {origin.made, origin.first_read, origin.stored}) sites_.Keep(site);
      });
    }
    shadow_.Write(core, output, undefined);
  }

  /// Without instrumentation a raw pointer may have stored zeros unseen, which look like a fresh allocation.
  Severity SeverityOf(const Origin& origin) const {
    return origin.cause == Origin::Cause::kFreshGlobal && !is_instrumented_ ? Severity::kWarning : Severity::kError;
  }

  Explanation Explain(std::string message, const Origin& origin) {
    Explanation explanation = {.message = std::move(message), .causes = {reporter_.LineOf(origin.first_read)}};
    if (origin.cause == Origin::Cause::kUnspecified) {
      explanation.notes = {
          {origin.made, fmt::format("{} left them unspecified, as padding or scratch", sites_.CallAt(origin.made))},
          {origin.first_read, "first read here"}};
    } else {
      const char* memory = origin.cause == Origin::Cause::kFreshGlobal ? "global" : "on-chip";
      explanation.notes = {
          {origin.first_read, fmt::format("first read here, from {} memory that nothing had written", memory)}};
    }
    return explanation;
  }

  void ReportOutput(std::vector<Undefined> undefined, uint64_t copied, const Allocation* source) {
    const std::optional<std::string> name = undefined.empty() ? std::nullopt : FindName(*source);
    std::map<OriginId, uint64_t> bytes_by_origin;
    for (const Undefined& each : undefined) bytes_by_origin[each.origin] += each.end - each.begin;
    for (const auto& [id, bytes] : bytes_by_origin) {
      const Origin origin = shadow_[id];
      if (origin.fills_block) continue;
      if (origin != shadow_[Definedness::kFreshGlobal]) {
        const Severity severity = origin.is_padding ? Severity::kWarning : SeverityOf(origin);
        reporter_.Report(nullptr, {severity, FindingKind::kUninitialized, origin.stored}, [&] {
          return Explain(fmt::format("{} stores undefined data, and the host reads {} bytes of it back{}",
                                     sites_.CallAt(origin.stored), bytes, name ? " from " + *name : ""),
                         origin);
        });
      } else if (has_launched_) {
        reporter_.Report(nullptr, {Severity::kWarning, FindingKind::kUninitialized, SiteTable::kUnknown}, [&] {
          return Explanation{fmt::format("the host reads back {} bytes{}, and nothing has written {} of them", copied,
                                         name ? " of " + *name : "", bytes)};
        });
      }
    }
    reporter_.Flush();
  }

  Definedness& shadow_;
  /// A vector function runs to its end before another core runs, so the cores share this.
  RegisterShadows registers_;
  std::map<const std::byte*, const Allocation*> allocations_;
  std::array<std::vector<Undefined>, Footprint::kMaxAccesses> inputs_;
  bool has_launched_ = false;
  bool is_instrumented_ = false;
  bool has_faulted_ = false;
};

}  // namespace

std::unique_ptr<Observer> MakeUndefinedObserver(Context& context) {
  return std::make_unique<UndefinedObserver>(context);
}

}  // namespace belay::detail::check
