#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

namespace belay::compiler {

/// What the -M options ask for.
struct DependencyRequest {
  bool wanted = false;
  bool phony_targets = false;
  std::string file;
  std::string targets;  ///< Already quoted for make.
};

std::string QuoteForMake(const std::string& name);

/// Writes the rule for make. clang's own would lack the headers that only the cube pass reads.
void WriteDependencyFile(const DependencyRequest& request, const std::string& source,
                         const std::filesystem::path& object, const std::set<std::string>& files);

}  // namespace belay::compiler
