// What things cost on each chip. docs/calibration.md says how the fitted figures were found.
#pragma once

#include <array>
#include <string_view>

#include "belay/chip/architecture.h"

namespace belay::detail::profile {

/// From the vendor's documentation. Each is the most that a pipe can do.
struct DocumentedRates {
  double iterative_lanes;     ///< Elements in a cycle of Exp, Ln, Sqrt and Div.
  double tree_reduce_cycles;  ///< For each repeat.
  double gather_lanes;
  double gather_block_cycles;                ///< For each repeat.
  double float_product_cycles;               ///< For each pair of fractals.
  double l0b_bytes;                          ///< In a cycle, from L1.
  double read_port_bytes, write_port_bytes;  ///< In a cycle, between one core and L2.
  uint32_t bank_groups;
  uint32_t reads_per_group;
  /// The banks of a group alternate every so many bytes.
  uint32_t bank_span_bytes, banks_per_group;
};

struct FittedCosts {
#define BELAY_COST(name) double name;
#define BELAY_RATE BELAY_COST
#include "runtime/tools/profile/fitted_costs.inc"
#undef BELAY_COST
#undef BELAY_RATE
};

struct Constant {
  std::string_view name;
  double FittedCosts::* member;
  bool is_rate;
};

inline constexpr Constant kConstants[] = {
#define BELAY_COST(name) {#name, &FittedCosts::name, false},
#define BELAY_RATE(name) {#name, &FittedCosts::name, true},
#include "runtime/tools/profile/fitted_costs.inc"
#undef BELAY_COST
#undef BELAY_RATE
};

/// A kernel is of the last of these kinds whose work it has.
enum class KernelKind : uint8_t { kVector, kRegisters, kCube, kSimt };
inline constexpr std::string_view kKernelKindNames[] = {"vector", "registers", "cube", "simt"};
constexpr std::string_view NameOf(KernelKind kind) { return kKernelKindNames[static_cast<size_t>(kind)]; }

/// The measured time as a multiple of the estimate, for eight of ten kernels that the fit had not seen.
struct ErrorRange {
  double least, most;
};

struct ChipCosts {
  DocumentedRates rates;
  FittedCosts fitted;
  std::array<ErrorRange, std::size(kKernelKindNames)> ranges;  ///< By KernelKind.
};

constexpr DocumentedRates RatesOf(Arch arch) {
  constexpr DocumentedRates kDav2201 = {.iterative_lanes = 32,
                                        .tree_reduce_cycles = 7,
                                        .gather_lanes = 5,
                                        .gather_block_cycles = 3,
                                        .float_product_cycles = 2,
                                        .l0b_bytes = 128,
                                        .read_port_bytes = 110,
                                        .write_port_bytes = 86,
                                        .bank_groups = 16,
                                        .reads_per_group = 1,
                                        .bank_span_bytes = 64 * kKiB,
                                        .banks_per_group = 3};
  constexpr DocumentedRates kDav3510 = {.iterative_lanes = 16,
                                        .tree_reduce_cycles = 1,
                                        .gather_lanes = 32,
                                        .gather_block_cycles = 2,
                                        .float_product_cycles = 8,
                                        .l0b_bytes = 256,
                                        .read_port_bytes = 100,
                                        .write_port_bytes = 100,
                                        .bank_groups = 8,
                                        .reads_per_group = 2,
                                        .bank_span_bytes = kRepeatBytes,
                                        .banks_per_group = 2};
  return PerChip<DocumentedRates>(kDav2201, kDav3510).On(arch);
}

}  // namespace belay::detail::profile
