// What belay-cc includes before each source. It declares little, since the source has not asked for it.
#pragma once

#include "belay/chip/target_features.h"

// belay-cc removes these after preprocessing. They are macros too, for sources that test them with #ifndef.
#ifndef BELAY_IN_EDITOR
#define __global__ __global__
#define __aicore__ __aicore__
#define __host__ __host__
#define __aicpu__ __aicpu__
#define __sk__ __global__ __sk__
#define __gm__ __gm__
#define __ubuf__ __ubuf__
#define __cbuf__ __cbuf__
#define __ca__ __ca__
#define __cb__ __cb__
#define __cc__ __cc__
#define __fbuf__ __fbuf__
#define __biasbuf__ __biasbuf__
#define __kfc_workspace__ __kfc_workspace__
#define KERNEL_TASK_TYPE_DEFAULT KERNEL_TASK_TYPE_DEFAULT
#if BELAY_HAS_VECTOR_REGISTERS
#define __simd_vf__ __simd_vf__
#define __simd_callee__ __simd_callee__
#endif
#if BELAY_HAS_SIMT
#define __simt_vf__ __simt_vf__
#define __simt_callee__ __simt_callee__
#endif
#endif

#define __host_aicore__ __host__ __aicore__
#define __forceinline__ __inline__ __attribute__((always_inline))
#define __force_inline__ __forceinline__

/// These are hints to the vendor's auto-sync pass. They have no effect, since the checker knows what each instruction
/// touches.
///@{
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
///@}
#define __sync_alias__
#define __sync_noalias__
#define __in__
#define __out__

#include "belay/core/c_support.h"
#include "belay/host/launch.h"
#include "belay/language/builtins.h"

#if BELAY_HAS_SIMT
/// Is `__launch_bounds__`: the most threads that a SIMT function may be launched with.
#define LAUNCH_BOUND(threads) __launch_bounds__(threads)
#endif

#if BELAY_HAS_VECTOR_REGISTERS
#define __local_mem__ __ubuf__
#define __no_simd_vf_fusion__

#include "belay/language/vector_types.h"
#ifdef __cplusplus
#include "belay/language/vector_call.h"
#endif
#endif

#ifdef __cplusplus
#include "belay/chip/reserved_memory.h"
#include "belay/core/issue.h"
#include "belay/core/on_chip_array.h"
#include "belay/language/casts.h"
#include "belay/language/overloads.h"

#ifdef BELAY_SANITIZER
#include "belay/language/unset_scalars.h"
#endif

// The capacities of the chip's memories, in bytes.
#define BELAY_CHIP belay::detail::ArchitectureOf(static_cast<belay::detail::Arch>(__NPU_ARCH__))
constexpr uint64_t ASC_UB_SIZE =
    belay::detail::EndOfOwnUb(BELAY_CHIP.id) - belay::detail::kReservedMemory.On(BELAY_CHIP.id).messages;
inline constexpr uint64_t ASC_L1_SIZE =
    BELAY_CHIP.CapacityOf(belay::detail::Memory::kL1) - belay::detail::kReservedMemory.On(BELAY_CHIP.id).messages;
inline constexpr uint64_t ASC_L0A_SIZE = BELAY_CHIP.CapacityOf(belay::detail::Memory::kL0A);
inline constexpr uint64_t ASC_L0B_SIZE = BELAY_CHIP.CapacityOf(belay::detail::Memory::kL0B);
inline constexpr uint64_t ASC_L0C_SIZE = BELAY_CHIP.CapacityOf(belay::detail::Memory::kL0C);
inline constexpr uint64_t ASC_BT_SIZE = BELAY_CHIP.CapacityOf(belay::detail::Memory::kBias);
#undef BELAY_CHIP
#endif
