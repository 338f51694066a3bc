// The algebra of layouts, against the vendor's worked examples and against laws on seeded shapes.
#include <gmock/gmock.h>

#include <random>
#include <set>

#include "belay/basic_api/tensor_api/all.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

using namespace AscendC::Te;
using std::tuple;

TEST(TeLayout, MatchesTheDocumentedExamples) {
  const auto layout = Layout(MakeShape(4, 2), MakeStride(4, 1));
  EXPECT_EQ(tuple(layout.Rank()(), layout.Size(), layout.Capacity(), layout(MakeCoord(1, 1))), tuple(2, 8, 16, 5));
  EXPECT_EQ(layout.Get<1>(), tuple(4, 1));
  static_assert(decltype(layout)::depth == 1 && decltype(layout)::rank == 2);

  const auto sparse = MakeLayout(MakeShape(10, 20, 30), MakeStride(1, 100, 2000));
  EXPECT_EQ(tuple(Coshape<0, 1>(sparse), Cosize<1>(sparse), Capacity<0, 1>(sparse), Rank<0>(sparse)()),
            tuple(1910, 1901, 2000, 1));
  EXPECT_EQ((Select<0, 2>(sparse).Stride()), tuple(1, 2000));
  EXPECT_EQ(MakeLayout(MakeShape(8, 16, 32)).Stride(), tuple(512, 32, 1));
  const auto nested = MakeLayout(MakeShape(MakeShape(2, 3), MakeShape(2, 4)));
  EXPECT_EQ(nested.Stride(), tuple(tuple(1, 4), tuple(2, 12)));
  EXPECT_EQ(Get<1>(nested).Shape(), tuple(2, 4));

  const auto padded = MakeLayout(MakeShape(_1{}, _4{}, _1{}), MakeStride(_4{}, _1{}, _1{}));
  static_assert(std::is_same_v<decltype(Squeeze<0, 1, 2>(padded)), Layout<tuple<_4>, tuple<_1>>>);
  static_assert(std::is_same_v<decltype(Squeeze(padded, MakeCoord(_1{}, _, _1{}))), Layout<tuple<_4>, tuple<_1>>>);
  EXPECT_EQ(Squeeze<0>(MakeFrameLayout<NZLayoutPtn, half>(1, 32, 64)).Shape(), tuple(tuple(16, 2), tuple(16, 4)));

  static_assert(
      std::is_same_v<GetLayoutPattern<decltype(MakeFrameLayout<ZNLayoutPtn, LayoutTraitDefault<float>>(16, 16))>,
                     ZNLayoutPtn>);
  static_assert(std::is_same_v<GetLayoutPattern<decltype(MakeLayout(MakeShape(_16{}, _16{})))>, NDLayoutPtn>);
  static_assert(std::is_same_v<GetLayoutPattern<decltype(MakeLayout(MakeShape(16, 16), MakeStride(16, 1)))>,
                               AscendC::Std::ignore_t>);
}

/// `place` is where the documentation's table puts an element.
template <typename Pattern, typename Trait>
void ExpectLaws(const std::function<int64_t(int64_t row, int64_t column, int64_t rows, int64_t columns)>& place) {
  std::mt19937 random(5);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  for (int i = 0; i < 20; ++i) {
    const int64_t count = 1 + below(3), rows = 2 + 2 * below(40), columns = 2 + 2 * below(40);
    const auto one = MakeFrameLayout<Pattern, Trait>(rows, columns);
    const auto batch = MakeFrameLayout<Pattern, Trait>(count, rows, columns);
    // With its padding, a frame fills its memory exactly once.
    std::set<int64_t> offsets;
    for (int64_t index = 0; index < batch.Size(); ++index) offsets.insert(batch(index));
    ASSERT_EQ(std::ssize(offsets), batch.Size());
    ASSERT_EQ(*offsets.rbegin() + 1, Cosize(batch));
    ASSERT_EQ(Cosize(batch), count * one.Size());
    ASSERT_EQ(Capacity(one), one.Size());

    std::vector<uint8_t> memory(one.Size());
    const auto tensor = MakeTensor(MakeMemPtr(memory.data()), one);
    const int64_t top = below(rows) / 32 * 32, left = below(columns) / 32 * 32;
    const auto slice = tensor.Slice(MakeCoord(top, left), MakeShape(32, 1000));
    for (int j = 0; j < 50; ++j) {
      const int64_t row = below(std::min<int64_t>(32, rows - top)), column = below(columns - left);
      ASSERT_EQ(&slice[MakeCoord(row, column)] - memory.data(), place(top + row, left + column, rows, columns));
    }
    ASSERT_EQ(Size<1>(slice.Layout()), Size<1>(one) - left);
    ASSERT_EQ(Size<0>(tensor(top, left).Layout()), Size<0>(one) - top);
  }
}

