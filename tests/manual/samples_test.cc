// The manual's blocks. Commands are run, from a folder that looks like a checkout. Code is quoted from a tested
// program. docs/contributing/manual.md has the rules.
#include <gmock/gmock.h>

#include <cctype>
#include <regex>
#include <sstream>
#include <utility>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

struct Block {
  std::string language;
  std::vector<std::string> lines;

  bool operator==(const Block& other) const = default;

  friend std::ostream& operator<<(std::ostream& stream, const Block& block) {
    return stream << block.language << " " << testing::PrintToString(block.lines);
  }
};

std::vector<Block> BlocksOf(const fs::path& page) {
  std::vector<Block> blocks;
  std::istringstream text(ReadFile(page));
  bool is_open = false;
  for (std::string line; std::getline(text, line);) {
    if (!line.starts_with("```")) {
      if (is_open) blocks.back().lines.push_back(line);
    } else if ((is_open = !is_open)) {
      blocks.push_back({line.substr(3)});
    }
  }
  return blocks;
}

/// The files and folders that a page links to.
std::vector<fs::path> LinksOf(const fs::path& page) {
  static const std::regex link(R"(\]\(([\w./-]+)[#)])");
  const std::string text = ReadFile(page);
  std::vector<fs::path> targets;
  for (std::sregex_iterator each(text.begin(), text.end(), link), end; each != end; ++each)
    targets.push_back(page.parent_path() / (*each)[1].str());
  return targets;
}

std::string WithoutCommentsOrSpace(const std::string& code) {
  static const std::regex ignored(R"(//[^\n]*|# [^\n]*|\s)");
  return std::regex_replace(code, ignored, "");
}

/// Leaves out what lies in folders of the name `skipped`.
std::vector<fs::path> FilesBelow(const fs::path& folder, const fs::path& skipped) {
  std::vector<fs::path> files;
  for (auto file = fs::recursive_directory_iterator(folder); file != fs::end(file); ++file) {
    if (file->path().filename() == skipped) file.disable_recursion_pending();
    files.push_back(file->path());
  }
  return files;
}

/// The code that a page may quote, file by file: the tested programs, and the sources that it links to.
std::vector<std::string> QuotableFrom(const fs::path& page) {
  std::vector<fs::path> files = LinksOf(page);
  for (const char* folder : {"docs/examples", "tests/runtime/check/faults"}) {
    std::ranges::copy(FilesBelow(SourceFolder() / folder, "build"), std::back_inserter(files));
  }
  std::vector<std::string> sources;
  for (const fs::path& file : files) {
    if (fs::is_regular_file(file) && file.extension() != ".md")
      sources.push_back(WithoutCommentsOrSpace(ReadFile(file)));
  }
  return sources;
}

/// A line that is only a comment may stand for code that is left out.
bool IsQuoted(const Block& block, const std::vector<std::string>& sources) {
  std::vector<std::string> pieces(1);
  for (const std::string& line : block.lines) {
    const std::string code = WithoutCommentsOrSpace(line);
    if (code.empty()) pieces.emplace_back();
    pieces.back() += code;
  }
  return std::ranges::any_of(sources, [&](const std::string& source) {
    return std::ranges::all_of(pieces, [&](const std::string& piece) { return source.find(piece) != source.npos; });
  });
}

/// Whether one line of `output` holds the parts of `shown` between its `...`, in their order.
bool HasLine(const std::string& output, std::string_view shown) {
  constexpr std::string_view kAnyText = "...";
  std::istringstream lines(output + "\n");
  for (std::string line; std::getline(lines, line);) {
    size_t reached = 0;
    for (size_t start = 0; start <= shown.size() && reached != std::string::npos;) {
      const std::string_view part = shown.substr(start, shown.find(kAnyText, start) - start);
      reached = line.find(part, reached);
      if (reached != std::string::npos) reached += part.size();
      start += part.size() + kAnyText.size();
    }
    if (reached != std::string::npos) return true;
  }
  return false;
}

