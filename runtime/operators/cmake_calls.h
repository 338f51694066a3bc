// Reads what a project's CMake files say, without running them.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace belay::operators {

struct CMakeCall {
  std::string name;  ///< In lower case.
  std::vector<std::string> arguments;
  std::filesystem::path file;

  /// The arguments after `keyword`, up to the next one that is written in capitals.
  std::vector<std::string> ValuesOf(std::string_view keyword) const;
};

/// The calls in the CMakeLists.txt of a project, of its op_host and of its op_kernel, with variables expanded.
///
/// `compute_unit`, such as "ascend910b", is the value of ASCEND_COMPUTE_UNIT. A branch is left out only if that alone
/// rules it out: the other variables belong to a build that is not running here, so both sides of a test of theirs
/// count. With no compute unit every branch counts.
std::vector<CMakeCall> ReadCMakeCalls(const std::filesystem::path& project, const std::string& compute_unit = "");

}  // namespace belay::operators
