// What things cost on each chip. docs/profiler.md says how the fitted figures were found.
#pragma once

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

/// Fitted to the published timings. In core cycles, unless the name says otherwise.
struct FittedCosts {
  double launch_ns;
  double dispatch_ns;  ///< From the start of one block to that of the next.
  double block_ns;     ///< To start and end a block on its core.
  double issue;        ///< The scalar unit's work for one instruction.
  double scalar_access;
  double vector_setup, vector_latency;  ///< The pipe is taken during the set-up, and free during the latency.
  double cube_setup, cube_latency;
  double load_latency;   ///< From L1 to L0.
  double event_latency;  ///< From one pipe to another.
  double transfer_setup;
  double hit_request, miss_request;  ///< The least that a core spends on a request of up to 512 bytes.
  double l2_latency, memory_latency;
  double l2_bytes_per_ns, memory_bytes_per_ns;
  double write_back_factor;     ///< What a byte written to memory costs, in bytes read.
  double unaligned_bytes;       ///< The traffic that a run adds if it starts within a 128-byte sector and leaves it.
  double least_uncached_bytes;  ///< What a request costs at least if it bypasses L2.
  double same_line_factor;      ///< What it costs beside another core's for the same line, in bytes for each.
  double register_step, thread_step;  ///< See Effort::kRegisters and kThreads.
  double function_call;               ///< To start a vector or SIMT function.
};

struct ChipCosts {
  DocumentedRates rates;
  FittedCosts fitted;
};

constexpr ChipCosts CostsOf(Arch arch) {
  constexpr ChipCosts kDav2201 = {{.iterative_lanes = 32,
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
                                   .banks_per_group = 3},
                                  {.launch_ns = 1090,
                                   .dispatch_ns = 19.4,
                                   .block_ns = 744,
                                   .issue = 9.97,
                                   .scalar_access = 11.3,
                                   .vector_setup = 10.1,
                                   .vector_latency = 12.3,
                                   .cube_setup = 8.07,
                                   .cube_latency = 52.9,
                                   .load_latency = 21.6,
                                   .event_latency = 11.1,
                                   .transfer_setup = 21.1,
                                   .hit_request = 2.92,
                                   .miss_request = 8.73,
                                   .l2_latency = 59.6,
                                   .memory_latency = 380,
                                   .l2_bytes_per_ns = 4980,
                                   .memory_bytes_per_ns = 1390,
                                   .write_back_factor = 1.66,
                                   .unaligned_bytes = 535,
                                   .least_uncached_bytes = 194,
                                   .same_line_factor = 1.66,
                                   .register_step = 0.5,
                                   .thread_step = 2,
                                   .function_call = 30}};
  constexpr ChipCosts kDav3510 = {{.iterative_lanes = 16,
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
                                   .banks_per_group = 2},
                                  {.launch_ns = 610,
                                   .dispatch_ns = 14.8,
                                   .block_ns = 678,
                                   .issue = 10.4,
                                   .scalar_access = 10,
                                   .vector_setup = 10.8,
                                   .vector_latency = 16.5,
                                   .cube_setup = 8.85,
                                   .cube_latency = 80.5,
                                   .load_latency = 16.6,
                                   .event_latency = 15.4,
                                   .transfer_setup = 39.3,
                                   .hit_request = 1.1,
                                   .miss_request = 6.98,
                                   .l2_latency = 165,
                                   .memory_latency = 564,
                                   .l2_bytes_per_ns = 4430,
                                   .memory_bytes_per_ns = 1550,
                                   .write_back_factor = 1.37,
                                   .unaligned_bytes = 53.6,
                                   .least_uncached_bytes = 122,
                                   .same_line_factor = 1.05,
                                   .register_step = 0.228,
                                   .thread_step = 3.38,
                                   .function_call = 9.86}};
  return PerChip<ChipCosts>(kDav2201, kDav3510).On(arch);
}

}  // namespace belay::detail::profile