int64_t Up(int64_t value, int64_t unit) { return (value + unit - 1) / unit * unit; }

TEST(TeLayout, EachPatternPlacesAndSlicesElementsAsItsTableSays) {
  ExpectLaws<NDLayoutPtn, half>([](auto r, auto c, auto, auto columns) { return r * columns + c; });
  ExpectLaws<DNExtLayoutPtn, half>([](auto r, auto c, auto rows, auto) { return c * rows + r; });
  ExpectLaws<NZLayoutPtn, float>(
      [](auto r, auto c, auto rows, auto) { return c / 8 * 8 * Up(rows, 16) + r * 8 + c % 8; });
  ExpectLaws<ZNLayoutPtn, _32>(
      [](auto r, auto c, auto, auto columns) { return r / 32 * 32 * Up(columns, 16) + c * 32 + r % 32; });
  ExpectLaws<ZZLayoutPtn, _2>(
      [](auto r, auto c, auto, auto columns) { return r / 16 * 16 * columns + c / 2 * 32 + r % 16 * 2 + c % 2; });
  ExpectLaws<NNLayoutPtn, _2>(
      [](auto r, auto c, auto rows, auto) { return c / 16 * 16 * rows + r / 2 * 32 + c % 16 * 2 + r % 2; });
  ExpectLaws<ScaleADNLayoutPtn, _2>([](auto r, auto c, auto rows, auto) { return c / 2 * 2 * rows + 2 * r + c % 2; });
  ExpectLaws<ScaleBNDLayoutPtn, _2>(
      [](auto r, auto c, auto, auto columns) { return r / 2 * 2 * columns + 2 * c + r % 2; });
}

TEST(TeLayout, NamesTheExtentsOfAMatrixInFractals) {
  const auto layout = MakeFrameLayout<NZLayoutPtn, _16>(40, 50);
  EXPECT_EQ((GetElement<AttrInfo::Shape, AttrInfo::Row, 1>(layout)), 3);
  EXPECT_EQ((GetElement<AttrInfo::Stride, AttrInfo::Column, 1>(layout)), 48 * 16);
  EXPECT_EQ(tuple(GetTotalRowShape(layout), GetTotalColumnShape(layout)), tuple(48, 64));
}

TEST(TeLayout, CountsTheRowOfAFractalOfFourBitFloatsInElements) {
  EXPECT_EQ(tuple(C0_SIZE<>, C0_SIZE<half>, C0_SIZE<fp4x2_e2m1_t>, C0_SIZE<fp4x2_e1m2_t>), tuple(32, 32, 64, 64));
  EXPECT_EQ(tuple(C0_ELEMENT<half>, C0_ELEMENT<fp4x2_e2m1_t>), tuple(16, 64));
}

TEST(TeLayout, RunsACopyOperationOfTheProgramsOwn) {
  const Project project;
  project.Write("own.asc", R"(#include "tensor_api/tensor.h"
using namespace AscendC::Te;
struct OwnCopy {
  template <typename Trait, const Trait& kTrait, typename To, typename From>
  static void Copy(const To& to, const From& from, int more) {
    static_assert(IsSatisfiedPtnFormatV<From, NDLayoutPtn> && !IsSatisfiedPtnFormatV<From, NZLayoutPtn>);
    *to.Data() = *from.Data() + more + from.Engine().GetCacheMode();
  }
};
template <>
struct AscendC::Te::CopyTraits<OwnCopy> : CopyTraits<OwnCopy, CopyGM2UBTraitDefault, OwnCopy, CopyGM2UBTraitDefault> {};
int main() {
  int values[] = {0, 10};
  const auto layout = MakeFrameLayout<NDLayoutPtn>(1, 1);
  auto from = MakeTensor(MakeMemPtr<Location::GM>(values + 1), layout);
  from.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
  Copy(MakeCopy(OwnCopy{}), MakeTensor(MakeMemPtr<Location::GM>(values), layout), from, 100);
  return values[0];
})");
  const CommandResult result = project.Run({"belay", "run", "--npu-arch=dav-3510", "own.asc"});
  EXPECT_EQ(result.status, 114) << result;
}

TEST(TeLayout, StaysOutOfOtherCompilesAndOffTheOlderChip) {
  const Project project;
  EXPECT_THAT(project.CheckSyntax("using AscendC::Te::Layout;", "dav-3510").errors,
              testing::HasSubstr("no member named 'Te'"));
  EXPECT_THAT(project.CheckSyntax("#include \"tensor_api/tensor.h\"").errors,
              testing::HasSubstr("does not exist on dav-2201"));
}

}  // namespace
}  // namespace belay::test
