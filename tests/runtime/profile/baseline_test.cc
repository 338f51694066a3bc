#include "runtime/report/baseline.h"

#include <gmock/gmock.h>

#include <random>

namespace belay::test {
namespace {

using namespace detail;
using testing::HasSubstr;

// As version 1 writes it. Every later version must read it.
constexpr const char* kVersion1 = R"({"version": 1, "kernels": [
{"name":"add","estimated_us":10.5,"bound_by":"MTE2","pipes":[{"core":"vector","pipe":"V","busy_us":1.0}],"advice":[]},
{"name":"add","estimated_us":20,"bound_by":"V"},
{"name":"scale","estimated_us":4}
]})";

std::string ErrorOf(const std::string& text) {
  try {
    ParseBaseline("old.json", text);
  } catch (const BaselineError& error) {
    return error.what();
  }
  return "";
}

TEST(Baseline, ReadsVersion1WithOrWithoutAByteOrderMark) {
  const Estimates expected = {{"add", {10.5, 20}}, {"scale", {4}}};
  EXPECT_EQ(ParseBaseline("old.json", kVersion1), expected);
  EXPECT_EQ(ParseBaseline("old.json", std::string("\xEF\xBB\xBF") + kVersion1), expected);
}

TEST(Baseline, NamesWhatIsWrongWithAFile) {
  EXPECT_THAT(ErrorOf(""), HasSubstr("old.json is damaged, or is no summary.json: it is empty"));
  EXPECT_THAT(ErrorOf(std::string(kVersion1).substr(0, 60)), HasSubstr("not JSON at byte 61"));
  EXPECT_THAT(ErrorOf(R"({"version": 2, "kernels": 7})"),
              HasSubstr("has version 2, and this Belay reads up to version 1"));
  EXPECT_THAT(ErrorOf(R"({"traceEvents": []})"), HasSubstr("no version"));
  EXPECT_THAT(ErrorOf(R"({"version": 1})"), HasSubstr("no list of kernels"));
  EXPECT_THAT(ErrorOf(R"({"version": 1, "kernels": [{"name": "a", "estimated_us": "3"}]})"),
              HasSubstr("kernel 1 has no estimated_us"));
  EXPECT_THAT(ErrorOf(R"({"version": 1, "kernels": [{"name": "a", "estimated_us": 1e999}]})"),
              HasSubstr("out of range"));
  EXPECT_THAT(ErrorOf(std::string(200'000, '[') + std::string(200'000, ']')), HasSubstr("no version"));
}

TEST(Baseline, AnyDamageGivesEstimatesOrAnErrorThatNamesTheFile) {
  std::mt19937 random(3);
  int refused = 0;
  for (int i = 0; i < 5000; ++i) {
    std::string text = kVersion1;
    for (uint32_t edits = 1 + random() % 3; edits-- > 0;) {
      constexpr std::string_view kPieces = "[]{}\",:-0e\\\xFF tn";
      text.replace(random() % text.size(), random() % 4, random() % 2, kPieces[random() % kPieces.size()]);
    }
    const std::string error = ErrorOf(text);
    refused += error.empty() ? 0 : 1;
    ASSERT_TRUE(error.empty() || error.starts_with("the baseline old.json")) << error;
  }
  EXPECT_GT(refused, 1000);
}

TEST(Baseline, FailsOnTheWorstLaunchPastTheThreshold) {
  const Estimates before = ParseBaseline("old.json", kVersion1);
  const Estimates after = {{"add", {12.6, 10}}, {"new", {1}}};
  EXPECT_TRUE(Compare(before, after, 21).fails) << "scale was not launched";
  EXPECT_FALSE(Compare(before, {{"add", {12.6, 10}}, {"scale", {4}}, {"new", {1}}}, 21).fails);
  const Comparison slower = Compare(before, after, 19);
  EXPECT_TRUE(slower.fails);
  EXPECT_THAT(slower.text,
              HasSubstr("error: kernel add takes 12.60 us against 10.50 us in the baseline (launch 1 of 2): +20.0%"));
  EXPECT_THAT(slower.text, HasSubstr("kernel scale of the baseline was not launched"));
  EXPECT_TRUE(Compare(before, {{"add", {17}}, {"scale", {4}}}, 5).fails) << "17 against a mean of 15.25";
  EXPECT_TRUE(Compare(before, {{"new", {1}}}, 5).fails) << "nothing was compared";
}

}  // namespace
}  // namespace belay::test
