// The sizes and limits that kernels name. Their types are the vendor's, since they take part in deduction.
#pragma once

#include <cstddef>
#include <cstdint>

#include "belay/chip/architecture.h"
#include "belay/core/core_state.h"
#include "belay/isa/target.h"

namespace belay::detail {

constexpr uint32_t CapacityInThisPass(Memory memory) { return ArchitectureOf(kTargetArch).CapacityOf(memory); }

}  // namespace belay::detail

namespace AscendC {

// Memories, in bytes.
/// On dav-3510, less the scratch that follows it.
inline constexpr uint32_t TOTAL_UB_SIZE =
    CapacityInThisPass(belay::detail::Memory::kUb) - belay::detail::kTargetChip.reserved_ub;
inline constexpr uint32_t TOTAL_L0A_SIZE = CapacityInThisPass(belay::detail::Memory::kL0A);
inline constexpr uint32_t TOTAL_L0B_SIZE = CapacityInThisPass(belay::detail::Memory::kL0B);
inline constexpr uint32_t TOTAL_L0C_SIZE = CapacityInThisPass(belay::detail::Memory::kL0C);
/// On dav-2201 the vendor's library keeps the last 128 bytes of L1.
inline constexpr uint32_t TOTAL_L1_SIZE =
    CapacityInThisPass(belay::detail::Memory::kL1) - belay::detail::kTargetChip.reserved_l1;
/// The end of UB, which some calls use as scratch on the device.
inline constexpr uint32_t TMP_UB_SIZE = 8 * 1024,
                          TMP_UB_OFFSET = CapacityInThisPass(belay::detail::Memory::kUb) - TMP_UB_SIZE;
inline constexpr int32_t TOTAL_VEC_LOCAL_SIZE = TMP_UB_OFFSET;
inline constexpr uint32_t CACHE_LINE_SIZE = 64;
/// The system's part of a workspace, which comes before the user's.
inline constexpr size_t RESERVED_WORKSPACE = belay::detail::kSystemWorkspaceBytes;

// Blocks and repeats.
inline constexpr uint16_t ONE_BLK_SIZE = belay::detail::kBlockBytes;
#if BELAY_USES_DAV3510_HEADERS  // Kernels for dav-2201 define this name themselves.
inline constexpr uint32_t ONE_BLOCK_SIZE = ONE_BLK_SIZE;
#endif
inline constexpr int32_t ONE_REPEAT_BYTE_SIZE = belay::detail::kRepeatBytes, DEFAULT_BLOCK_SIZE = ONE_REPEAT_BYTE_SIZE;
inline constexpr int32_t DEFAULT_BLK_NUM = belay::detail::kBlocksPerRepeat, DEFAULT_BLK_STRIDE = 1;
inline constexpr uint8_t DEFAULT_REPEAT_STRIDE = DEFAULT_BLK_NUM, HALF_DEFAULT_REPEAT_STRIDE = DEFAULT_BLK_NUM / 2,
                         ONE_FOURTH_DEFAULT_REPEAT_STRIDE = DEFAULT_BLK_NUM / 4;
inline constexpr int32_t MIN_REPEAT_TIMES = 0, MAX_REPEAT_TIMES = 255;
inline constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1, DEFAULT_DATA_COPY_STRIDE = 0;
inline constexpr uint64_t FULL_MASK = ~uint64_t{0};
inline constexpr int32_t FULL_MASK_LEN = 128, HALF_MASK_LEN = 64;
inline constexpr uint32_t BRCB_BROADCAST_NUMBER = 8;

// Elements in a block and in a repeat.
inline constexpr uint8_t B8_BYTE_SIZE = 1, B16_BYTE_SIZE = 2, B32_BYTE_SIZE = 4, B64_BYTE_SIZE = 8;
inline constexpr uint8_t B16_DATA_NUM_PER_BLOCK = 16, B32_DATA_NUM_PER_BLOCK = 8;
inline constexpr int32_t B16_DATA_NUM_PER_REPEAT = 128, B32_DATA_NUM_PER_REPEAT = 64;
inline constexpr uint32_t ONE_BLK_HALF_NUM = 16, ONE_BLK_FLOAT_NUM = 8;
inline constexpr uint32_t ONE_REPEAT_HALF_SIZE = 128, HALF_REPEAT_SIZE = ONE_REPEAT_HALF_SIZE,
                          MAX_REPEAT_HALF_SIZE = ONE_REPEAT_HALF_SIZE * MAX_REPEAT_TIMES;
inline constexpr uint32_t ONE_REPEAT_FLOAT_SIZE = 64, FLOAT_REPEAT_SIZE = ONE_REPEAT_FLOAT_SIZE,
                          MAX_REPEAT_FLOAT_SIZE = ONE_REPEAT_FLOAT_SIZE * MAX_REPEAT_TIMES;

// Fractals: 16 rows of 32 bytes.
inline constexpr int32_t BLOCK_CUBE = 16, CUBE_MAX_SIZE = BLOCK_CUBE * BLOCK_CUBE;
inline constexpr int32_t DEFAULT_C0_SIZE = 32, BYTE_PER_FRACTAL = BLOCK_CUBE * DEFAULT_C0_SIZE;

// The lengths of array parameters.
inline constexpr uint8_t PAD_SIZE = 4, MRG_SORT_ELEMENT_LEN = 4;
inline constexpr int32_t NCHW_CONV_ADDR_LIST_SIZE = 16, K_MAX_DIM = 8;

// Numbers.
inline constexpr int32_t ONE_BYTE_BIT_SIZE = 8, HALF_FACTOR = 2, DOUBLE_FACTOR = 2;
inline constexpr uint32_t INT4_TWO = 2, INT4_BIT_NUM = 4;
inline constexpr uint32_t F32_INF = 0x7f800000, F32_NEG_INF = 0xff800000, F32_NAN = 0x7fc00000;

}  // namespace AscendC
