// The files here are laid out by hand, from NumPy's description of the format.
#include "runtime/frontends/op/npy.h"

#include <gmock/gmock.h>

#include <random>

#include "runtime/base/error.h"
#include "runtime/frontends/op/compare.h"
#include "runtime/frontends/op/values.h"
#include "runtime/operators/elements.h"

namespace belay::frontends {
namespace {

using namespace std::string_literals;
using operators::Elements;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::string File(const std::string& type, const std::string& shape, const std::string& data, char version = 1,
                 const std::string& is_fortran = "False") {
  const std::string header =
      "{'descr': " + type + ", 'fortran_order': " + is_fortran + ", 'shape': " + shape + ", }  \n";
  return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) + std::string(version == 1 ? 1 : 3, '\0') +
         header + data;
}

std::vector<double> Numbers(const Array& array) {
  const Elements elements(array.type);
  std::vector<double> numbers(array.count() * elements.numbers_per_element());
  for (size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<double>(elements.At(array.bytes.data(), i));
  return numbers;
}

TEST(Npy, ReadsEachVersionAndOrder) {
  for (const char version : {1, 2, 3})
    EXPECT_THAT(Numbers(ParseNpy(File("'<i2'", "(2,)", "\1\0\xFE\xFF"s, version))), ElementsAre(1, -2));
  EXPECT_THAT(Numbers(ParseNpy(File("'>f4'", "(1L,)", "\x3F\xC0\0\0"s))), ElementsAre(1.5));
  EXPECT_THAT(Numbers(ParseNpy(File("\">c8\"", "()", "\x3F\x80\0\0\xC0\0\0\0"s))), ElementsAre(1, -2));
  const Array cube = ParseNpy(File("'|u1'", "(2, 3, 2)", "\0\6\2\x08\4\x0A\1\7\3\x09\5\x0B"s, 1, "True"));
  EXPECT_THAT(Numbers(cube), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_THAT(ParseNpy(File("'<f8'", "(4611686018427387904, 4, 0)", "")).shape, ElementsAre(int64_t{1} << 62, 4, 0));
}

TEST(Npy, TakesRawItemsAsATypeThatNumPyLacks) {
  for (const char* type : {"'<V2'", "'<u2'"})
    EXPECT_THAT(Numbers(ParseNpy(File(type, "(1,)", "\xC0\x3F"), ge::DT_BF16)), ElementsAre(1.5));
  EXPECT_THAT(Numbers(ParseNpy(File("'<f1'", "(1,)", "\x3E"), ge::DT_FLOAT8_E5M2)), ElementsAre(1.5));
  const Array nibbles = ParseNpy(File("'<V1'", "(3,)", "\x01\x0F\x08"), ge::DT_INT4);
  EXPECT_THAT(nibbles.bytes, ElementsAre(0xF1, 0x08));
  EXPECT_THAT(Numbers(nibbles), ElementsAre(1, -1, -8));
}

TEST(Npy, WritesWhatNumPyDoes) {
  const std::string header = "{'descr': '<i2', 'fortran_order': False, 'shape': (2,), }";
  EXPECT_EQ(FormatNpy({ge::DT_INT16, {2}, {1, 0, 2, 0}}),
            "\x93NUMPY\1\0\x76\0"s + header + std::string(117 - header.size(), ' ') + "\n\1\0\2\0"s);
}

TEST(Npy, NamesWhatIsWrongWithAFile) {
  const std::pair<std::string, const char*> cases[] = {
      {"", "empty"},
      {"1,2,3\n", "no .npy file"},
      {"PK\3\4", "zip archive"},
      {"\x80\4\x95", "pickle"},
      {File("'<f4'", "(2,)", "").substr(0, 30), "cut short within its header"},
      {File("'<f4'", "(2,)", "12345"), "needs 8 bytes, and 5 follow; it is cut short"},
      {File("'<f4'", "(1,)", "12345"), "needs 4 bytes, and 5 follow"},
      {File("'<f4'", "(9223372036854775807, 8)", ""), "too many bytes"},
      {File("'<f4'", "(-1,)", ""), "lacks an extent"},
      {File("'<f4'", "()", "1234", 4), "version 4"},
      {File("'|O'", "(1,)", "x"), "pickled"},
      {File("[('a', '<f4')]", "(1,)", "1234"), "records"},
      {File("'<U3'", "()", ""), "the type 'U3'"},
      {File("'<V2'", "(1,)", "12"), "bfloat16:FILE"}};
  for (const auto& [contents, cause] : cases)
    EXPECT_THAT([&] { ParseNpy(contents); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

TEST(Npy, EitherReadsADamagedFileWholeOrRefusesIt) {
  const std::string seeds[] = {File("'<f4'", "(2, 3)", std::string(24, 'x')),
                               File("'>c8'", "(1, 2)", std::string(16, 'x'), 2, "True"),
                               File("'<V1'", "(3, 1)", "abc", 3, "True"), File("'<i8'", "(0, 9)", "")};
  const std::string words[] = {"0", "1", "4",    "99999999999", ",",    "(",   ")", "'",
                               "-", ">", "True", "V",           "\xFF", "\0"s, ""};
  std::mt19937 random(1);
  int accepted = 0;
  for (int turn = 0; turn < 100'000; ++turn) {
    std::string contents = seeds[turn % std::size(seeds)];
    for (unsigned edits = 1 + random() % 3; edits > 0; --edits)
      contents.replace(random() % contents.size(), random() % 2, words[random() % std::size(words)]);
    if (turn % 8 == 0) contents.resize(random() % contents.size());
    // On the heap and no larger, so that a sanitizer sees any overrun.
    const std::vector<char> exact(contents.begin(), contents.end());
    try {
      const Array array = ParseNpy({exact.data(), exact.size()}, ge::DT_INT4);
      ASSERT_LE(array.bytes.size(), contents.size());
      ASSERT_EQ(ParseNpy(FormatNpy(array), ge::DT_INT4).bytes, array.bytes);
      ++accepted;
    } catch (const Error&) {
      continue;
    }
  }
  EXPECT_GT(accepted, 1000);
}

Array Make(std::string_view text, uint64_t seed = 0) { return TensorSource::Parse(text).Generate({{"N", 3}}, seed); }

TEST(GeneratedInput, FollowsItsShapeRangeAndSeed) {
  EXPECT_THAT(Numbers(Make("int64:2,2:7,N")), ElementsAre(7, 3, 7, 3));
  EXPECT_THAT(Numbers(Make("bfloat16::1.003")), ElementsAre(1));
  const std::vector<double> values = Numbers(Make("int8:N,100:-1..N"));
  EXPECT_THAT(std::set(values.begin(), values.end()), ElementsAre(-1, 0, 1, 2));
  EXPECT_EQ(Make("float32:9", 1).bytes, Make("float32:9", 1).bytes);
  EXPECT_NE(Make("float32:9", 1).bytes, Make("float32:9", 2).bytes);

  const std::pair<const char*, const char*> mistakes[] = {{"bf16:4", "the types are float32, float16, bfloat16"},
                                                          {"int8:4:300", "int8 cannot hold 300"},
                                                          {"int8:4x4", "with commas"},
                                                          {"int8:M", "--dim M="},
                                                          {"int8:4:1,2,3", "do not repeat"},
                                                          {"int8:-4", "shape [-4]"},
                                                          {"int8:1e9,1e9", "this machine's memory"}};
  for (const auto& [text, cause] : mistakes) EXPECT_THAT([&] { Make(text); }, ThrowsMessage<Error>(HasSubstr(cause)));
}

TEST(Compare, ShowsTheWorstMismatchesFirst) {
  const Array actual = Make("float32:2,3:1,nan,inf,4.5,100,nan");
  EXPECT_EQ(Compare(actual, Make("float64:2,3:1.000001,nan,inf,4,100.5,6"), {.relative = 0.01}).report,
            "differs in 2 of 6 values (rtol 0.01, atol 1e-05); the worst are\n"
            "    [1, 2] is nan, and should be 6\n"
            "    [1, 0] is 4.5, and should be 4");
  EXPECT_TRUE(Compare(actual, actual, {}).matches);
  EXPECT_EQ(Compare(actual, Make("float32:6"), {}).report, "should have the shape [6]");
  EXPECT_FALSE(Compare(Make("int64::9007199254740993"), Make("int64::9007199254740992"), {}).matches);
}

TEST(Compare, ScalesItsDefaultToleranceToSmallExpectedValues) {
  EXPECT_FALSE(Compare(Make("float16:4096:0"), Make("float16:4096:0.000244"), {}).matches);
  EXPECT_FALSE(Compare(Make("float16:4:0.9,0,0,0"), Make("float16:4:0.9,1e-4,2e-4,1e-4"), {}).matches);
  EXPECT_FALSE(Compare(Make("float32:4:-1e9,-1e9,-1e9,2"), Make("float32:4:-1e9,-1e9,-1e9,1"), {}).matches);
  EXPECT_TRUE(Compare(Make("float16:3:0.5,-0.5,0.0004"), Make("float16:3:0.5,-0.5,0"), {}).matches);
  // float16 has steps of 6e-8 here.
  EXPECT_TRUE(Compare(Make("float16:2:1e-6"), Make("float64:2:1e-6"), {}).matches);
}

}  // namespace
}  // namespace belay::frontends
