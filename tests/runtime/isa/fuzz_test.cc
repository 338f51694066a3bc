// Every instruction, with seeded random parameters: it is refused with a finding, or it changes only what its footprint
// names.
#include "belay/core/capture.h"
#include "runtime/core/core.h"
#include "runtime/device/device.h"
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
    if (insn.op == SpecialOp::kXor) insn.x = dice.Roll<Operand>(), insn.y = dice.Roll<Operand>();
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
  if constexpr (std::is_same_v<T, VectorCompress>)
    insn.fixed_pattern %= 8, insn.repeats %= 256, insn.per_repeat %= 1 << 16;
  if constexpr (std::is_same_v<T, NdToNzCopy>) {
    insn.row_bytes -= insn.row_bytes % (bits / 8);
    insn.piece_bytes = dice.Pick({32U, insn.is_column_major ? 32U : 64U, bits / 2});
  }
  // Billions of steps that all stay in one place are legal, and slow.
  if constexpr (std::is_same_v<T, Rearrange>) insn.inner.count %= 512, insn.middle.count %= 64, insn.outer.count %= 64;
  if constexpr (std::is_same_v<T, BiasWidening>) insn.src_type = dice.Pick({DataType::kHalf, DataType::kBFloat16});
  if constexpr (std::is_same_v<T, RespacedCopy>)
    insn.spacing = dice.Pick<RespacedCopy::Spacing>({{1, 32}, {16, 32}, {32, 4}, {32, 16}});
  if constexpr (std::is_same_v<T, MatrixMultiply>) {
    insn.hf32_fraction_bits = dice.Pick({10, 11});
    insn.lhs_is_nz = CurrentCore().chip().l0a_is_nz;
    if (insn.type != DataType::kInt8 || insn.lhs_is_nz || dice.Roll<bool>()) insn.positions = {};
    if (!IsSmallFloat(insn.type)) insn.rhs_type = DataType::kOther;
    if (!IsSmallFloat(insn.type) || dice.Roll<bool>()) insn.lhs_scales = insn.rhs_scales = {};
  }
  if constexpr (std::is_same_v<T, ProductStore>) {
    const ProductConversion& conversion = kProductConversions[dice.Roll<uint8_t>() % std::size(kProductConversions)];
    if (dice.Roll<bool>())
      std::tie(insn.mode, insn.src_type, insn.dst_type) = std::tie(conversion.mode, conversion.from, conversion.to);
  }
}

/// Keeps a copy of all memory from before an instruction, with the bytes of its footprint struck out.
class Witness final : public Observer {
 public:
  explicit Witness(std::span<std::byte> global) : global_(global) { Device::Acquire()->Attach(*this); }
  ~Witness() override { Device::Acquire()->Detach(*this); }

  void OnInstruction(const Core& core, const Footprint& footprint) override {
    ++executed;
    before_.clear();
    Keep(global_);
    for (size_t i = 0; i < kOnChipMemoryCount; ++i) {
      if (core.memories[i] != nullptr) Keep({core.memories[i], ArchitectureOf(core.arch).capacities[i]});
    }
    written_.clear();
    for (const Access& access : footprint.accesses()) {
      // An instruction that overwrites its own offsets may go anywhere in UB.
      if (access.steers && std::ranges::any_of(footprint.accesses(), [&](const Access& other) {
            return other.writes() && other.start.host < access.start.host + access.extent &&
                   access.start.host < other.start.host + other.extent;
          }))
        written_.emplace_back(core.memories[Index(kUb)], ArchitectureOf(core.arch).CapacityOf(kUb));
      if (access.writes())
        access.ForEachRun([&](uint64_t at, uint64_t bytes) { written_.emplace_back(access.start.host + at, bytes); });
    }
  }

  bool TakeFinding(const Finding& finding, bool /*was_skipped*/) override {
    is_sound =
        is_sound && finding.kind != FindingKind::kCrash && finding.message.find("raw pointer") == std::string::npos;
    before_.clear();
    return true;
  }

  /// Call it on the core, after the instruction.
  void Compare() {
    for (auto& [memory, copy] : std::exchange(before_, {})) {
      for (const std::span<std::byte> run : written_) {
        if (run.data() >= memory.data() && run.data() < memory.data() + memory.size())
          std::memcpy(&copy[run.data() - memory.data()], run.data(),
                      std::min<size_t>(run.size(), memory.data() + memory.size() - run.data()));
      }
      is_sound = is_sound && std::memcmp(memory.data(), copy.data(), copy.size()) == 0;
    }
  }

  int executed = 0;
  bool is_sound = true;

 private:
  void Keep(std::span<std::byte> memory) {
    before_.emplace_back(memory, std::string(reinterpret_cast<char*>(memory.data()), memory.size()));
  }

  std::span<std::byte> global_;
  std::vector<std::pair<std::span<std::byte>, std::string>> before_;
  std::vector<std::span<std::byte>> written_;
};

struct Target {
  const char* name;
  void (*issue)(Dice&);
  CoreKind core;
  std::vector<Memory> memories;

  friend void PrintTo(const Target& target, std::ostream* stream) { *stream << target.name; }
};

template <typename T>
void IssueAny(Dice& dice) {
  T insn = dice.Roll<T>();
  DeriveFields(insn, dice);
  Issue(insn);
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
        Dice dice(seed, target.memories, global);
        // Small words, so that offsets and indices are often in range.
        const uint32_t words = is_cube ? 0 : 8192;
        std::generate_n(OnChipAddress(kUb, 0).As<uint32_t>(), words,
                        [i = seed]() mutable { return (i = i * 1664525 + 1013904223) >> 18; });
        if (!is_cube) CurrentCore().dirty_ends[Index(kUb)] = words * sizeof(uint32_t);
        target.issue(dice);
        witness.Compare();
      });
      ASSERT_TRUE(witness.is_sound) << "seed " << seed << ": " << finding;
    }
    EXPECT_GT(witness.executed, 0);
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
