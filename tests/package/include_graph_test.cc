// Holds the dependencies between folders to one direction.
#include <gmock/gmock.h>

#include <fstream>
#include <map>
#include <set>

#include "tests/support/project.h"

namespace belay::test {
namespace {

namespace fs = std::filesystem;

/// Each part, and the parts right below it.
const std::map<std::string, std::set<std::string>> kBelow = {{"architecture", {}},
                                                             {"tiling_data", {"architecture"}},
                                                             {"numeric", {}},
                                                             {"isa", {"numeric", "architecture"}},
                                                             {"execute", {"isa"}},
                                                             {"machine", {"execute"}},
                                                             {"check", {"machine"}},
                                                             {"profile", {"machine"}},
                                                             {"acl", {"machine"}},
                                                             {"basic_api", {"machine"}},
                                                             {"c_api", {"machine"}},
                                                             {"adv_api", {"basic_api", "tiling_data"}},
                                                             {"tiling", {"tiling_data"}},
                                                             {"toolchain", {"tiling_data"}},
                                                             {"operators", {"acl", "tiling", "toolchain"}}};

/// The part that a file or an include path belongs to, or "".
std::string PartOf(const fs::path& path) {
  const std::set<fs::path> self_contained = {"kernel_record.h", "transfer_modes.h"};
  const bool is_in_table = fs::exists(SourceFolder() / "runtime/isa/include/belay/isa" / path.filename());
  if (is_in_table || self_contained.contains(path.filename())) return "architecture";
  std::string part;
  for (const std::string folder : path.parent_path()) {
    const bool is_within_runtime = part.empty() || part == "isa";
    if (folder == "aclnn") return "operators";
    if (folder == "language" && is_within_runtime) part = "machine";
    if (folder == "tiling_data" || (kBelow.contains(folder) && is_within_runtime)) part = folder;
  }
  return part;
}

bool MayUse(const std::string& user, const std::string& used) {
  return user == used ||
         std::ranges::any_of(kBelow.at(user), [&](const std::string& below) { return MayUse(below, used); });
}

TEST(IncludeGraph, RunsOneWayAndKeepsOtherLibrariesOutOfPublicHeaders) {
  int includes = 0;
  for (const char* layer : {"runtime", "basic_api", "adv_api", "c_api", "tiling"}) {
    std::error_code absent;
    for (const fs::path& file : fs::recursive_directory_iterator(SourceFolder() / layer, absent)) {
      const fs::path name = file.lexically_relative(SourceFolder());
      const std::string user = PartOf(name);
      if (user.empty() || (file.extension() != ".h" && file.extension() != ".cc")) continue;
      const bool is_public = name.string().find("/include/") != std::string::npos;
      std::ifstream stream(file);
      bool is_in_literal = false;  // Such as the text of a generated header.
      for (std::string line; std::getline(stream, line);) {
        if (line.find("R\"(") != std::string::npos) is_in_literal = true;
        if (line.find(")\"") != std::string::npos) is_in_literal = false;
        if (is_in_literal || !line.starts_with("#include ")) continue;

        ++includes;
        const std::string header = line.substr(10, line.find_first_of(">\"", 10) - 10);
        if (line[9] == '<') {
          EXPECT_FALSE(is_public && header.find('/') != std::string::npos) << name << " exposes " << header;
        } else if (const std::string used = PartOf(header); !used.empty()) {
          EXPECT_TRUE(MayUse(user, used)) << name << " includes " << header;
        }
      }
    }
  }
  EXPECT_GT(includes, 500);
}

}  // namespace
}  // namespace belay::test
