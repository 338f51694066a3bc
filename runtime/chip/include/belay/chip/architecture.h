// What differs between chips, as data. Header-only, so that host tiling can read it without the simulated device.
#pragma once

#include <cstddef>
#include <cstdint>

namespace belay::detail {

enum class Arch : uint16_t { kDav2201 = 2201, kDav3510 = 3510 };

enum class Memory : uint8_t { kUb, kL1, kL0A, kL0B, kL0C, kBias, kFixpipe, kSparseIndex, kScalesA, kScalesB, kGlobal };
inline constexpr size_t kOnChipMemoryCount = static_cast<size_t>(Memory::kGlobal);

enum class Pipe : uint8_t { kScalar, kVector, kCube, kMte1, kMte2, kMte3, kFixpipe };
inline constexpr size_t kPipeCount = 7;

enum class CoreKind : uint8_t { kVector, kCube };

/// The unit of vector strides and of most copy lengths.
inline constexpr uint32_t kBlockBytes = 32;
/// What a vector instruction handles in one repeat.
inline constexpr uint32_t kRepeatBytes = 256;
inline constexpr uint32_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;
/// Event IDs of each directed pair of pipes.
inline constexpr uint32_t kEventIdCount = 8;

template <typename Enum>
constexpr size_t Index(Enum value) {
  return static_cast<size_t>(value);
}

template <typename T>
constexpr T CeilDivide(T value, T divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

template <typename T>
constexpr T RoundUpTo(T value, T multiple) {
  return CeilDivide(value, multiple) * multiple;
}

constexpr const char* NameOf(Memory memory) {
  constexpr const char* kNames[] = {"UB",
                                    "L1",
                                    "L0A",
                                    "L0B",
                                    "L0C",
                                    "the bias table",
                                    "the fixpipe buffer",
                                    "the sparse index buffer",
                                    "L0A_MX",
                                    "L0B_MX",
                                    "global memory"};
  return kNames[Index(memory)];
}

constexpr const char* NameOf(Pipe pipe) {
  constexpr const char* kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"};
  return kNames[Index(pipe)];
}

constexpr const char* NameOf(CoreKind kind) { return kind == CoreKind::kVector ? "vector" : "cube"; }

/// The alignment, in bytes, that an operand in `memory` needs unless its instruction says otherwise.
constexpr uint32_t AlignmentOf(Memory memory) {
  constexpr uint32_t kAlignments[] = {32, 32, 512, 512, 64, 64, 64, 128, 32, 32, 1};
  return kAlignments[Index(memory)];
}

/// The kind of core that holds an on-chip memory.
constexpr CoreKind OwnerOf(Memory memory) { return memory == Memory::kUb ? CoreKind::kVector : CoreKind::kCube; }

constexpr bool HasPipe(CoreKind kind, Pipe pipe) {
  if (pipe == Pipe::kScalar || pipe == Pipe::kMte2 || pipe == Pipe::kMte3) return true;
  return (pipe == Pipe::kVector) == (kind == CoreKind::kVector);
}

inline constexpr uint32_t kKiB = 1024;

/// The features and figures of one chip. Code asks for one of these, and never which chip it runs on.
struct Architecture {
  // Names.

  Arch id;
  /// As `--npu-arch=` spells it.
  const char* name;
  /// Simulated unless BELAY_SOC names another.
  const char* default_part;
  /// The value of `__CCE_AICORE__`, and the number in names such as `dav-c220`.
  uint32_t generation;
  /// The compiler also defines a macro such as `__DAV_C310__`, without a kind of core.
  bool has_generation_macro;
  /// The folders in which an operator keeps its sources for this chip. One may be empty.
  const char* source_folders[2];
  /// An operator's kernel file for this chip may end in `_apt`.
  bool uses_apt_sources;

  // Memories and clocks. Sizes are in bytes.

  uint32_t capacities[kOnChipMemoryCount];
  /// What the constants for the size of UB leave out, because the vendor's library keeps it.
  uint32_t reserved_ub;
  /// The same for L1.
  uint32_t reserved_l1;
  /// The unit in which a block copy to the bias table counts.
  uint32_t bias_copy_unit;
  /// The same for the fixpipe buffer.
  uint32_t fixpipe_copy_unit;
  /// The period of the counter that GetSystemCycle reads.
  uint32_t system_cycle_nanoseconds;
  /// The bits of CTRL that SetCtrlSpr and GetCtrlSpr may name.
  uint64_t reachable_control_bits;

  // Cores.

  /// A vector instruction needs no barrier after the one that it depends on.
  bool orders_vector_instructions;
  /// The cores of a block reach each other's memories, lock mutexes, and wait for each other one pipe at a time.
  bool couples_cores;
  /// A vector core runs blocks of threads.
  bool has_simt;
  /// There are floats of 8 and 4 bits, and products with MX scales.
  bool has_small_floats;
  /// `complex32` and `complex64` are element types.
  bool has_complex_types;

  // The vector unit.

  /// Vector functions compute in registers, and so do many routines of the library.
  bool has_vector_registers;
  /// Scatter exists.
  bool has_scatter;
  /// A register keeps the last maximum or minimum that a reduction found.
  bool has_extreme_register;
  /// Div, Exp and others have algorithms that take subnormal numbers as zero.
  bool has_flushing_algorithms;
  /// A call with a count uses it even under `isSetMask = false`.
  bool count_overrides_mask;
  /// A comparison into memory heeds its mask or count. Otherwise it works on whole repeats.
  bool masks_comparisons;
  /// `CMPMODE::NE` is true for NaN. Otherwise every comparison with NaN is false.
  bool nan_is_unequal;
  /// And and Or count elements. Otherwise they count 16-bit units of any type.
  bool bitwise_calls_count_elements;
  /// A shift by a scalar takes at most the width of the element.
  bool bounds_shift_amounts;
  /// A reduction by groups also writes a result for a group without an active lane.
  bool stores_idle_groups;
  /// The number of the default GatherMaskMode.
  uint32_t gather_mask_version;

  // Copies.

  /// The C API's copies of global memory count bytes. Otherwise they count blocks.
  bool has_byte_strided_copies;
  /// Strides and lengths in the parameters of copies and of the fixpipe have more bits.
  bool has_wide_copy_fields;
  /// One copy can walk several dimensions, or read a column-major matrix.
  bool has_grid_copies;
  /// DataCopyPad can leave out the padding between its bursts.
  bool has_compact_padding;
  /// A copy to NZ can pack rows of up to four elements.
  bool has_small_c0;
  /// DataCopyPad loads into L1 as well as into UB.
  bool pads_into_l1;
  /// DataCopyPad fills the rest of a block with its value even if no padding is asked for.
  bool pads_rest_of_block;
  /// A copy to NZ in UB cuts floats into pieces of 16 elements, not of one block.
  bool widens_float_nz_in_ub;
  /// There is a path from L1 to global memory.
  bool stores_from_l1;

  // The cube unit and its fixpipe.

  /// The fractals of L0A run down its rows first, as in L1. Otherwise they run along k first.
  bool l0a_is_nz;
  /// L0A and L0B can be loaded from global memory, and filled with a value.
  bool writes_l0_without_l1;
  /// A load takes a rectangle of fractals, as LoadData2DParamsV2 describes it.
  bool has_rectangle_loads;
  /// The right operand may have two zeros in each four elements left out.
  bool has_sparse_products;
  /// Mmad can be told that a left operand of one row lies in fractals.
  bool can_disable_gemv;
  /// What HF32 keeps of a float.
  uint8_t hf32_fraction_bits;
  /// The fixpipe has more conversions, a leaky ReLU, and every layout on the way to L1.
  bool has_extended_fixpipe;
  /// The bytes in which the fixpipe counts the stride between matrices in L0C.
  uint16_t batch_stride_unit;

  constexpr uint32_t CapacityOf(Memory memory) const { return capacities[Index(memory)]; }
};

// A chip must answer every question, so a field that a row leaves out is an error.
#pragma GCC diagnostic push
#pragma GCC diagnostic error "-Wmissing-field-initializers"
// Sources put the fixpipe buffer at its quantisation section alone (2 or 4 KiB) or at all its sections; this is all.
inline constexpr Architecture kArchitectures[] = {
    {
        .id = Arch::kDav2201,
        .name = "dav-2201",
        .default_part = "Ascend910B1",
        .generation = 220,
        .has_generation_macro = false,
        .source_folders = {"arch22", "arch32"},
        .uses_apt_sources = false,
        .capacities = {192 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 128 * kKiB, kKiB, 7 * kKiB, 16 * kKiB, 0, 0},
        .reserved_ub = 0,
        .reserved_l1 = 128,
        .bias_copy_unit = 64,
        .fixpipe_copy_unit = 128,
        .system_cycle_nanoseconds = 20,
        .reachable_control_bits = uint64_t{1} << 48,
        .orders_vector_instructions = false,
        .couples_cores = false,
        .has_simt = false,
        .has_small_floats = false,
        .has_complex_types = false,
        .has_vector_registers = false,
        .has_scatter = false,
        .has_extreme_register = true,
        .has_flushing_algorithms = false,
        .count_overrides_mask = false,
        .masks_comparisons = false,
        .nan_is_unequal = false,
        .bitwise_calls_count_elements = false,
        .bounds_shift_amounts = true,
        .stores_idle_groups = false,
        .gather_mask_version = 2,
        .has_byte_strided_copies = false,
        .has_wide_copy_fields = false,
        .has_grid_copies = false,
        .has_compact_padding = false,
        .has_small_c0 = false,
        .pads_into_l1 = false,
        .pads_rest_of_block = false,
        .widens_float_nz_in_ub = true,
        .stores_from_l1 = true,
        .l0a_is_nz = false,
        .writes_l0_without_l1 = true,
        .has_rectangle_loads = false,
        .has_sparse_products = true,
        .can_disable_gemv = false,
        .hf32_fraction_bits = 11,
        .has_extended_fixpipe = false,
        .batch_stride_unit = kKiB,
    },
    {
        .id = Arch::kDav3510,
        .name = "dav-3510",
        .default_part = "Ascend950PR_9589",
        .generation = 310,
        .has_generation_macro = true,
        .source_folders = {"arch35", ""},
        .uses_apt_sources = true,
        .capacities = {256 * kKiB, 512 * kKiB, 64 * kKiB, 64 * kKiB, 256 * kKiB, 4 * kKiB, 16 * kKiB, 0, 4 * kKiB,
                       4 * kKiB},
        .reserved_ub = 8 * kKiB,
        .reserved_l1 = 0,
        .bias_copy_unit = 32,
        .fixpipe_copy_unit = 64,
        .system_cycle_nanoseconds = 1,
        .reachable_control_bits = 0x1825'2000'0000'07C0,
        .orders_vector_instructions = true,
        .couples_cores = true,
        .has_simt = true,
        .has_small_floats = true,
        .has_complex_types = true,
        .has_vector_registers = true,
        .has_scatter = true,
        .has_extreme_register = false,
        .has_flushing_algorithms = true,
        .count_overrides_mask = true,
        .masks_comparisons = true,
        .nan_is_unequal = true,
        .bitwise_calls_count_elements = true,
        .bounds_shift_amounts = false,
        .stores_idle_groups = true,
        .gather_mask_version = 1,
        .has_byte_strided_copies = true,
        .has_wide_copy_fields = true,
        .has_grid_copies = true,
        .has_compact_padding = true,
        .has_small_c0 = true,
        .pads_into_l1 = true,
        .pads_rest_of_block = true,
        .widens_float_nz_in_ub = false,
        .stores_from_l1 = false,
        .l0a_is_nz = true,
        .writes_l0_without_l1 = false,
        .has_rectangle_loads = true,
        .has_sparse_products = false,
        .can_disable_gemv = true,
        .hf32_fraction_bits = 10,
        .has_extended_fixpipe = true,
        .batch_stride_unit = 64,
    },
};
#pragma GCC diagnostic pop

inline constexpr size_t kArchCount = sizeof(kArchitectures) / sizeof(kArchitectures[0]);

/// The chip of a compile or a program that names none.
inline constexpr Arch kDefaultArch = Arch::kDav2201;

/// The place of a chip in kArchitectures, and in every other table with an entry for each chip.
constexpr size_t RowOf(Arch arch) {
  switch (arch) {
    case Arch::kDav2201:
      return 0;
    case Arch::kDav3510:
      return 1;
  }
  __builtin_unreachable();
}

static_assert(
    [] {
      for (size_t row = 0; row < kArchCount; ++row) {
        if (RowOf(kArchitectures[row].id) != row) return false;
      }
      return true;
    }(),
    "RowOf must follow the order of kArchitectures");

constexpr const Architecture& ArchitectureOf(Arch arch) { return kArchitectures[RowOf(arch)]; }

/// A value for each chip, in the order of kArchitectures, for a table that belongs beside the code that reads it.
/// No chip has a default, so a new one stops the build at each such table.
template <typename T>
class PerChip {
 public:
  constexpr PerChip(T on_dav2201, T on_dav3510) : values_{on_dav2201, on_dav3510} {
    static_assert(kArchCount == 2, "give this constructor a parameter for each chip");
  }

  constexpr T On(Arch arch) const { return values_[RowOf(arch)]; }

 private:
  T values_[kArchCount];
};

}  // namespace belay::detail
