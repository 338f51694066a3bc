// Every instruction, with seeded random parameters: it is refused with a finding, or it reads and changes only what its
// footprint names.
#include "belay/core/capture.h"
#include "runtime/core/core.h"
#include "runtime/host/process.h"
#include "runtime/report/finding.h"
#include "tests/runtime/isa/dice.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using enum Memory;

/// Sets the fields that the API derives from a call's types, which no kernel can choose.
template <typename T>
void DeriveFields(T& insn, Dice& dice) {
  uint32_t bits = dice.Pick({8, 16, 32});
  if constexpr (std::is_same_v<T, VectorSpecial>) {
    using enum DataType;
    insn.type = insn.op == SpecialOp::kXor ? kInt16 : dice.Pick({kFloat, kHalf, kBFloat16, kInt32});
    if (insn.op == SpecialOp::kXor) {
      insn.x = dice.Roll<Operand>();
      insn.y = dice.Roll<Operand>();
    }
    insn.parameter = dice.Roll<uint8_t>();
  }
  if constexpr (requires { insn.element_bits; }) insn.element_bits = bits;
  if constexpr (requires { insn.element_bytes; }) insn.element_bytes = bits / 8;
  if constexpr (requires { insn.type; }) bits = BitsOf(insn.type);
  if constexpr (requires { insn.dst_type; }) bits = std::max(BitsOf(insn.dst_type), BitsOf(insn.src_type));
  if constexpr (std::is_same_v<T, VectorDequantize>) bits = 16;
  if constexpr (requires { insn.lanes; }) insn.lanes = dice.AnyLanes(LanesPerRepeat(bits));
  if constexpr (requires { insn.ub; }) insn.ub = WholeUb();
  if constexpr (std::is_same_v<T, VectorScalarLoad>) insn.bytes = bits / 8;
  if constexpr (std::is_same_v<T, VectorCompress>) {
    insn.fixed_pattern %= 8;
    insn.repeats %= 256;
    insn.per_repeat %= 1 << 16;
  }
  if constexpr (std::is_same_v<T, NdToNzCopy>) {
    insn.row_bytes -= insn.row_bytes % (bits / 8);
    insn.piece_bytes = dice.Pick({32U, insn.is_column_major ? 32U : 64U, bits / 2});
  }
  // Billions of steps that all stay in one place are legal, and slow.
  if constexpr (std::is_same_v<T, Rearrange>) {
    insn.inner.count %= 512;
    insn.middle.count %= 64;
    insn.outer.count %= 64;
  }
  if constexpr (std::is_same_v<T, BiasWidening>) insn.src_type = dice.Pick({DataType::kHalf, DataType::kBFloat16});
  if constexpr (std::is_same_v<T, RespacedCopy>)
    insn.spacing = dice.Pick<RespacedCopy::Spacing>({{1, 32}, {16, 32}, {32, 4}, {32, 16}});
  if constexpr (std::is_same_v<T, MatrixMultiply>) {
    insn.hf32_fraction_bits = dice.Pick({10, 11});
    insn.lhs_is_nz = CurrentCore().chip().l0a_is_nz;
    if (insn.type != DataType::kInt8 || insn.lhs_is_nz || dice.Roll<bool>()) insn.positions = {};
    if (!MayMultiply(insn.type, insn.rhs_type)) insn.rhs_type = DataType::kOther;
    if (!IsSmallFloat(insn.type) || dice.Roll<bool>()) insn.lhs_scales = insn.rhs_scales = {};
  }
  if constexpr (std::is_same_v<T, ProductStore>) {
    insn.batch.src_unit = dice.Pick({uint32_t{kProductRowBytes}, 1024U});
    const ProductConversion& conversion = kProductConversions[dice.Roll<uint8_t>() % std::size(kProductConversions)];
    if (dice.Roll<bool>())
      std::tie(insn.mode, insn.src_type, insn.dst_type) = std::tie(conversion.mode, conversion.from, conversion.to);
  }
}

/// Global memory, and the memories of the running core.
std::vector<std::span<std::byte>> MemoriesOf(const CoreState& core, std::span<std::byte> global) {
  std::vector<std::span<std::byte>> memories = {global};
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    if (core.memories[i] != nullptr) memories.emplace_back(core.memories[i], ArchitectureOf(core.arch).capacities[i]);
  }
  return memories;
}

