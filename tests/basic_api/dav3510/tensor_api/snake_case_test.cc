#include <numeric>

#include "tensor_api/experimental/vector_compute.h"
#include "tensor_api/tensor.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

namespace te = asc::te;
namespace ex = te::experimental;
using testing::ElementsAre;

void Settle() { AscendC::PipeBarrier<PIPE_ALL>(); }

TEST(SnakeCase, LayoutsAreThoseOfTheOlderNames) {
  using namespace te;
  constexpr auto rows = make_layout(make_shape(4, 6), make_stride(8, _1{}));
  static_assert(is_layout_v<decltype(rows)> && std::is_same_v<get_layout_pattern<decltype(rows)>, nd_layout_ptn>);
  EXPECT_THAT((std::array<int64_t, 8>{size(rows), rows.capacity(), cosize(rows), coshape(rows), rank(rows),
                                      get<1>(rows.shape()), crd2idx(make_coord(2, 3), rows), size(select<1>(rows))}),
              ElementsAre(24, 32, 30, 30, 2, 6, 19, 6));
  const auto blocked = make_frame_layout<nz_layout_ptn, layout_trait_default<int8_t>>(20, 40);
  EXPECT_EQ((get<1, 0>(get_shape(blocked))), 32);
  EXPECT_EQ(get_stride(blocked), get_stride(make_frame_layout<nz_layout_ptn, 32>(20, 40)));
  EXPECT_EQ(rank(squeeze<0>(make_layout(make_shape(_1{}, 3, 5)))), 2);
}

struct RectifyingTrait {
  using trait_type = te::l0c_to_gm_trait;
  static constexpr trait_type value = {te::round_mode::default_round, true, false};
};

TEST(SnakeCase, MultipliesRegionsWithAtomsAndWithout) {
  std::vector<half> left(32 * 16), right(16 * 16);
  for (int i = 0; i < 32 * 16; ++i) left[i] = half(i % 7 - 3);
  for (int i = 0; i < 16; ++i) right[i * 16 + (i + 1) % 16] = half(2);
  const DeviceBuffer<half> a(left), b(right);
  const DeviceBuffer<float> plain(256), rectified(256);
  RunKernel({.cube = 1, .vector = 0}, [&] {
    using namespace te;
    const auto global = [](auto* data, int rows) {
      return make_tensor(make_mem_ptr(data), make_frame_layout<nd_ext_layout_ptn>(rows, 16));
    };
    const auto nz = make_frame_layout<nz_layout_ptn>(16, 16);
    const auto a1 = make_tensor(make_mem_ptr<location::l1, half>(0), nz),
               b1 = make_tensor(make_mem_ptr<location::l1, half>(512), nz);
    const auto a0 = make_tensor(make_mem_ptr<location::l0a, half>(0), nz);
    const auto b0 =
        make_tensor(make_mem_ptr(make_mem_ptr<location::l0b, half>(0).get()), make_frame_layout<zn_layout_ptn>(16, 16));
    const auto c0 = make_tensor(make_mem_ptr<location::l0c, float>(0), nz);
    copy(make_copy(copy_gm_to_l1{}), a1, global(a.data(), 32), zero_coord, make_coord(16, 0), make_shape(16, 16));
    copy(b1, slice(global(b.data(), 16), make_coord(0, 0), make_shape(16, 16)));
    Settle();
    copy(make_copy(copy_l1_to_l0a{}, l1_to_l0a_trait_default{}), a0, a1);
    copy(b0, b1);
    Settle();
    mmad(make_mmad(mmad_operation{}).with({16, 16, 16, unit_flag_mode::disable, true}), c0, a0, b0);
    Settle();
    copy(global(plain.data(), 16), c0);
    copy(make_copy(copy_l0c_to_gm{}, RectifyingTrait{}).with(l0c_to_gm_params{}), global(rectified.data(), 16), c0);
  });
  const std::vector<float> products = plain.Read(), positive = rectified.Read();
  for (int i = 0; i < 256; ++i) {
    const float expected = 2 * float(left[256 + i / 16 * 16 + (i + 15) % 16]);
    ASSERT_EQ(products[i], expected) << i;
    ASSERT_EQ(positive[i], std::max(expected, 0.0F)) << i;
  }
}

/// The first four results of `body`, which gets 1, 2, 3 and so on in UB, and a tensor of 99s to store into.
template <typename T = float, typename Result = T>
std::vector<Result> Stored(const auto& body) {
  std::vector<T> values(256);
  std::iota(values.begin(), values.end(), T(1));
  const DeviceBuffer<T> x(values);
  const DeviceBuffer<Result> y(256, Result(99));
  RunKernel([&] {
    using namespace te;
    const auto line = make_layout(make_shape(256), make_stride(1));
    const auto src = make_tensor(make_mem_ptr<location::ub, T>(0), line);
    const auto dst = make_tensor(make_mem_ptr<location::ub, Result>(2048), line);
    copy(src, make_tensor(make_mem_ptr(x.data()), line));
    copy(dst, make_tensor(make_mem_ptr(y.data()), line));
    Settle();
    __VEC_SCOPE__ { body(dst, src); }
    Settle();
    copy(make_copy(copy_ub_to_gm{}), make_tensor(make_mem_ptr<location::gm>(y.data()), line), dst);
  });
  std::vector<Result> result = y.Read();
  result.resize(4);
  return result;
}

