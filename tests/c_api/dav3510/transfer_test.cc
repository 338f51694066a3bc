// The C API of dav-3510 outside vector functions.
#include "c_api/asc_simd.h"
#include "tests/support/fractals.h"

namespace belay::test {
namespace {

using testing::ElementsAre;

template <typename T>
T* At(uint32_t offset = 0) {
  return reinterpret_cast<T*>(asc_get_phy_buf_addr(offset));
}

TEST(CApiOnDav3510, CopiesStridedBurstsInLoops) {
  const DeviceBuffer<int32_t> in(Counting<int32_t>(32)), out(12, -1);
  RunKernel([&] {
    asc_set_copy_pad_val(int32_t{77});
    asc_set_gm2ub_loop_size(2, 1);
    asc_set_gm2ub_loop1_stride(64, 64);
    asc_lock(PIPE_MTE2, 0);
    asc_copy_gm2ub_align(At<int32_t>(), in.data(), 2, 8, 1, 0, true, asc_load_l2_cache_mode::NOTALLOC_KEEP, 20, 32);
    asc_unlock(PIPE_MTE2, 0);
    asc_lock(PIPE_MTE3, 0);
    asc_copy_ub2gm(out.data(), At<int32_t>(), 4, 12, 12, 32);
    asc_unlock(PIPE_MTE3, 0);
  });
  const std::vector<int32_t> x = in.Read();
  EXPECT_THAT(out.Read(), ElementsAre(77, x[0], x[1], 77, x[5], x[6], 77, x[16], x[17], 77, x[21], x[22]));
  EXPECT_THAT(TryKernel([&] { asc_copy_gm2ub(At<void>(), in.data(), 2, 8, 8, 12); }),
              Finds("bad-parameter", "dst_stride is 12"));
}

TEST(CApiOnDav3510, TransposesAGrid) {
  const DeviceBuffer<int16_t> in(std::vector<int16_t>{1, 2, 3, 4, 5, 6}), out(8);
  RunKernel([&] {
    asc_ndim_pad_count_config padding;
    padding.loop1_rp_count = 1;
    asc_set_ndim_pad_count(padding);
    asc_set_ndim_pad_value(int16_t{9});
    asc_set_ndim_loop0_stride(1, 3);
    asc_set_ndim_loop1_stride(2, 1);
    asc_ndim_copy_gm2ub_sync(At<int16_t>(), in.data(), 2, 3, 1, 1, 1, 0, 0, true, 0);
    asc_copy_ub2gm_align(out.data(), At<int16_t>(), 16);
  });
  EXPECT_THAT(out.Read(), ElementsAre(1, 4, 2, 5, 3, 6, 9, 9));
}

TEST(CApiOnDav3510, MultipliesRowMajorMatrices) {
  constexpr uint16_t kM = 32, kN = 48, kK = 64;
  Random random{1};
  const Matrix a{kM, kK, random, 7}, b{kK, kN, random, 7};
  const DeviceBuffer<half> left(a.As<half>()), right(b.As<half>());
  const DeviceBuffer<float> out(kM * kN);
  const auto store = [&](uint64_t quant_post) {
    asc_set_l0c2gm_nz2nd(1, 0, 0);
    asc_copy_l0c2gm(out.data(), At<float>(), kN, kM, kN, kM, 0, 0, 0, NoQuant, 0, false, true, quant_post, 0, false, 0,
                    false, false, false, false);
  };
  RunKernel(kOneCubeCore, [&] {
    asc_set_gm2l1_nz_para(uint64_t{kM} << 32 | 1 << 16 | 1);
    asc_copy_gm2l1_nd2nz(At<half>(), left.data(), 2 * kK, 0, kM, kK, 0, false);
    asc_set_gm2l1_nz_para(uint64_t{kK} << 32 | 1 << 16 | 1);
    asc_copy_gm2l1_nd2nz_sync(At<half>(8192), right.data(), 2 * kN, 0, kK, kN, 0, false);
    asc_copy_l12l0a(At<half>(), At<half>(), 0, 0, kM / 16, kK / 16, kM / 16, kM / 16);
    asc_copy_l12l0b_transpose_sync(At<half>(), At<half>(8192), 0, 0, kK / 16, kN / 16, kK / 16, kN / 16);
    asc_mmad_sync(At<float>(), At<half>(), At<half>(), kM, kK, kN, 0, true, false, true);
    store(0);
  });
  EXPECT_EQ(out.Read(), (a * b).As<float>());
  const auto through_intrinsics = [&] {
    asc_set_gm2l1_nz_para(uint64_t{kK} << 32 | 1 << 16 | 1);
    asc_copy_gm2l1_nd2nz_sync(At<half>(), right.data(), 2 * kN, 0, kK, kN, 0, false);
    load_cbuf_to_ca(At<half>(), At<half>(), 0, 0, kK / 16, kM / 16, kK / 16, kM / 16, true);
    load_cbuf_to_cb(At<half>(), At<half>(), 0, 0, kK / 16, kN / 16, kK / 16, kN / 16, true);
    asc_sync();
    asc_mmad_sync(At<float>(), At<half>(), At<half>(), kM, kK, kN, 0, true, false, true);
    store(0);
  };
  RunKernel(kOneCubeCore, through_intrinsics);
  std::vector<float> gram = (b.Transposed() * b).As<float>();
  gram.resize(kM * kN);
  EXPECT_EQ(out.Read(), gram);
  EXPECT_THAT(TryKernel(kOneCubeCore, [&] { store(1); }), Finds("unsupported", "after quantisation"));
}

TEST(CApiOnDav3510, CountsAtomicallyAcrossCores) {
  const DeviceBuffer<uint32_t> counters(2, 0);
  RunKernel({.blocks = 7}, [&] {
    asc_atomic_add(counters.data(), 3U);
    asc_atomic_inc(counters.data() + 1, 4U);
  });
  EXPECT_THAT(counters.Read(), ElementsAre(21, 2));
}

}  // namespace
}  // namespace belay::test
