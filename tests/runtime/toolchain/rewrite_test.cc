#include "runtime/toolchain/rewrite.h"

#include <gmock/gmock.h>

#include <random>

#include "runtime/toolchain/preamble.h"

namespace belay::toolchain {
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

}  // namespace
}  // namespace belay::toolchain
