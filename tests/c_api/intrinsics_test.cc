// The compiler's intrinsics that have no twin among the asc_ calls' own tests: packed forms, lists and scalars.
#include "tests/c_api/twins.h"
#include "tests/support/fractals.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;

TEST(Intrinsics, PackedFormsGiveTheBitsOfBasicApi) {
  EXPECT_TWINS((vadd(Pointer<half>(0), Pointer<half>(1), Pointer<half>(2), 0x0300'0A09'1101'0302)),
               (Add(Tensor<half>(0), Tensor<half>(1), Tensor<half>(2), 128, 3, {2, 3, 1, 17, 9, 10})));
  EXPECT_TWINS((vexp(Pointer<float>(0), Pointer<float>(1), 0x0200'0911'0003'0002)),
               (Exp(Tensor<float>(0), Tensor<float>(1), 64, 2, {2, 3, 17, 9})));
  EXPECT_TWINS((vmuls(Pointer<float>(0), Pointer<float>(1), 3, 0x0200'0911'0003'0002)),
               (Muls(Tensor<float>(0), Tensor<float>(1), 3.0F, 64, 2, {2, 3, 17, 9})));
  EXPECT_TWINS((copy_ubuf_to_ubuf(Pointer<half>(0), Pointer<half>(1), 0x0005'0004'0002'0030)),
               (DataCopy(Tensor<half>(0), Tensor<half>(1), DataCopyParams{3, 2, 4, 5})));
  EXPECT_THAT(TryKernel([] { vabs(Pointer<half>(0), Pointer<half>(1), 0x0101'0808'0001'0001); }),
              Finds("unsupported", "from bit 48 to 55"));
}

TEST(Intrinsics, NarrowingFormsGiveTheBitsOfBasicApi) {
  EXPECT_TWINS(
      (vaddreluconv_f322f16(Pointer<half>(0), Pointer<float>(1), Pointer<float>(2), 2, 1, 1, 1, 4, 8, 8, false)),
      (AddReluCast(Tensor<half>(0), Tensor<float>(1), Tensor<float>(2), 128)));
  EXPECT_TWINS(
      (vsubreluconv_f162s8(Pointer<int8_t>(0), Pointer<half>(1), Pointer<half>(2), 1, 1, 1, 1, 4, 8, 8, false)),
      (SubReluCast(Tensor<int8_t>(0), Tensor<half>(1), Tensor<half>(2), 128)));
  EXPECT_TWINS((vmulconv_f162s8(Pointer<int8_t>(0), Pointer<half>(1), Pointer<half>(2), 1, 1, 1, 1, 4, 8, 8)),
               (MulCast(Tensor<int8_t>(0), Tensor<half>(1), Tensor<half>(2), 128)));
}

TEST(Intrinsics, ListsOfAddressesGiveTheBitsOfBasicApi) {
  static uint64_t blocks[32];
  for (size_t i = 0; i < 32; ++i) blocks[i] = i / 16 * kSlotBytes + i % 16 * 96;
  EXPECT_TWINS((for (size_t i = 0; i < 4; ++i) set_va_reg_sb(static_cast<ub_addr8_t>(i), blocks + 8 * i);
                scatter_vnchwconv_b16(VA0, VA2, 2, 1, 2)),
               (TransDataTo5HD<half>(blocks, blocks + 16, {false, false, 2, 1, 2})));

  static uint16_t taken[4];
  EXPECT_TWINS(
      (float* lists[] = {Pointer<float>(1), Pointer<float>(2), Pointer<float>(3), nullptr};
       vmrgsort4(Pointer<float>(0), lists, 0x0007'0008'0009, 0x1701); asc_sync();
       EXPECT_EQ(get_vms4_sr(), taken[0] | taken[1] << 16 | int64_t{taken[2]} << 32)),
      (const uint16_t lengths[] = {9, 8, 7, 0};
       MrgSort(Tensor<float>(0), MrgSortSrcList(Tensor<float>(1), Tensor<float>(2), Tensor<float>(3), Tensor<float>(3)),
               {lengths, true, 7, 1});
       GetMrgSortResult(taken[0], taken[1], taken[2], taken[3])));
}

TEST(Intrinsics, ThePackedFixpipeShiftsAndSaturatesToSixteenBits) {
  constexpr uint64_t kEdge = 16, kDepth = 64;
  const auto store = [](uint32_t left_bytes, uint64_t shift) {
    const DeviceBuffer<int16_t> out(kEdge * kEdge);
    RunKernel(kOneCubeCore, [&] {
      create_ca_matrix(nullptr, 2 << 16 | 1, left_bytes);
      create_cb_matrix(nullptr, 2 << 16 | 1, 0x64646464U);
      pipe_barrier(PIPE_ALL);
      mad(static_cast<int32_t*>(nullptr), static_cast<int8_t*>(nullptr), static_cast<int8_t*>(nullptr), kEdge, kDepth,
          kEdge, 0, false, false, true);
      pipe_barrier(PIPE_ALL);
      set_nd_para(1);
      set_quant_pre((shift - 1) << 32);
      copy_matrix_cc_to_gm(out.data(), static_cast<int32_t*>(nullptr), kEdge << 4 | kEdge << 16 | kEdge << 32,
                           kEdge | uint64_t{SHIFTS322S16} << 34 | uint64_t{1} << 43);
    });
    return out.Read();
  };
  // Each sum is 64 products with 100.
  EXPECT_THAT(store(0xF9F9F9F9U, 9), testing::Each(-88));  // -44,800 / 512 is -87.5.
  EXPECT_THAT(store(0x64646464U, 1), testing::Each(INT16_MAX));
}

TEST(Intrinsics, ScalarStoresPassTheCacheAndAddAtomically) {
  const DeviceBuffer<int32_t> words(std::vector<int32_t>{100, 0, 0});
  RunKernel({.blocks = 5}, [&] {
    set_st_atomic_cfg(ATOMIC_S32, ATOMIC_SUM);
    st_atomic<int32_t>(3, words.data());
    while (ld_dev(words.data(), 0) != 115) {
    }
    if (get_coreid() == 4) st_dev(7, words.data(), 8);
  });
  EXPECT_THAT(words.Read(), ElementsAre(115, 0, 7));
  EXPECT_THAT(TryKernel([&] { st_atomic<int32_t>(3, words.data()); }), Finds("bad-parameter", "set_st_atomic_cfg"));
}

template <typename T>
std::vector<T> AddOnFiveCores(atomic_type_t type) {
  const DeviceBuffer<T> elements(std::vector<T>(3, T(1)));
  RunKernel({.blocks = 5}, [&] {
    set_st_atomic_cfg(type, ATOMIC_SUM);
    st_atomic<T>(T(-3), elements.data() + 1);
  });
  return elements.Read();
}

TEST(Intrinsics, AtomicStoresOfNarrowTypesLeaveTheirNeighboursAlone) {
  EXPECT_THAT(AddOnFiveCores<int8_t>(ATOMIC_S8), ElementsAre(1, -14, 1));
  EXPECT_THAT(AddOnFiveCores<int16_t>(ATOMIC_S16), ElementsAre(1, -14, 1));
  EXPECT_EQ(static_cast<float>(AddOnFiveCores<half>(ATOMIC_F16)[1]), -14);
  EXPECT_EQ(static_cast<float>(AddOnFiveCores<bfloat16_t>(ATOMIC_BF16)[1]), -14);
}

TEST(Intrinsics, ScalarConversionsRoundAsTheirLettersSay) {
  EXPECT_THAT((std::array{conv_f322s32r(2.5F), conv_f322s32a(2.5F), conv_f322s32f(-2.5F), conv_f322s32c(-2.5F)}),
              ElementsAre(2, 3, -3, -2));
  EXPECT_EQ(static_cast<float>(conv_f322f16o(1 + 0x1p-20F)), 1 + 0x1p-10F);
}

}  // namespace
}  // namespace belay::test
