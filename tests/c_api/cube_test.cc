#include <bit>

#include "c_api/asc_simd.h"
#include "tests/support/fractals.h"

namespace belay::test {
namespace {

using enum FractalOrder;

template <typename T>
T* At(uint32_t offset = 0) {
  return reinterpret_cast<T*>(asc_get_phy_buf_addr(offset));
}

constexpr uint16_t kM = 32, kN = 48, kK = 64;

struct Operands {
  Random random{1};
  Matrix a{kM, kK, random, 7}, b{kK, kN, random, 7};
  Matrix product = a * b;
};

template <typename Sum>
void StoreRows(const DeviceBuffer<Sum>& out) {
  asc_set_l0c_copy_params(1, 0, 0);
  asc_copy_l0c2gm_sync(out.data(), At<Sum>(), kN, kM, kN, kM, 0, NoQuant, 0, false, true);
}

TEST(CApi, MultipliesRowMajorMatricesAndAddsABias) {
  Operands in;
  const DeviceBuffer<half> a(in.a.As<half>()), b(in.b.As<half>()), bias(Counting<half>(64));
  const DeviceBuffer<float> out(kM * kN);
  RunKernel(kOneCubeCore, [&] {
    asc_copy_gm2l1_nd2nz(At<half>(), a.data(), 1, kM, kK, 0, kK, kM, 1, 0);
    asc_copy_gm2l1_nd2nz(At<half>(8192), b.data(), 1, kK, kN, 0, kN, kK, 1, 0);
    asc_copy_gm2l1(At<void>(16384), bias.data(), 128);
    asc_sync_notify(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);
    asc_sync_wait(PIPE_MTE2, PIPE_MTE1, EVENT_ID0);
    for (uint16_t band = 0; band < kM / 16; ++band)
      asc_copy_l12l0a(At<half>() + band * 16 * kK, At<half>(), band, kK / 16, kM / 16, 0);
    for (uint16_t step = 0; step < kK / 16; ++step)
      asc_copy_l12l0b_trans(At<half>() + step * 16 * kN, At<half>(8192), step, kN / 16, kK / 16, 0, false, 0);
    asc_copy_l12bt_sync(0, At<void>(16384), 1, 1, 2, 0, 0);
    asc_set_mmad_direction_n();
    asc_mmad_sync(At<float>(), At<half>(), At<half>(), kM, kK, kN, 0, false, true, false);
    asc_set_mmad_direction_m();
    StoreRows(out);
  });
  for (size_t i = 0; i < in.product.values.size(); ++i) in.product.values[i] += i % kN + 1;
  EXPECT_EQ(out.Read(), in.product.As<float>());
}

TEST(CApi, LoadsTransposedOperandsAsImages) {
  const Operands in;
  const DeviceBuffer<float> a(Fractals(in.a.Transposed(), 8, kDownColumns).As<float>()),
      b(Fractals(in.b, 8, kDownColumns).As<float>());
  const DeviceBuffer<float> out(kM * kN);
  RunKernel(kOneCubeCore, [&] {
    asc_copy_gm2l1(At<float>(), a.data(), 0, a.bytes() / 512, 1, 0);
    asc_copy_gm2l1_sync(At<void>(8192), b.data(), b.bytes());
    asc_l13d_fmatrix_config image;
    image.l1_height = 1, image.l1_width = kK;
    asc_set_l13d_fmatrix(image);
    asc_set_l13d_fmatrix_b(image);
    asc_set_l13d_size(0);
    asc_set_l13d_padding(half{0});
    asc_copy_l12l0b(At<float>(), At<float>(8192), kN, kK, 0, 0, 1, 1, 1, 1, 1, 1, false, false, false, true, kN);
    asc_load3d_v2_config repeat;
    repeat.rpt_stride = 1, repeat.rpt_time = kK / 16;
    asc_set_l13d_rpt(repeat);
    asc_copy_l12l0a_sync(At<float>(), At<float>(), kM, 16, 0, 0, 1, 1, 1, 1, 1, 1, false, false, true, false, kM);
    asc_enable_hf32();
    asc_enable_hf32_trans(1);
    EXPECT_EQ(asc_get_ctrl() >> 46 & 3, 3);
    asc_set_fp32_mode();
    asc_set_mmad_direction_m();
    asc_mmad_sync(At<float>(), At<float>(), At<float>(), kM, kK, kN, 0, 0, 0, true, false, false, true);
    StoreRows(out);
  });
  EXPECT_EQ(out.Read(), in.product.As<float>());
}

TEST(CApi, DequantisesAFourBitProductThroughL1) {
  Operands in;
  const DeviceBuffer<uint8_t> a(Packed<int4b_t>(Fractals(in.a, 64, kAlongRows))),
      b(Packed<int4b_t>(Fractals(in.b.Transposed(), 64, kDownColumns)));
  const DeviceBuffer<uint64_t> scales(kN, std::bit_cast<uint32_t>(0.5F));
  const DeviceBuffer<half> by_column(kM * kN), by_scalar(kM * kN);
  RunKernel(kOneCubeCore, [&] {
    asc_copy_gm2l0a(At<int4b_t>(), reinterpret_cast<int4b_t*>(a.data()), 0, 2, 1, 0);
    asc_copy_gm2l0b(At<int4b_t>(), reinterpret_cast<int4b_t*>(b.data()), 0, 3, 1, 0);
    asc_copy_gm2l1_sync(At<void>(), scales.data(), scales.bytes());
    asc_copy_l12fb(At<void>(256), At<void>(), scales.bytes());
    asc_set_l0c2gm_config(1, 2, true);
    EXPECT_THAT((std::array{asc_get_l0c2gm_relu(), asc_get_l0c2gm_prequant(), asc_get_l0c2gm_unitflag()}),
                testing::ElementsAre(1, 2, 1));
    asc_mmad_s4_sync(At<int32_t>(), At<int4b_t>(), At<int4b_t>(), kM, kK, kN, 0, false, false, true);
    asc_copy_l0c2l1_sync(At<half>(), At<int32_t>(), kN, kM, kM, kM, 0, VDEQF16, 0, false, false);
    asc_copy_l12gm(by_column.data(), At<void>(), 1, by_column.bytes() / 32, 0, 0);
    asc_set_l0c_copy_prequant(std::bit_cast<uint32_t>(0.5F));
    asc_copy_l0c2gm(by_scalar.data(), At<int32_t>(), kN, kM, kM, kM, 0, DEQF16, 0, false, false);
  });
  for (double& value : in.product.values) value /= 2;
  EXPECT_TRUE(by_column.Read() == Fractals(in.product, 16, kDownColumns).As<half>());
  EXPECT_TRUE(by_scalar.Read() == by_column.Read());
}

TEST(CApi, MultipliesFilledOperandsDenselyAndSparsely) {
  const DeviceBuffer<int32_t> dense(kM * kN), sparse(kM * kN);
  RunKernel(kOneCubeCore, [&] {
    asc_fill_value_config shape;
    shape.repeat = 1, shape.blk_num = 64;
    asc_fill_l0a(At<uint32_t>(), 0x01020304U, shape);
    asc_fill_l0b(At<uint32_t>(), 0x01010101U, shape);
    asc_fill_l1(At<uint32_t>(), 0x02020202U, shape);
    asc_fill_l1_sync(At<uint32_t>(2048), 0xAAAAAAAAU, shape);
    asc_mmad_sync(At<int32_t>(), At<int8_t>(), At<int8_t>(), kM, kK, kN, 0, false, false, true);
    StoreRows(dense);
    asc_copy_l12l0b_sparse_sync(At<int8_t>(), At<int8_t>(), At<void>(2048), 0, 3);
    asc_mmad_sparse_sync(At<int32_t>(), At<int8_t>(), At<int8_t>(), kM, kK, kN, 0, false, true);
    StoreRows(sparse);
    asc_copy_l12l0a_trans_sync(At<int8_t>(), At<int8_t>(), 0, 2, 1, 1, false, 0);
    asc_mmad_sparse_sync(At<int32_t>(), At<int8_t>(), At<int8_t>(), kM, kK, kN, 0, false, false);
    asc_set_atomic_add_int();
    StoreRows(sparse);
    asc_set_atomic_none();
  });
  EXPECT_THAT(dense.Read(), testing::Each(16 * (4 + 3 + 2 + 1)));
  EXPECT_THAT(sparse.Read(), testing::Each(2 * 16 * 2 * (2 + 1) + 16 * 2 * (2 + 2)));
}

TEST(CApi, SpreadsAndThinsBlocksOnTheWayToL1) {
  using Copy = void (*)(void*, const void*, uint32_t);
  const struct {
    Copy copy;
    size_t from, to;
  } modes[] = {{asc_copy_gm2l1_pad1, 1, 32}, {asc_copy_gm2l1_pad2, 1, 16}, {asc_copy_gm2l1_pad3, 2, 16},
               {asc_copy_gm2l1_pad4, 4, 16}, {asc_copy_gm2l1_pad5, 8, 16}, {asc_copy_gm2l1_pad6, 32, 4},
               {asc_copy_gm2l1_pad7, 32, 8}, {asc_copy_gm2l1_pad8, 32, 16}};
  const DeviceBuffer<uint8_t> in(Counting<uint8_t>(64));
  for (const auto& mode : modes) {
    std::vector<uint8_t> expected(64 / mode.from * mode.to);
    for (size_t i = 0; i < expected.size(); ++i)
      expected[i] = i % mode.to < mode.from ? i / mode.to * mode.from + i % mode.to + 1 : 99;
    RunKernel(kOneCubeCore, [&] {
      asc_set_l13d_padding(uint64_t{99});
      mode.copy(At<void>(), in.data(), 64);
      EXPECT_EQ(ReadOnChip(AscendC::LocalTensor<uint8_t>(AscendC::TPosition::A1, 0, expected.size())), expected);
    });
  }
}

TEST(Intrinsics, FillBlocksWithGapsBetween) {
  RunKernel(kOneCubeCore, [] {
    constexpr int64_t kBlocks = 1 << 16, kGap = int64_t{1} << 32;
    create_cbuf_matrix(nullptr, 1 + 3 * kBlocks, 0x00020002U);
    pipe_barrier(PIPE_ALL);
    create_cbuf_matrix(nullptr, 2 + kBlocks + kGap, half{1});
    std::vector<uint16_t> expected(48, 0x3C00);
    std::fill_n(expected.begin() + 16, 16, 2);
    EXPECT_EQ(ReadOnChip(AscendC::LocalTensor<uint16_t>(AscendC::TPosition::A1, 0, 48)), expected);
  });
}

TEST(Intrinsics, MultiplyMatricesFromOffsets) {
  const Operands in;
  const DeviceBuffer<half> a(in.a.As<half>()), b(in.b.As<half>());
  const DeviceBuffer<float> out(kM * kN);
  RunKernel(kOneCubeCore, [&] {
    const auto at = [](uintptr_t offset) { return reinterpret_cast<half*>(offset); };
    auto* sums = reinterpret_cast<float*>(get_imm(0));
    copy_gm_to_cbuf_multi_nd2nz_b16(at(0), a.data(), 0, 1, kM, kK, 0, kK, kM, 1, 0);
    copy_gm_to_cbuf_multi_nd2nz_b16(at(8192), b.data(), 0, 1, kK, kN, 0, kN, kK, 1, 0);
    pipe_barrier(PIPE_ALL);
    for (uint16_t band = 0; band < kM / 16; ++band)
      load_cbuf_to_ca(at(band * 32 * kK), at(0), band, kK / 16, kM / 16, 0, 0, false, inc);
    for (uint16_t step = 0; step < kK / 16; ++step)
      load_cbuf_to_cb(at(step * 32 * kN), at(8192), step, kN / 16, kK / 16, 0, 0, true, inc);
    pipe_barrier(PIPE_ALL);
    mad(sums, at(0), at(0), kM, kK, kN, 0, false, false, true);
    pipe_barrier(PIPE_ALL);
    set_nd_para(1);
    copy_matrix_cc_to_gm(out.data(), sums, 0, kN, kM, kN, kM, 0, NoQuant, 0, false, true);
  });
  EXPECT_EQ(out.Read(), in.product.As<float>());
}

}  // namespace
}  // namespace belay::test
