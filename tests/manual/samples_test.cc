// The manual's blocks. Commands are run, from a folder that looks like a checkout. Code is quoted from a tested
// program.
#include <gmock/gmock.h>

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

std::string WithoutCommentsOrSpace(const std::string& code) {
  static const std::regex ignored(R"(//[^\n]*|# [^\n]*|\s)");
  return std::regex_replace(code, ignored, "");
}

/// A line that is only a comment may stand for code that is left out.
bool IsQuoted(const Block& block) {
  std::vector<std::string> pieces(1);
  for (const std::string& line : block.lines) {
    const std::string code = WithoutCommentsOrSpace(line);
    code.empty() ? void(pieces.emplace_back()) : void(pieces.back() += code);
  }
  for (const char* folder : {"docs/examples", "tests/runtime/check/faults"}) {
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(SourceFolder() / folder)) {
      const std::string code = file.is_regular_file() ? WithoutCommentsOrSpace(ReadFile(file)) : "";
      if (std::ranges::all_of(pieces, [&](const std::string& piece) { return code.find(piece) != std::string::npos; }))
        return true;
    }
  }
  return false;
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

  /// A command after `$ `, and then lines that it prints, or `...`. The command must succeed, unless the next one is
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
      } else if (!line->ends_with("...")) {
        EXPECT_THAT(result.output, testing::HasSubstr(*line));
      }
    }
    expect_success();
  }

  Project project_;
};

TEST_P(Page, HasTrueSamplesAndLinks) {
  const fs::path page = SourceFolder() / GetParam();
  for (const Block& block : BlocksOf(page)) {
    if (block.language == "sh") {
      RunScript(block);
    } else if (block.language == "console") {
      RunTranscript(block);
    } else if (block.language != "text" && block.language != "mermaid") {
      EXPECT_TRUE(IsQuoted(block)) << block.lines.front();
    }
  }
  const std::string text = ReadFile(page);
  const std::regex link(R"(\]\(([\w./-]+)[#)])");
  for (std::sregex_iterator each(text.begin(), text.end(), link), end; each != end; ++each)
    EXPECT_TRUE(fs::exists(page.parent_path() / (*each)[1].str())) << (*each)[1];
}

std::vector<fs::path> Pages() {
  std::vector<fs::path> pages = {"README.md"};
  for (const fs::path& file : fs::directory_iterator(SourceFolder() / "docs")) {
    if (file.extension() == ".md") pages.push_back("docs" / file.filename());
  }
  std::ranges::sort(pages);
  return pages;
}

INSTANTIATE_TEST_SUITE_P(, Page, testing::ValuesIn(Pages()),
                         [](const auto& each) { return each.param.stem().string(); });

}  // namespace
}  // namespace belay::test
