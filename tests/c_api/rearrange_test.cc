// Reductions, permutations, copies and the system calls.
#include "tests/c_api/twins.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

#define EXPECT_REDUCTION(name, Twin, type, ...)                                                                \
  EXPECT_TWINS(                                                                                                \
      (name(Pointer<half>(0), Pointer<half>(1), 3, 2, 3, 9)),                                                  \
      (Twin<ReduceType::type>(Tensor<half>(0), Tensor<half>(1), 128, 3, 2, 3, 9 __VA_OPT__(, ) __VA_ARGS__))); \
  EXPECT_TWINS((name##_sync(Pointer<float>(0), Pointer<float>(1), 200)),                                       \
               (SetMaskCount(); Twin<ReduceType::type>(Tensor<float>(0), Tensor<float>(1), 200, 1, 1, 1,       \
                                                       8 __VA_OPT__(, ) __VA_ARGS__)))
#define EXPECT_EXTREMES(layout, order)                                                     \
  EXPECT_REDUCTION(asc_repeat_reduce_max_##layout, ReduceRepeat, MAX, ReduceOrder::order); \
  EXPECT_REDUCTION(asc_repeat_reduce_min_##layout, ReduceRepeat, MIN, ReduceOrder::order)

TEST(CApi, ReductionsGiveTheBitsOfBasicApi) {
  EXPECT_REDUCTION(asc_pair_reduce_sum, ReducePairElem, SUM);
  EXPECT_REDUCTION(asc_datablock_reduce_sum, ReduceDataBlock, SUM);
  EXPECT_REDUCTION(asc_datablock_reduce_max, ReduceDataBlock, MAX);
  EXPECT_REDUCTION(asc_datablock_reduce_min, ReduceDataBlock, MIN);
  EXPECT_REDUCTION(asc_repeat_reduce_sum, ReduceRepeat, SUM);
  EXPECT_EXTREMES(value_index, ORDER_VALUE_INDEX);
  EXPECT_EXTREMES(index_value, ORDER_INDEX_VALUE);
  EXPECT_EXTREMES(only_value, ORDER_ONLY_VALUE);
  EXPECT_EXTREMES(only_index, ORDER_ONLY_INDEX);
  EXPECT_TWINS((vcmin(Pointer<half>(0), Pointer<half>(1), 3, 2, 3, 9, ONLY_VALUE)),
               (WholeReduceMin(Tensor<half>(0), Tensor<half>(1), 128, 3, 2, 3, 9, ReduceOrder::ORDER_ONLY_VALUE)));
}

TEST(CApi, ReadsTheResultRegisters) {
  RunKernel([] {
    float* values = reinterpret_cast<float*>(PlaceInUb<float>(0, {3, 9, -1, 4}).GetPhyAddr());
    float extreme = 0;
    uint32_t index = 0;
    asc_sync();
    asc_repeat_reduce_max_only_value_sync(values + 8, values, 4);
    asc_get_reduce_max_cnt(extreme, index);
    EXPECT_THAT(std::pair(extreme, index), testing::Pair(9, 1));
    asc_repeat_reduce_min_only_value_sync(values + 8, values, 4);
    asc_get_reduce_min_cnt(extreme, index);
    EXPECT_THAT(std::pair(extreme, index), testing::Pair(-1, 2));
    set_vector_mask(0, 15);
    vcadd(nullptr, values, 1, 0, 1, 8, true);
    asc_sync();
    EXPECT_EQ(asc_get_acc_val(), detail::Scalar::Of(15.0F).bits);
  });
}

template <typename T>
void SetBlockLists() {
  T* blocks[32];
  for (size_t i = 0; i < 32; ++i) blocks[i] = Pointer<T>(i / 16) + i % 16 * 96 / sizeof(T);
  for (int i = 0; i < 4; ++i) asc_set_va_reg(static_cast<ub_addr8_t>(i), blocks + 8 * i);
}

template <typename T>
void TransposeBlockLists(bool dst_high) {
  uint64_t blocks[32];
  for (size_t i = 0; i < 32; ++i) blocks[i] = i / 16 * kSlotBytes + i % 16 * 96;
  TransDataTo5HD<T>(blocks, blocks + 16, {dst_high, false, 2, 1, 2});
}

uint64_t kept = 0;

TEST(CApi, PermutationsGiveTheBitsOfBasicApi) {
  using U = uint32_t;
  EXPECT_TWINS((asc_gather(Pointer<half>(0), Pointer<half>(1), Pointer<U>(3), 200)),
               (Gather(Tensor<half>(0), Tensor<half>(1), Tensor<U>(3), 0, 200)));
  EXPECT_TWINS((asc_gather(Pointer<U>(0), Pointer<U>(1), Pointer<U>(3), 9, 2)),
               (Gather(Tensor<U>(0), Tensor<U>(1), Tensor<U>(3), 0, 64, 2, 9)));
  EXPECT_TWINS((vgather(Pointer<U>(0), Pointer<U>(3), kSlotBytes + 4, 9, 2)),
               (Gather(Tensor<U>(0), Tensor<U>(1), Tensor<U>(3), 4, 64, 2, 9)));
  EXPECT_TWINS((asc_gather_datablock(Pointer<U>(0), Pointer<U>(1), Pointer<U>(3), 17, 2, 3)),
               (Gatherb(Tensor<U>(0), Tensor<U>(1), Tensor<U>(3), 3, {2, 17})));
  EXPECT_TWINS((asc_brcb(Pointer<U>(0), Pointer<U>(1), 2, 17, 3)), (Brcb(Tensor<U>(0), Tensor<U>(1), 3, {2, 17})));
  EXPECT_TWINS((asc_transpose(Pointer<int16_t>(0), Pointer<int16_t>(1))),
               (Transpose(Tensor<int16_t>(0), Tensor<int16_t>(1))));
  EXPECT_TWINS((SetBlockLists<int8_t>(); asc_transto5hd_b8(VA0, VA2, 2, 1, 2, true, false)),
               (TransposeBlockLists<int8_t>(true)));
  EXPECT_TWINS((SetBlockLists<half>(); asc_transto5hd_b16(VA0, VA2, 2, 1, 2)), (TransposeBlockLists<half>(false)));
  EXPECT_TWINS((SetBlockLists<float>(); asc_transto5hd_b32_sync(VA0, VA2, 2, 1, 2)),
               (TransposeBlockLists<float>(false)));
  EXPECT_TWINS((asc_reduce(Pointer<U>(0), Pointer<U>(1), nullptr, 3, 2, 4, 17, 0)),
               (GatherMask(Tensor<U>(0), Tensor<U>(1), 4, false, 0, {2, 3, 17, 0}, kept)));
  EXPECT_TWINS((asc_squeeze(Pointer<U>(0), Pointer<U>(1), Pointer<U>(2), 3, 1, 2, 1, 8, 17, 1)),
               (GatherMask(Tensor<U>(0), Tensor<U>(1), Tensor<U>(2), false, 0, {2, 3, 17, 1}, kept)));
  EXPECT_TWINS(
      (asc_reduce_sync(Pointer<U>(0), Pointer<U>(1), Pointer<U>(2), 200); EXPECT_EQ(asc_get_rsvd_count(), kept)),
      (GatherMask(Tensor<U>(0), Tensor<U>(1), Tensor<U>(2), true, 200, {1, 1, 8, 8}, kept)));
  EXPECT_TWINS((asc_bitsort(Pointer<float>(0), Pointer<float>(1), Pointer<U>(3), 2)),
               (Sort32(Tensor<float>(0), Tensor<float>(1), Tensor<U>(3), 2)));
  static uint16_t expected[4];
  EXPECT_TWINS(
      (float* lists[] = {Pointer<float>(1), Pointer<float>(2), Pointer<float>(3), nullptr};
       asc_mrgsort4_sync(Pointer<float>(0), lists, 1, 9, 8, 7, 0, true, 7); uint16_t taken[4]; asc_get_vms4_sr(taken);
       EXPECT_THAT(taken, testing::ElementsAreArray(expected))),
      (const uint16_t lengths[] = {9, 8, 7, 0};
       MrgSort(Tensor<float>(0), MrgSortSrcList(Tensor<float>(1), Tensor<float>(2), Tensor<float>(3), Tensor<float>(3)),
               {lengths, true, 7, 1});
       GetMrgSortResult(expected[0], expected[1], expected[2], expected[3])));
}

TEST(CApi, CopiesBlocksAndExactLengths) {
  const DeviceBuffer<int64_t> in(Counting<int64_t>(16)), blocks(12, -1);
  const DeviceBuffer<int32_t> words(Counting<int32_t>(8)), exact(9, -1);
  RunKernel([&] {
    asc_copy_gm2ub(Pointer<void>(0), in.data(), 2, 1, 1, 0);
    asc_sync_mte2(0);
    asc_copy_ub2ub(Pointer<void>(1), Pointer<void>(0), 64);
    asc_sync_vec();
    asc_copy_ub2gm(blocks.data(), Pointer<void>(1), 2, 1, 0, 1);
    asc_sync_mte3(0);
    asc_set_copy_pad_val(-7);
    asc_copy_gm2ub_align(Pointer<int32_t>(1), words.data(), 2, 8, 1, 1, 4, 0);
    asc_sync_pipe(PIPE_ALL);
    asc_copy_ub2gm_align(exact.data(), Pointer<int32_t>(1), 2, 16, 0, 0, 0, 4);
  });
  EXPECT_THAT(blocks.Read(), ElementsAre(1, 2, 3, 4, -1, -1, -1, -1, 9, 10, 11, 12));
  EXPECT_THAT(exact.Read(), ElementsAre(-7, 1, 2, -7, -1, -7, 4, 5, -7));
}

template <typename T>
void ExpectAtomicModes(void (*add)(), void (*max)(), void (*min)()) {
  const DeviceBuffer<T> out(4, 5);
  RunKernel([&] {
    PlaceInUb<T>(0, {3});
    asc_sync();
    T* next = out.data();
    for (const auto set : {add, max, min, &asc_set_atomic_none}) {
      set();
      asc_copy_ub2gm_align(next++, Pointer<T>(0), sizeof(T));
    }
  });
  EXPECT_TRUE(out.Read() == (std::vector<T>{8, 5, 3, 3}));
}

#define EXPECT_ATOMIC_MODES(suffix, T) \
  ExpectAtomicModes<T>(asc_set_atomic_add_##suffix, asc_set_atomic_max_##suffix, asc_set_atomic_min_##suffix)

TEST(CApi, StoresAtomically) {
  EXPECT_ATOMIC_MODES(int8, int8_t);
  EXPECT_ATOMIC_MODES(int16, int16_t);
  EXPECT_ATOMIC_MODES(int, int32_t);
  EXPECT_ATOMIC_MODES(float16, half);
  EXPECT_ATOMIC_MODES(bfloat, bfloat16_t);
  EXPECT_ATOMIC_MODES(float, float);
}

TEST(CApi, SignalsBetweenCores) {
  const DeviceBuffer<int64_t> marks(2 * 3 * 8);
  RunKernel({.blocks = 2, .cube = 1, .vector = 2}, [&] {
    const bool is_cube = asc_get_sub_block_num() == 1;
    int64_t* block = marks.data() + asc_get_block_idx() * 24;
    if (is_cube) {
      asc_sync_block_wait(PIPE_S, 1);
      asc_dcci_entire_all();
      EXPECT_EQ(block[8] + block[16], 4 * asc_get_block_idx() + 3);
      return;
    }
    int64_t* mine = block + 8 * (1 + asc_get_sub_block_id());
    *mine = asc_get_core_id() + 1;
    asc_dcci_single(mine);
    asc_sync_data_barrier(DSB_ALL);
    asc_sync_subblock_arrive(PIPE_MTE3, 2);
    asc_sync_subblock_wait(PIPE_S, 2);
    asc_sync_block_arrive(PIPE_MTE3, 1);
    asc_sync_inter_arrive(PIPE_MTE3, 3);
    asc_sync_inter_wait(PIPE_S, 3);
    asc_dcci_entire_out();
    asc_dcci_entire_atomic();
    EXPECT_EQ(marks.data()[40], 2 * asc_get_block_num());
  });
}

TEST(CApi, ReadsBackSystemRegisters) {
  RunKernel([] {
    asc_set_ctrl(asc_set_nthbit(asc_clear_nthbit(asc_get_ctrl(), 48), 49));
    EXPECT_TRUE(GetSaturationFlag<SaturationMode::FLOAT>());
    SetMaskCount();
    EXPECT_EQ(asc_get_ctrl(), int64_t{1} << 49 | int64_t{1} << 56);
    SetMaskNorm();
    asc_set_ffts_base_addr(4096);
    EXPECT_EQ(asc_get_ffts_base_addr(), 4096);
    uint32_t version = 0;
    asc_get_arch_ver(version);
    EXPECT_EQ(version, 0x220U);
    const int64_t start = asc_get_system_cycle();
    EXPECT_GE(asc_get_system_cycle(), start);
    EXPECT_NE(asc_get_program_counter(), 0);
    asc_ub_dcci_single(Pointer<void>(0));
    asc_dcci_entire_ub();
    asc_datacache_preload(nullptr, 0);
    asc_icache_preload(nullptr, 1);
    EXPECT_EQ(asc_get_icache_preload_status(), 0);
  });
}

TEST(CApi, CountsBits) {
  EXPECT_THAT((std::array{asc_clz(0), asc_clz(6), asc_popc(6), asc_zero_bits_cnt(6), asc_ffs(6), asc_ffs(0), asc_ffz(7),
                          asc_sflbits(6), asc_sflbits(-1)}),
              ElementsAre(64, 61, 2, 62, 1, -1, 3, 60, -1));
}

TEST(CApi, ReportsABadPointerAtTheCallersLine) {
  const DeviceBuffer<float> global(64);
  const auto add = [](auto source) {
    return TryKernel([&] { asc_add(Pointer<float>(0), source(), Pointer<float>(1), 64); });
  };
  EXPECT_THAT(add([]() -> float* { return nullptr; }), Finds("bad-parameter", "asc_add: src0 is a null pointer"));
  EXPECT_THAT(add([&] { return global.data(); }),
              Finds("bad-parameter", "src0 must be in UB, and is at offset 0 of an allocation"));
  EXPECT_THAT(add([] { return Pointer<float>(2) + 1; }), Finds("misaligned", "rearrange_test.cc"));
}

TEST(CApi, IsValidCAndPicksOverloadsByTheirPointers) {
  const Project project;
  project.Write("calls.c", R"(#include "c_api/asc_simd.h"
    __aicore__ void calls(__ubuf__ half* h, __ubuf__ float* f, __cbuf__ half* l1) {
      asc_mul_scalar(h, h, 2.0f, 128);
      asc_add_scalar_sync(f, f, 2, 64);
      asc_duplicate(h, 0, 1, 1, 8);
      asc_fill_value_config shape = {.repeat = 1, .blk_num = 1};
      asc_fill_l1(l1, (half)1, shape);
      uint32_t index;
      if ASC_IS_AIV asc_get_reduce_max_cnt(f, &index);
    })");
  EXPECT_EQ(project.Run({"belay-cc", "-std=c11", "-Wall", "-Wextra", "-Werror", "-c", "calls.c"}).errors, "");
  project.Write("refused.c", "#include \"c_api/asc_simd.h\"\nvoid f(void) { asc_get_status(); }");
  EXPECT_THAT(project.Run({"belay-cc", "-c", "refused.c"}).errors,
              testing::HasSubstr("Belay does not support asc_get_status"));
}

}  // namespace
}  // namespace belay::test
