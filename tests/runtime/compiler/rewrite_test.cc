#include "runtime/compiler/rewrite/rewrite.h"

#include <gmock/gmock.h>

#include <random>

#include "runtime/compiler/driver/preamble.h"
#include "runtime/compiler/rewrite/entry_points.h"
#include "runtime/operators/specialize/specialize_operator.h"
#include "tests/support/random.h"

namespace belay::compiler {
namespace {

TEST(Lexer, KeepsLiteralsAndNumbersWhole) {
  const TokenList tokens(R"y(1'000.5e+3f "a\"<<<" '\'' u8R"x()")x" a::b)y");
  std::vector<std::string_view> texts;
  for (size_t i = 0; i < tokens.size(); ++i) texts.push_back(tokens[i].text);
  EXPECT_THAT(texts, testing::ElementsAre("1'000.5e+3f", R"("a\"<<<")", R"('\'')", R"y(u8R"x()")x")y", "a", "::", "b"));
}

TEST(Lexer, FollowsLineMarkers) {
  const TokenList tokens("a\n# 40 \"dir\\\\\\344\\270\\255.h\" 1 3\n\nb");
  EXPECT_EQ(tokens[1].line, 41);
  EXPECT_EQ(tokens.SectionOf(1).FileName(), "dir\\中.h");
  EXPECT_TRUE(tokens.SectionOf(1).is_system);
}

TEST(Rewrite, KeepsEveryLineOrRefusesOnRandomTokens) {
  const std::vector<std::string> words = {"__global__",
                                          "__aicore__",
                                          "__ubuf__",
                                          "__ssbuf__",
                                          "reinterpret_cast",
                                          "__mix__",
                                          "[",
                                          "]",
                                          "aicore",
                                          "(",
                                          ")",
                                          "{",
                                          "}",
                                          "<<<",
                                          ">>>",
                                          "<",
                                          ">",
                                          ";",
                                          ",",
                                          "::",
                                          "k",
                                          "1",
                                          "while",
                                          "do",
                                          "for",
                                          "if",
                                          "else",
                                          "operator",
                                          "=",
                                          "\n",
                                          "\"",
                                          "R\"(",
                                          "/*",
                                          "alignas",
                                          "extern",
                                          "namespace",
                                          "\n# 3 \"a.h\" 1 3\n",
                                          "\n# 9 \"a\" 2\n",
                                          "void k(int x) {",
                                          "int a[2];",
                                          "KERNEL_TASK_TYPE_DEFAULT"};
  int rewritten = 0;
  for (int seed = 0; seed < 20000; ++seed) {
    std::mt19937 random(seed);
    std::string text;
    for (size_t count = random() % 30; count > 0; --count) text += words[random() % words.size()] + " ";
    try {
      const std::string result = Rewrite(text, {.is_c = seed % 2 == 0}).text;
      ASSERT_EQ(std::ranges::count(result, '\n'), std::ranges::count(text, '\n')) << text;
      SplitAtPreamble(result);
      ++rewritten;
    } catch (const Error& error) {
      ASSERT_NE(error.place, "") << text;
    }
  }
  EXPECT_GT(rewritten, 5000);
}

TEST(Rewrite, KeepsEveryLineOrRefusesOnDamagedPrograms) {
  const std::string program = R"asc(# 1 "a.asc"
template <int kMode> __simt_vf__ __launch_bounds__(64) inline void Threads(__gm__ float* x) {
  __ubuf__ volatile float tile[64]; for (int i = 0; i < 2; ++i) { x[i] = asc_shfl(tile[i], 1); } }
__simd_vf__ void Registers(__ubuf__ float* p) { for (uint16_t i = 0; i < 4; i++) { auto a = asc_update_addr_reg_b32(8); } }
__BLOCK_LOCAL__ __inline__ int counter;
[aicore] int Twin(__gm__ int* p) { return *p; } [aicore] int Twin(__ubuf__ int* p) { return *p; }
extern "C" __global__ __mix__(1, 2) void entry(__gm__ uint8_t* x, int (&row)[2], __gm__ uint8_t* workspace, __gm__ uint8_t* tiling) {
  KERNEL_TASK_TYPE(1, KERNEL_TYPE_AIV_ONLY); REGISTER_TILING_DEFAULT(Data); REGISTER_TILING_FOR_TILINGKEY("TILING_KEY_VAR == 1", Data);
  alignas(32) __ubuf__ half a[2][8], b[4]; belay_tiling_struct data; const char* text = R"x(<<<)x";
  if (TILING_KEY_VAR == 2 * (1 + 0)) { do { asc_vf_call<Threads<1>>(dim3(2), x); } while (*x); } else for (;;) break;
}
int main() { ns::entry<<<1, 0, stream>>>(x, {1, 2}, 'a', 1'000); }
)asc";
  int rewritten = 0;
  for (int seed = 0; seed < 20000; ++seed) {
    const std::string text = test::Random(seed).Damaged(program);
    try {
      const std::string prepared =
          seed % 3 == 0   ? operators::SpecializeOperator(text, {"entry", 1, "Data"}, detail::CoreKind::kVector)
          : seed % 3 == 1 ? AddLaunchers(text, {"-DHAVE_WORKSPACE"}).text
                          : text;
      const std::string result =
          Rewrite(prepared, {.arch = detail::Arch::kDav3510, .is_c = seed % 5 == 0, .simt = seed % 7 == 0}).text;
      ASSERT_EQ(std::ranges::count(result, '\n'), std::ranges::count(prepared, '\n')) << text;
      ++rewritten;
    } catch (const Error& error) {
      ASSERT_STRNE(error.what(), "") << text;
    }
  }
  EXPECT_GT(rewritten, 2000);
}

}  // namespace
}  // namespace belay::compiler
