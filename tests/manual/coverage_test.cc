// Generates docs/coverage.md: which of the names in documented_calls.txt the headers declare for each chip.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <set>
#include <sstream>

#include "runtime/compiler/rewrite/lexer.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

constexpr const char* kEveryHeader = R"(#include "kernel_operator.h"
#include "acl/acl.h"
#include "belay/basic_api/optional/tiling_data.h"
#include "c_api/asc_simd.h"
#include "lib/matmul_intf.h"
#include "register/op_def_registry.h"
#include "tikicpulib.h"
#include "tiling/context/context_builder.h"
#include "tiling/template_argument.h"
#include "tiling/tiling_api.h"
#include "utils/log/asc_cpu_log.h"
#if __NPU_ARCH__ == 3510
#include "simt_api/asc_simt.h"
#include "simt_api/cooperative_groups.h"
#include "tensor_api/tensor.h"
#endif
class Pool {
  EXTERN_IMPL_BUFPOOL(Pool, AscendC::TPosition::VECCALC, 1);
};
)";

/// The names and macros that the SDK's headers bring in, less those that exist only to be refused.
std::set<std::string, std::less<>> DeclaredFor(const std::string& chip) {
  const Project project;
  project.Write("all.asc", kEveryHeader);
  const CommandResult result = project.Run({"belay-cc", "--npu-arch=" + chip, "-E", "-Wp,-dD", "all.asc"});
  EXPECT_EQ(result.status, 0) << result.errors;
  std::set<std::string, std::less<>> names;
  std::istringstream lines(result.output);
  for (std::string first, second; lines >> first;) {
    if (first == "#define" && lines >> second) names.insert(second.substr(0, second.find('(')));
  }
  const compiler::TokenList tokens(result.output);
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (!tokens[at].is_identifier()) continue;
    const size_t after = tokens[at + 1] == "(" ? tokens.Skip(at + 1) : at;
    const bool is_unavailable = tokens[after] == "__attribute__" && tokens[after + 3] == "unavailable";
    const bool only_refuses =
        tokens[after] == "{" && tokens[after + 1] == "static_assert" && tokens[after + 7] == "kRefused";
    if (!is_unavailable && !only_refuses) names.emplace(tokens[at].text);
  }
  return names;
}

/// A name that ends in `*` stands for a family of suffixes, such as rounding modes.
bool Has(const std::set<std::string, std::less<>>& declared, std::string_view name) {
  if (!name.ends_with('*')) return declared.contains(name);
  name.remove_suffix(1);
  const auto next = declared.lower_bound(name);
  return next != declared.end() && next->starts_with(name);
}

struct Family {
  std::string title;
  std::array<int, 2> documented = {}, declared = {};
  std::set<std::string> missing = {};
};

TEST(Coverage, IsWhatTheHeadersDeclare) {
  const std::array declared = {DeclaredFor("dav-2201"), DeclaredFor("dav-3510")};
  std::vector<Family> families;
  std::istringstream list(ReadFile(SourceFolder() / "tests/manual/documented_calls.txt"));
  std::array<bool, 2> is_for = {};
  for (std::string line; std::getline(list, line);) {
    if (line.starts_with("[")) families.push_back({line.substr(1, line.size() - 2)});
    std::istringstream words(line.starts_with("[") || line.starts_with("#") ? "" : line);
    for (std::string word; words >> word;) {
      if (word.ends_with(':')) is_for = {word != "dav-3510:", word != "dav-2201:"};
      for (size_t chip = 0; chip < 2 && !word.ends_with(':'); ++chip) {
        if (!is_for[chip]) continue;
        ++families.back().documented[chip];
        Has(declared[chip], word) ? void(++families.back().declared[chip])
                                  : void(families.back().missing.insert("`" + word + "`"));
      }
    }
  }

  std::string page =
      "# API coverage\n\n"
      "How many of the names that the vendor documents for each chip are declared, and not refused, by Belay's "
      "headers. A test\n"
      "generates this page. It counts names, so each layer's page has the overloads and options that are refused. "
      "Convolution\n"
      "routines and run-time compilation are not supported, and are left out, as is [HCCL](ranks.md).\n\n"
      "| Family | dav-2201 | dav-3510 | Absent or refused |\n|---|---|---|---|\n";
  for (const Family& family : families) {
    const auto count = [&](size_t chip) {
      return family.documented[chip] == 0 ? ""
                                          : fmt::format("{} of {}", family.declared[chip], family.documented[chip]);
    };
    page += fmt::format("| {} | {} | {} | {} |\n", family.title, count(0), count(1), fmt::join(family.missing, ", "));
  }
  ExpectRecorded(SourceFolder() / "docs/coverage.md", page);
}

}  // namespace
}  // namespace belay::test