/// A copy of all memory, and of the registers in which vector instructions leave results.
class Snapshot {
 public:
  void Take(std::span<std::byte> global) {
    memories_ = MemoriesOf(CurrentCore(), global);
    copies_.resize(memories_.size());
    for (size_t i = 0; i < memories_.size(); ++i) copies_[i].assign(memories_[i].begin(), memories_[i].end());
    registers_ = CurrentCore().vector;
  }

  void Restore() const {
    for (size_t i = 0; i < memories_.size(); ++i) std::ranges::copy(copies_[i], memories_[i].begin());
    CurrentCore().vector = registers_;
  }

  /// Copies some bytes back to memory.
  void Restore(std::span<std::byte> run) {
    const std::span<std::byte> copy = CopyOf(run);
    std::ranges::copy(copy, run.begin());
  }

  /// Takes some bytes anew.
  void Update(std::span<std::byte> run) {
    const std::span<std::byte> copy = CopyOf(run);
    std::copy_n(run.begin(), copy.size(), copy.begin());
  }

  bool Matches(std::span<std::byte> run) {
    const std::span<std::byte> copy = CopyOf(run);
    return copy.empty() || std::memcmp(copy.data(), run.data(), copy.size()) == 0;
  }

  bool MatchesMemory() {
    return std::ranges::all_of(memories_, [&](std::span<std::byte> memory) { return Matches(memory); });
  }

  bool MatchesRegisters() const {
    const VectorRegisters& now = CurrentCore().vector;
    return now.compare_mask == registers_.compare_mask &&
           std::memcmp(&now.results, &registers_.results, sizeof(now.results)) == 0;
  }

 private:
  /// Leaves out what lies past the end of its memory, as a read may.
  std::span<std::byte> CopyOf(std::span<std::byte> run) {
    for (size_t i = 0; i < memories_.size(); ++i) {
      const size_t offset = run.data() - memories_[i].data();
      if (offset < copies_[i].size()) return {&copies_[i][offset], std::min(run.size(), copies_[i].size() - offset)};
    }
    return {};
  }

  std::vector<std::span<std::byte>> memories_;
  std::vector<std::vector<std::byte>> copies_;
  VectorRegisters registers_;
};

/// An instruction that overwrites its own offsets may go anywhere in UB.
bool OverwritesItsOffsets(const Footprint& footprint) {
  for (const Access& offsets : footprint.accesses()) {
    for (const Access& other : footprint.accesses()) {
      if (offsets.steers && other.writes() && other.start.host < offsets.start.host + offsets.extent &&
          offsets.start.host < other.start.host + other.extent)
        return true;
    }
  }
  return false;
}

/// Holds each instruction to its footprint. It first runs the instruction with other bytes everywhere outside, and the
/// real run must then give the same results, and leave all that it does not claim to write.
class Witness final : public Observer {
 public:
  explicit Witness(std::span<std::byte> global) : global_(global) { CurrentDevice().Attach(*this); }
  ~Witness() override { CurrentDevice().Detach(*this); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    is_watching_ = true;
    before_.Take(global_);
    written_.clear();
    results_.clear();
    for (const Access& access : footprint.accesses()) {
      if (!access.writes()) continue;
      // A negative pitch gives offsets below zero.
      access.ForEachRun([&](int64_t at, uint64_t bytes) {
        written_.emplace_back(access.start.host + at, bytes);
        if (access.mode != AccessMode::kClobber) results_.push_back(written_.back());
      });
    }
    has_trial_ = false;
    if (OverwritesItsOffsets(footprint)) {
      written_.emplace_back(core.memories[Index(kUb)], ArchitectureOf(core.arch).CapacityOf(kUb));
    } else if (!footprint.accesses().empty()) {
      RunAmongOtherBytes(core, footprint);
    }
  }

  bool TakeFinding(const Finding& finding) override {
    if (finding.kind == FindingKind::kCrash || finding.message.find("raw pointer") != std::string::npos)
      complaint = "it crashed";
    is_watching_ = false;
    return true;
  }

