// The options of `belay op`, parsed once. What needs the operator's definition, such as an attribute's type, is left
// to the plan.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runtime/base/error.h"
#include "runtime/frontends/op/compare.h"
#include "runtime/frontends/op/values.h"
#include "runtime/frontends/operator_request.h"
#include "runtime/operators/project.h"

namespace belay::frontends {

/// NAME=VALUE
template <typename Value>
struct Named {
  std::string name;
  Value value;
};

struct ExtentRange {
  int64_t least = 0;
  int64_t most = INT64_MAX;
};

/// [FORMAT:]SHAPE
struct Origin {
  std::optional<ge::Format> format;
  std::string shape;  ///< It may use named extents.
};

struct OpOptions {
  enum class Action : uint8_t { kRun, kSweep, kList, kListAsJson, kTileOnly, kCompile, kWriteAclnn, kRunCpuCases };

  Action action = Action::kRun;
  operators::ProjectOptions project;

  std::vector<Named<TensorSource>> inputs;
  std::vector<Named<std::string>> attributes;
  std::vector<Named<ge::Format>> formats;
  uint64_t seed = 0;
  NamedExtents extents;
  std::map<std::string, ExtentRange> swept_extents;
  NamedExtents usual_extents = {};  ///< The numbers that a sweep has replaced by names.

  std::vector<Named<ge::DataType>> output_types;
  std::vector<Named<std::string>> output_shapes;  ///< They may use named extents.
  std::vector<Named<std::string>> output_files;
  std::vector<Named<TensorSource>> expected;
  Tolerance tolerance;

  std::vector<uint64_t> keys_to_compile;
  std::filesystem::path aclnn_folder;
  std::string aclnn_prefix;

  std::vector<Named<Origin>> origins;
  std::vector<std::string> omitted_outputs;
  std::vector<Named<std::string>> in_place;
  bool is_deterministic = false;
  size_t jobs = 1;
  /// Starts each line of the result.
  std::string line_prefix;
};

/// Throws Error for a value that makes no sense, and for options that would be ignored.
OpOptions ParseOpOptions(const OperatorRequest& request);

/// Tells the runtime of --deterministic, as a program would.
void SetDeterminism(const OpOptions& options);

/// Puts the option and its value before the message of a mistake in them.
template <typename Parse>
auto Within(std::string_view option, std::string_view name, std::string_view value, Parse parse) {
  try {
    return parse();
  } catch (const Error& error) {
    throw Error("{} {}={}: {}", option, name, value, error.what());
  }
}

}  // namespace belay::frontends