#define EXPECT_LANES(T, Result, expression, ...)               \
  EXPECT_THAT((Stored<T, Result>([](auto& dst, auto& src) {    \
                [[maybe_unused]] const auto x = ex::load(src); \
                ex::store(dst, (expression));                  \
              })),                                             \
              ElementsAre(__VA_ARGS__))
#define EXPECT_FLOATS(expression, ...) EXPECT_LANES(float, float, expression, __VA_ARGS__)

constexpr ex::cast_options kFloor = {ex::cast_layout::zero, ex::cast_round_mode::floor, ex::cast_sat_mode::not_sat};

TEST(RegisterTensors, Compute) {
  EXPECT_FLOATS((10.0F - x) * x / (x + 0.0F), 9, 8, 7, 6);
  EXPECT_FLOATS(max(abs(neg(x)), 2.0F) + min(3.0F, sqrt(x * x)), 3, 4, 6, 7);
  EXPECT_FLOATS(leaky_relu(x - 3.0F, 0.5F) + relu(x - 3.0F), -1, -0.5, 0, 2);
  EXPECT_FLOATS(fma(x, x, ex::fill(1.0F)) + axpy(x, x, 2.0F), 5, 11, 19, 29);
  EXPECT_FLOATS(exp_diff(x, x) + abs_diff(x, ex::fill(2.0F)) + exp(ln(x / x)), 3, 2, 3, 4);
  EXPECT_FLOATS(select((x > 1.0F) & !(x == 3.0F), x, ex::fill(0.0F)), 0, 2, 0, 4);
  EXPECT_FLOATS(trunc(x * -0.75F), 0, -1, -2, -3);
  EXPECT_FLOATS((ex::reduce_sum<ex::reduce_scope::datablock, float>(x)), 36, 100, 164, 228);
  EXPECT_FLOATS(reduce_max(x) + ex::reduce_min<ex::reduce_scope::datablock>(x), 65, testing::_, 17, 25);
  EXPECT_FLOATS(deinterleave(x, x).second + interleave(x, x).first, 3, 5, 8, 10);
  EXPECT_LANES(float, int32_t, (ex::cast<int32_t, kFloor>(x * -0.5F)), -1, -1, -2, -2);
  EXPECT_LANES(int32_t, float, ex::cast<float>((x << 2 | x >> x) ^ 1), 5, 9, 13, 17);
  EXPECT_LANES(uint32_t, uint32_t, mull(x, ex::fill(0x80000000U)).second + add_carry(x, x).first, 2, 5, 7, 10);
}

TEST(RegisterTensors, CarryTheirMasks) {
  uint32_t remain = 2;
  EXPECT_THAT(
      Stored([&](auto& dst, auto& src) { store(dst, ex::load(src).with_mask(ex::update_mask<float>(remain)) + 1.0F); }),
      ElementsAre(2, 3, 99, 99));
  EXPECT_EQ(remain, 0);
  EXPECT_FLOATS(x + ex::fill(5.0F, (ex::make_mask<ex::mask_pattern::every3, float>())), 6, 2, 3, 9);
  EXPECT_FLOATS(ex::fill(5.0F, ex::none_mask<float>()), 99, 99, 99, 99);
}

TEST(RegisterTensors, LoadAndStoreInEachMode) {
  using Load = ex::load_sideband_mode;
  EXPECT_FLOATS(ex::load(src, te::make_coord(8)), 9, 10, 11, 12);
  EXPECT_FLOATS(ex::load<Load::deintlv>(src).second, 2, 4, 6, 8);
  EXPECT_FLOATS(ex::load_broadcast(src, te::make_coord(5)), 6, 6, 6, 6);
  EXPECT_LANES(int16_t, int16_t, ex::load<Load::upsample>(src) + ex::load<Load::downsample>(src), 2, 4, 7, 9);
  EXPECT_LANES(int16_t, int32_t, ex::cast<int32_t>(ex::load<Load::unpack>(src)), 1, 2, 3, 4);
  EXPECT_THAT(Stored([](auto& dst, auto& src) { store(dst, ex::load(src), ex::fill(0.0F)); }), ElementsAre(1, 0, 2, 0));
  EXPECT_THAT(Stored([](auto& dst, auto& src) {
                ex::store<ex::store_sideband_mode::store_1st>(dst, te::make_coord(1), ex::load(src));
              }),
              ElementsAre(99, 1, 99, 99));
  EXPECT_THAT(
      Stored<int16_t>([](auto& dst, auto& src) { ex::store<ex::store_sideband_mode::pack>(dst, ex::load(src)); }),
      ElementsAre(1, 3, 5, 7));
}

}  // namespace
}  // namespace belay::test
