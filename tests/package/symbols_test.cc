// A program built against a release must load with every later one. released/LAYER.symbols lists what it may need.
#include <gmock/gmock.h>

#include <regex>
#include <set>
#include <sstream>

#include "tests/support/project.h"

namespace belay::test {
namespace {

std::set<std::string> WordsOf(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Leaves out instances of templates, which each program has of its own, and what only the tests and benchmarks link.
std::set<std::string> SymbolsOf(const std::string& layer) {
  const std::string library = BuildFolder() / ("lib/libbelay_" + layer + ".so");
  std::set<std::string> symbols = WordsOf(
      Project().Run({"sh", "-c", R"(nm -D --defined-only "$0" | awk '$2 !~ /[WVu]/ { print $3 }')", library}).output);
  const std::regex internal(
      "^__(odr_|start_|stop_)?[at]san|5belay6detail(5check|7profile|6Device|7Mapping|8Observer|6Format)");
  std::erase_if(symbols, [&](const std::string& symbol) { return std::regex_search(symbol, internal); });
  return symbols;
}

class ReleasedSymbols : public testing::TestWithParam<std::string> {};

TEST_P(ReleasedSymbols, AreAllStillExported) {
  const std::filesystem::path list = SourceFolder() / "tests/package/released" / (GetParam() + ".symbols");
  const std::set<std::string> exported = SymbolsOf(GetParam()), released = WordsOf(toolchain::ReadFile(list));
  std::vector<std::string> lost, unlisted;
  std::ranges::set_difference(released, exported, std::back_inserter(lost));
  std::ranges::set_difference(exported, released, std::back_inserter(unlisted));
  ASSERT_THAT(lost, testing::IsEmpty());
  std::string text;
  for (const std::string& symbol : exported) text += symbol + "\n";
  if (!unlisted.empty()) ExpectRecorded(list, text);
}

INSTANTIATE_TEST_SUITE_P(, ReleasedSymbols,
                         testing::Values("runtime", "basic_api", "adv_api", "c_api", "tiling", "aclnn"),
                         [](const auto& each) { return each.param; });

}  // namespace
}  // namespace belay::test
