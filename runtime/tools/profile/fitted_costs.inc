// The constants that `belay calibrate` fits. They count core cycles, unless the name says otherwise. Constants that
// matter to the same kernels stand together, since the fit tries them in groups.
//
// BELAY_COST is a constant that makes a kernel slower as it grows, and BELAY_RATE one that makes it faster.

BELAY_COST(launch_ns)
BELAY_COST(dispatch_ns)  // From the start of one block to that of the next.
BELAY_COST(block_ns)     // To start and end a block on its core.
BELAY_COST(first_use)    // To fetch the code of a call that a core makes for the first time.
BELAY_COST(first_copy)   // To translate the addresses of the first copy that a pipe makes in a launch.
BELAY_COST(buffer_setup)

// The scalar unit's work.
BELAY_COST(issue)         // For one instruction of the kernel's own.
BELAY_COST(matmul_issue)  // For one that Matmul issues, with its share of that library's loops.
BELAY_COST(sync_issue)    // For an event or a barrier, with its share of a queue's bookkeeping.
BELAY_COST(scalar_access)
BELAY_COST(event_latency)  // From one pipe to another.

// A pipe is taken during an instruction's set-up, and free during its latency.
BELAY_COST(vector_setup)
BELAY_COST(vector_latency)
// What the device's own routine takes, as a share of the instructions from which Belay composes it.
BELAY_COST(routine_overhead_share)  // Of their issue, set-up and latency.
BELAY_COST(routine_work_share)

BELAY_COST(cube_setup)
BELAY_COST(cube_latency)
BELAY_COST(load_setup)  // These two are for moves between on-chip memories.
BELAY_COST(load_latency)
BELAY_COST(l1_request)  // What a request costs in addition if its bytes go to L1.

BELAY_COST(transfer_setup)
BELAY_COST(hit_request)  // The least that a core spends on a request of up to 512 bytes.
BELAY_COST(miss_request)
BELAY_COST(l2_latency)
BELAY_COST(memory_latency)
BELAY_RATE(l2_bytes_per_ns)
BELAY_RATE(memory_bytes_per_ns)
BELAY_COST(write_back_factor)     // What a byte that is written to memory costs, in bytes read.
BELAY_COST(unaligned_bytes)       // The traffic that a run adds if it starts within a 128-byte sector and leaves it.
BELAY_COST(least_uncached_bytes)  // What a request costs at least if it bypasses L2.
BELAY_COST(same_line_factor)      // What it costs beside another core's for the same line, in bytes for each.

BELAY_COST(function_call)  // To start a vector or SIMT function.
// For one of each kind in RegisterWork.
BELAY_COST(register_step)
BELAY_COST(register_iteration)
BELAY_COST(register_stall)
BELAY_COST(register_transfer)
BELAY_COST(register_reduction)
BELAY_COST(register_barrier)
BELAY_COST(register_wide_step)
BELAY_COST(register_wide_division)

BELAY_COST(warp_start)
BELAY_COST(warp_step)
BELAY_COST(thread_barrier)  // For all the threads of a block.
BELAY_COST(thread_latency)  // For each load of global memory that the busiest thread waits for.
BELAY_COST(warp_request)    // For a load or a store of a warp, and then for each 128-byte sector that it touches:
BELAY_COST(sector_hit)
BELAY_COST(sector_miss)
BELAY_COST(sector_store)
BELAY_COST(ub_pass)    // For each turn that a warp takes at the sub-banks of UB.
BELAY_COST(ub_atomic)  // The same for an atomic, whose lanes at one address take turns too.
BELAY_COST(warp_atomic)  // The same in global memory.
// What L2 spends on an atomic. All cores queue for a sector, and for the 512-byte line that holds it.
BELAY_COST(sector_merged_atomic)
BELAY_COST(sector_atomic)
BELAY_COST(line_atomic)