TEST(ShownLine, MatchesItsPartsInOrderWithinOneLine) {
  const std::string output = "first\ntakes 2 us against 4 us: -50%\n";
  for (const char* shown : {"...", "first", "takes ... us: -...%", "...against..."})
    EXPECT_TRUE(HasLine(output, shown)) << shown;
  for (const char* shown : {"second", "takes ... us: +...%", "against...takes", "first...takes", "third..."})
    EXPECT_FALSE(HasLine(output, shown)) << shown;
}

class Page : public testing::TestWithParam<fs::path> {
 protected:
  void SetUp() override {
    fs::create_directory(project_.folder() / "docs");
    fs::copy(SourceFolder() / "docs/examples", project_.folder() / "docs/examples", fs::copy_options::recursive);
    fs::create_directory_symlink(BuildFolder(), project_.folder() / "build");
  }

  /// Every command must succeed. Those that build or install Belay itself cannot run within its tests.
  void RunScript(const Block& block) const {
    std::string script;
    for (const std::string& line : block.lines) {
      std::smatch words;
      if (std::regex_search(line, words, std::regex(R"(^\./build\.sh (\S+))"))) {
        EXPECT_THAT(ReadFile(SourceFolder() / "build.sh"), testing::HasSubstr("\n  " + words[1].str() + ")"));
      } else if (!line.starts_with("sudo ")) {
        script += line + "\n";
      }
    }
    const CommandResult result = project_.Run({"bash", "-ec", script});
    EXPECT_EQ(result.status, 0) << script << result;
  }

  /// A command after `$ `, and then lines that it prints. The command must succeed, unless the next one is
  /// `echo $?`, under which stands its exit status.
  void RunTranscript(const Block& block) const {
    constexpr std::string_view kShowStatus = "$ echo $?";
    CommandResult result = {};
    const auto expect_success = [&] { EXPECT_EQ(result.status, 0) << result; };
    for (auto line = block.lines.begin(); line != block.lines.end(); ++line) {
      if (*line == kShowStatus) {
        ASSERT_NE(++line, block.lines.end()) << "the block does not show the status";
        EXPECT_EQ(std::to_string(std::exchange(result.status, 0)), *line) << result.output;
      } else if (line->starts_with("$ ")) {
        expect_success();
        result = project_.Run({"bash", "-c", "exec 2>&1\n" + line->substr(2)});
      } else {
        EXPECT_TRUE(HasLine(result.output, *line)) << *line << "\nis not in:\n" << result.output;
      }
    }
    expect_success();
  }

  Project project_;
};

TEST_P(Page, HasTrueSamplesAndLinks) {
  const fs::path page = SourceFolder() / GetParam();
  for (const fs::path& target : LinksOf(page)) EXPECT_TRUE(fs::exists(target)) << target;

  // A translation, NAME.zh.md, shares the samples of NAME.md, where they are run.
  if (page.stem().has_extension()) {
    EXPECT_EQ(BlocksOf(page), BlocksOf(page.parent_path() / page.stem().replace_extension(".md")));
    return;
  }
  std::vector<std::string> sources;
  for (const Block& block : BlocksOf(page)) {
    if (block.language == "sh") {
      RunScript(block);
    } else if (block.language == "console") {
      RunTranscript(block);
    } else if (block.language != "text" && block.language != "mermaid") {
      if (sources.empty()) sources = QuotableFrom(page);
      EXPECT_TRUE(IsQuoted(block, sources)) << block.lines.front();
    }
  }
}

std::vector<fs::path> Pages() {
  std::vector<fs::path> pages = {"README.md", "README.zh.md"};
  for (const fs::path& file : FilesBelow(SourceFolder() / "docs", "examples")) {
    if (file.extension() == ".md") pages.push_back(file.lexically_relative(SourceFolder()));
  }
  std::ranges::sort(pages);
  return pages;
}

/// docs/guides/tuning.md becomes guides_tuning.
std::string NameOf(const testing::TestParamInfo<fs::path>& page) {
  std::string name = fs::path(page.param).replace_extension().string();
  if (name.starts_with("docs/")) name.erase(0, name.find('/') + 1);
  std::ranges::replace_if(name, [](char each) { return std::isalnum(each) == 0; }, '_');
  return name;
}

INSTANTIATE_TEST_SUITE_P(, Page, testing::ValuesIn(Pages()), NameOf);

}  // namespace
}  // namespace belay::test