  /// Call it on the core, after the instruction.
  void Compare() {
    if (!std::exchange(is_watching_, false)) return;
    ++executed;
    const auto is_as_in_trial = [&](std::span<std::byte> run) { return trial_.Matches(run); };
    if (has_trial_ && !(trial_.MatchesRegisters() && std::ranges::all_of(results_, is_as_in_trial)))
      complaint = "its result depends on bytes outside its footprint";
    for (const std::span<std::byte> run : written_) before_.Update(run);
    if (!before_.MatchesMemory()) complaint = "it wrote outside its footprint";
  }

  uint32_t executed = 0;
  std::string complaint;

 private:
  void RunAmongOtherBytes(const Core& core, const Footprint& footprint) {
    // As numbers of most types these are huge, of either sign in turn, so they show in a sum, a maximum or a minimum.
    const std::byte filler{static_cast<uint8_t>(executed / 2 % 2 == 0 ? 0x7B : 0xFB)};
    for (const std::span<std::byte> memory : MemoriesOf(core, global_)) std::ranges::fill(memory, filler);
    for (const Access& access : footprint.accesses())
      access.ForEachRun([&](int64_t at, uint64_t bytes) { before_.Restore({access.start.host + at, bytes}); });
    try {
      core.current_instruction().execute(core.current_instruction().instruction);
      has_trial_ = true;
      trial_.Take(global_);
    } catch (const Fault&) {  // NOLINT(bugprone-empty-catch): the real run reports it.
    }
    before_.Restore();
  }

  std::span<std::byte> global_;
  bool is_watching_ = false;
  bool has_trial_ = false;
  Snapshot before_;
  Snapshot trial_;
  std::vector<std::span<std::byte>> written_;
  /// Those of `written_` that the instruction does not leave unspecified.
  std::vector<std::span<std::byte>> results_;
};

/// Whether the machine is likely to execute an instruction, and it has something to do.
template <typename T>
bool IsPromising(const T& insn, std::span<std::byte> global) {
  const CoreState& core = CurrentCore();
  if (UnitOf(insn) != Unit::kAny && UnitOf(insn) != UnitOf(core.place.kind)) return false;
  Footprint footprint(core.arch);
  try {
    Describe(insn, footprint);
  } catch (const Fault&) {
    return false;
  }
  if (footprint.accesses().empty()) return footprint.control.index() != 0;
  const std::vector<std::span<std::byte>> memories = MemoriesOf(core, global);
  return std::ranges::all_of(footprint.accesses(), [&](const Access& access) {
    const auto holds_it = [&](std::span<std::byte> memory) {
      return access.start.host >= memory.data() && access.start.host < memory.data() + memory.size() &&
             access.extent <= static_cast<uint64_t>(memory.data() + memory.size() - access.start.host);
    };
    return reinterpret_cast<uintptr_t>(access.start.host) % access.alignment == 0 &&
           std::ranges::any_of(memories, holds_it);
  });
}

/// Fills the start of each of the core's memories, where operands lie. The words are small, so that offsets and
/// indices are often in range, and no float is a NaN.
void FillWithSmallWords(uint32_t seed) {
  CoreState& core = CurrentCore();
  for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
    if (core.memories[i] == nullptr) continue;
    const uint32_t bytes = std::min(ArchitectureOf(core.arch).capacities[i], 80 * kKiB);
    std::generate_n(reinterpret_cast<uint32_t*>(core.memories[i]), bytes / sizeof(uint32_t),
                    [&] { return (seed = seed * 1664525 + 1013904223) >> 18; });
    core.dirty_ends[i] = bytes;
  }
}

struct Target {
  const char* name;
  void (*issue)(const Target& target, uint32_t seed, std::span<std::byte> global);
  CoreKind core;
  std::vector<Memory> memories;

  friend void PrintTo(const Target& target, std::ostream* stream) { *stream << target.name; }
};

/// Most random descriptors are refused, so two cases in three throw the dice again until theirs looks legal. The rest
/// test the refusals.
template <typename T>
void IssueAny(const Target& target, uint32_t seed, std::span<std::byte> global) {
  constexpr uint32_t kMostThrows = 200;
  for (uint32_t throws = 1;; ++throws) {
    Dice dice(seed * kMostThrows + throws, target.memories, global);
    T insn = dice.Roll<T>();
    DeriveFields(insn, dice);
    if (seed % 3 != 0 && throws != kMostThrows && !IsPromising(insn, global)) continue;
    if constexpr (std::is_same_v<T, WaitEvent>) {
      // A wait runs only once its flag is set.
      if (seed % 3 != 0) Issue(SetEvent{insn.event});
    }
    return Issue(insn);
  }
}

