// Generates docs/coverage.md: which of the names in documented_calls.txt the headers declare, and a test uses.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <map>
#include <regex>
#include <set>
#include <sstream>

#include "runtime/compiler/rewrite/lexer.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

constexpr const char* kEveryHeader = R"(#include "kernel_operator.h"
#include "acl/acl.h"
#include "acl/acl_rt_compile.h"
#include "aicpu_api.h"
#include "belay/basic_api/optional/tiling_data.h"
#include "c_api/asc_simd.h"
#include "lib/conv/conv3d/conv3d_api.h"
#include "lib/conv_backprop/conv3d_bp_input_api.h"
#include "lib/matmul_intf.h"
#include "register/op_def_registry.h"
#include "tikicpulib.h"
#include "tiling/context/context_builder.h"
#include "tiling/template_argument.h"
#include "tiling/tiling_api.h"
#include "utils/log/asc_cpu_log.h"
#if __NPU_ARCH__ == 3510
#define CANN_ASC_USE_EXPERIMENTAL
#include "adv_api/experimental/ndtri.h"
#include "simt_api/asc_simt.h"
#include "simt_api/cooperative_groups.h"
#include "tensor_api/experimental/vector_compute.h"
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
  // A few calls exist only in the CPU mode, as the vendor's do.
  const CommandResult result =
      project.Run({"belay-cc", "--npu-arch=" + chip, "-DASCENDC_CPU_DEBUG=1", "-E", "-Wp,-dD", "all.asc"});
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

/// Leaves out the lines that only speak of names: comments, includes and the titles of tests.
std::string WithoutMentions(const std::string& source) {
  std::string code;
  std::istringstream lines(source);
  for (std::string line; std::getline(lines >> std::ws, line);) {
    if (line.starts_with("#include") || (line.starts_with("TEST") && line.ends_with("{"))) continue;
    code += line.substr(0, std::min(line.find("// "), line.find("/// "))) + "\n";
  }
  return code;
}

/// The words of one test's source, and those that its macros can paste together from them.
void AddWordsOf(const std::string& source, std::set<std::string, std::less<>>& all) {
  std::set<std::string> words, pasted;
  for (size_t at = 0, end = 0; at < source.size(); at = end + 1) {
    for (end = at; end < source.size() && (std::isalnum(source[end]) != 0 || source[end] == '_' || source[end] == '#');)
      ++end;
    const std::string word = source.substr(at, end - at);
    if (!word.empty()) (word.find("##") == std::string::npos ? words : pasted).insert(word);
  }
  all.insert(words.begin(), words.end());
  // Which of the parts is the macro's parameter is not known here, so each is tried.
  static const std::regex kPart("[^#]+");
  for (const std::string& pattern : pasted) {
    for (auto part = std::sregex_iterator(pattern.begin(), pattern.end(), kPart); part != std::sregex_iterator();
         ++part) {
      std::string before = pattern.substr(0, part->position());
      std::string after = part->suffix();
      std::erase(before, '#'), std::erase(after, '#');
      for (const std::string& word : words) all.insert(before + word + after);
    }
  }
}

std::set<std::string, std::less<>> WordsOfTests() {
  std::set<std::string, std::less<>> words;
  for (const char* folder : {"tests", "docs/examples"}) {
    for (fs::recursive_directory_iterator entry(SourceFolder() / folder); entry != end(entry); ++entry) {
      const fs::path& file = entry->path();
      // An example that has been built in place has generated sources, which are no tests.
      if (file.filename().string().starts_with("build")) entry.disable_recursion_pending();
      const bool is_source = std::set<fs::path>{".cc", ".asc", ".h", ".c", ".cpp"}.contains(file.extension());
      if (is_source && file.filename() != "coverage_test.cc") AddWordsOf(WithoutMentions(ReadFile(file)), words);
    }
  }
  return words;
}

struct Family {
  std::string title;
  std::array<int, 2> documented = {}, tested = {};
  std::set<std::string> untested = {}, missing = {};
};

TEST(Coverage, IsWhatTheHeadersDeclareAndTheTestsUse) {
  const std::array declared = {DeclaredFor("dav-2201"), DeclaredFor("dav-3510")};
  const auto used = WordsOfTests();
  std::vector<Family> families;
  std::string reasons;
  std::istringstream list(ReadFile(SourceFolder() / "tests/manual/documented_calls.txt"));
  std::array<bool, 2> is_for = {};
  for (std::string line; std::getline(list, line);) {
    if (line.starts_with("[")) families.push_back({line.substr(1, line.size() - 2)});
    if (line.starts_with("!")) {
      const size_t end = line.find(' ', 2);
      reasons += fmt::format("| `{}` |{} |\n", line.substr(2, end - 2), line.substr(end));
    }
    std::istringstream words(line.find_first_of("[#!") == 0 ? "" : line);
    for (std::string word; words >> word;) {
      if (word.ends_with(':')) is_for = {word != "dav-3510:", word != "dav-2201:"};
      for (size_t chip = 0; chip < 2 && !word.ends_with(':'); ++chip) {
        if (!is_for[chip]) continue;
        Family& family = families.back();
        ++family.documented[chip];
        if (Has(declared[chip], word) && Has(used, word)) {
          ++family.tested[chip];
        } else {
          (Has(declared[chip], word) ? family.untested : family.missing).insert("`" + word + "`");
        }
      }
    }
  }

  std::string page =
      "# API coverage\n\n"
      "How many of the names that the vendor documents for each chip Belay declares, and its tests use. A test "
      "generates this page.\n"
      "It counts names, so each layer's page has the overloads and options that are refused, and a name that two "
      "classes share counts for both.\n\n"
      "| Family | dav-2201 | dav-3510 | Declared, and in no test | Absent or refused |\n|---|---|---|---|---|\n";
  for (const Family& family : families) {
    const auto count = [&](size_t chip) {
      return family.documented[chip] == 0 ? "" : fmt::format("{} of {}", family.tested[chip], family.documented[chip]);
    };
    page += fmt::format("| {} | {} | {} | {} | {} |\n", family.title, count(0), count(1),
                        family.untested.empty() ? "" : std::to_string(family.untested.size()),
                        fmt::join(family.missing, ", "));
  }
  page += "\n## Why names are refused\n\n| Name | Reason |\n|---|---|\n" + reasons;
  ExpectRecorded(SourceFolder() / "docs/coverage.md", page);
}

}  // namespace
}  // namespace belay::test
