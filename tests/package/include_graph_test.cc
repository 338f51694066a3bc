// Holds the dependencies between folders to one direction.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <set>

#include <cstring>
#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

/// Each folder, and the folders right below it.
const std::map<std::string, std::set<std::string>> kBelow = {{"chip", {}},
                                                             {"base", {"chip"}},
                                                             {"numeric", {"base"}},
                                                             {"isa", {"numeric"}},
                                                             {"execute", {"isa"}},
                                                             {"report", {"isa"}},
                                                             {"core", {"execute", "report"}},
                                                             {"device", {"core"}},
                                                             {"tools", {"device"}},
                                                             {"network", {"device"}},
                                                             {"host", {"tools"}},
                                                             {"language", {"host"}},
                                                             {"basic_api", {"language"}},
                                                             {"c_api", {"language"}},
                                                             {"tiling_data", {"base"}},
                                                             {"adv_api", {"basic_api", "tiling_data"}},
                                                             {"tiling", {"tiling_data"}},
                                                             {"compiler", {"base"}},
                                                             {"rtc", {"host", "compiler"}},
                                                             {"operators", {"host", "tiling", "compiler"}},
                                                             {"frontends", {"operators"}}};

/// The innermost of those folders that holds a file of the repository.
std::string FolderOf(const fs::path& file) {
  std::string found;
  for (const std::string folder : file.parent_path()) {
    if (kBelow.contains(folder)) found = folder;
  }
  return found;
}

std::vector<fs::path> SourceFiles() {
  std::vector<fs::path> files;
  for (const char* layer : {"runtime", "basic_api", "adv_api", "c_api", "tiling"}) {
    for (const fs::path& file : fs::recursive_directory_iterator(SourceFolder() / layer)) {
      // The stand-in for torch_npu is compiled against the user's PyTorch, and sees only Belay's installed headers.
      if (file.native().find("/torch_npu/") != std::string::npos) continue;
      if (file.extension() == ".h" || file.extension() == ".cc")
        files.push_back(file.lexically_relative(SourceFolder()));
    }
  }
  return files;
}

/// A public header is included by its name below include/, and any other by its name in the repository.
std::string IncludeNameOf(const std::string& file) {
  const size_t folder = file.find("/include/");
  return folder == std::string::npos ? file : file.substr(folder + std::strlen("/include/"));
}

bool MayUse(const std::string& user, const std::string& used) {
  return user == used ||
         std::ranges::any_of(kBelow.at(user), [&](const std::string& below) { return MayUse(below, used); });
}

TEST(IncludeGraph, RunsOneWayAndKeepsOtherLibrariesOutOfPublicHeaders) {
  std::map<std::string, std::string> folders_of_headers;
  for (const fs::path& file : SourceFiles()) folders_of_headers[IncludeNameOf(file)] = FolderOf(file);
  int includes = 0;
  for (const fs::path& file : SourceFiles()) {
    const bool is_public = IncludeNameOf(file) != file;
    std::ifstream stream(SourceFolder() / file);
    bool is_in_literal = false;  // Such as the text of a generated header.
    for (std::string line; std::getline(stream, line);) {
      if (line.find("R\"(") != std::string::npos) is_in_literal = true;
      if (line.find(")\"") != std::string::npos) is_in_literal = false;
      if (is_in_literal || !line.starts_with("#include ")) continue;

      ++includes;
      const std::string header = line.substr(10, line.find_first_of(">\"", 10) - 10);
      if (folders_of_headers.contains(header)) {
        EXPECT_TRUE(MayUse(FolderOf(file), folders_of_headers[header])) << file << " includes " << header;
      } else if (line[9] == '<') {
        EXPECT_FALSE(is_public && header.find('/') != std::string::npos) << file << " exposes " << header;
      }
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace belay::test