#define VECTOR(T, ...)                                                     \
  Target {                                                                 \
    #T, IssueAny<T>, CoreKind::kVector, { kUb __VA_OPT__(, ) __VA_ARGS__ } \
  }
#define CUBE(T, ...)                                           \
  Target {                                                     \
    #T "OnCube", IssueAny<T>, CoreKind::kCube, { __VA_ARGS__ } \
  }

class AnyParameters : public testing::TestWithParam<Target> {};

TEST_P(AnyParameters, GiveAResultOrAFinding) {
  const Target& target = GetParam();
  const bool is_cube = target.core == CoreKind::kCube;
  const DeviceBuffer<std::byte> buffer(size_t{128} << 10, std::byte{0x3C});
  const std::span global(buffer.data(), buffer.size());
  const char* wanted = std::getenv("BELAY_FUZZ_CASES");
  const uint32_t cases = wanted != nullptr ? std::atoi(wanted) : 300;
  WithThreads(1, [&] {
    Witness witness(global);
    for (uint32_t seed = 0; seed < cases; ++seed) {
      const Cores cores = {
          .cube = is_cube, .vector = !is_cube, .arch = seed % 2 == 0 ? Arch::kDav2201 : Arch::kDav3510};
      const std::string finding = TryKernel(cores, [&] {
        FillWithSmallWords(seed);
        target.issue(target, seed, global);
        witness.Compare();
      });
      ASSERT_EQ(witness.complaint, "") << "seed " << seed << ": " << finding;
    }
    RecordProperty("executed", static_cast<int>(witness.executed));
    // Some instructions exist on only one of the two chips, and so in half of the cases.
    EXPECT_GE(witness.executed, cases / 4);
  });
}

INSTANTIATE_TEST_SUITE_P(
    , AnyParameters,
    testing::Values(VECTOR(BlockBroadcast), VECTOR(BlockTranspose), VECTOR(CompareMaskMove), VECTOR(GroupSort),
                    VECTOR(ListMerge), VECTOR(MatrixTranspose), VECTOR(Rearrange), VECTOR(RowFold), VECTOR(RowMap),
                    VECTOR(VectorBinary), VECTOR(VectorBinaryConvert), VECTOR(VectorCompare), VECTOR(VectorCompress),
                    VECTOR(VectorConvert), VECTOR(VectorCopy), VECTOR(VectorDequantize), VECTOR(VectorFill),
                    VECTOR(VectorGather), VECTOR(VectorInterleave), VECTOR(VectorMultiplyAdd), VECTOR(VectorReduce),
                    VECTOR(VectorReduceAll), VECTOR(VectorScalar), VECTOR(VectorScalarLoad), VECTOR(VectorScatter),
                    VECTOR(VectorSelect), VECTOR(VectorSpecial), VECTOR(VectorUnary), VECTOR(VectorWideMultiply),
                    VECTOR(DiscardScratch), VECTOR(BurstCopy, kGlobal), VECTOR(PaddedCopy, kGlobal),
                    VECTOR(GridCopy, kGlobal), VECTOR(NdToNzCopy, kGlobal),
                    Target{"BurstCopyOut", IssueAny<BurstCopy>, CoreKind::kVector, {kGlobal, kUb}}, VECTOR(SetEvent),
                    VECTOR(WaitEvent), VECTOR(Barrier), VECTOR(MutexStep), VECTOR(CrossCoreSet),
                    CUBE(BurstCopy, kBias, kL1), CUBE(NdToNzCopy, kL1, kGlobal), CUBE(BiasWidening, kBias, kL1),
                    CUBE(FractalLoad, kL0A, kL1), CUBE(RectangleLoad, kL0B, kL1), CUBE(ScaleLoad, kScalesA, kL1),
                    CUBE(SparseLoad, kL0B, kL1, kSparseIndex, kL1), CUBE(RespacedCopy, kL1, kGlobal),
                    CUBE(MatrixFill, kL1), CUBE(ImageToColumns, kL0A, kL1),
                    CUBE(MatrixMultiply, kL0C, kL0A, kL0B, kBias, kSparseIndex, kScalesA, kScalesB),
                    CUBE(ProductStore, kGlobal, kL0C, kFixpipe, kFixpipe)),
    [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace belay::test
