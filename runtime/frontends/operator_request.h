// The command line of `belay op`. `belay` only sorts its words, and hands them to the runner as pairs of an option and
// a value. The runner parses the values, in op/options.cc.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/base/process.h"

namespace belay::frontends {

/// Each member has the values of one option, in order. A flag has "1".
struct OperatorRequest {
  using Values = std::vector<std::string>;

  Values folder, type, inputs, attributes, outputs, expected, relative_tolerance, absolute_tolerance;
  Values shapes, types, formats, seed, extents, sweep, list, compile, sources, kernel;
  Values origins, omitted, in_place, deterministic, jobs, json, tile_only;
  Values compiler_options;
  /// For npu_op_code_gen: where to write the aclnn calls of the operators in `sources`.
  Values aclnn_folder, aclnn_prefix;
  Values ranks, ai_cpu, gtest;
};

struct OperatorOption {
  const char* name;
  OperatorRequest::Values OperatorRequest::* values;
  const char* value_name;  ///< Null for a flag.
  const char* help;        ///< Null if users do not give it by name.
};

inline constexpr OperatorOption kOperatorOptions[] = {
    {"--folder", &OperatorRequest::folder, "DIR", nullptr},
    {"--op", &OperatorRequest::type, "TYPE", "The operator, if the project has several"},
    {"--input", &OperatorRequest::inputs, "NAME=TENSOR", "An input; repeat it for a dynamic one"},
    {"--attr", &OperatorRequest::attributes, "NAME=VALUE", "An attribute; write a list as 1,2,3"},
    {"--output", &OperatorRequest::outputs, "NAME=FILE", "Where to write an output"},
    {"--expect", &OperatorRequest::expected, "NAME=TENSOR", "What an output should be"},
    {"--rtol", &OperatorRequest::relative_tolerance, "X", "The error allowed, relative to the expected value"},
    {"--atol", &OperatorRequest::absolute_tolerance, "X", "The error allowed on top of that"},
    {"--shape", &OperatorRequest::shapes, "NAME=SHAPE", "An output's shape, in place of inference"},
    {"--type", &OperatorRequest::types, "NAME=TYPE", "An output's type, in place of inference"},
    {"--format", &OperatorRequest::formats, "NAME=FORMAT", "A tensor's layout, such as FRACTAL_NZ"},
    {"--origin", &OperatorRequest::origins, "NAME=[FORMAT:]SHAPE", "The logical shape that a stored one stands for"},
    {"--omit", &OperatorRequest::omitted, "NAME", "Leave out an optional output"},
    {"--in-place", &OperatorRequest::in_place, "OUTPUT=INPUT", "Give an output the memory of an input"},
    {"--deterministic", &OperatorRequest::deterministic, nullptr, "Ask the operator for reproducible results"},
    {"--seed", &OperatorRequest::seed, "N", "For generated inputs; the default is 0"},
    {"--dim", &OperatorRequest::extents, "NAME=N", "A named extent; for --sweep also LEAST..MOST"},
    {"--sweep", &OperatorRequest::sweep, nullptr, "Check many shapes, around the boundaries of blocks, cores and keys"},
    {"--jobs", &OperatorRequest::jobs, "N",
     "Cases of a sweep to run side by side; the default is one for each processor"},
    {"--list", &OperatorRequest::list, nullptr, "Print the operator's parameters and types, and stop"},
    {"--json", &OperatorRequest::json, nullptr, "Make --list print JSON"},
    {"--tile-only", &OperatorRequest::tile_only, nullptr, "Run the tiling function with integer checks, and stop"},
    {"--compile", &OperatorRequest::compile, "KEY", "Compile the kernel for a tiling key, and stop"},
    {"--ranks", &OperatorRequest::ranks, "N", "Run an operator that communicates; {rank} in a value is the rank"},
    {"--ai-cpu", &OperatorRequest::ai_cpu, nullptr,
     "Run the kernel for the AI CPU, if there is one for the AI Core too"},
    {"--gtest", &OperatorRequest::gtest, nullptr, "Build and run the GoogleTest cases of the kernel for the AI CPU"},
    {"--source", &OperatorRequest::sources, "FILE", "More host code"},
    {"--kernel", &OperatorRequest::kernel, "FILE", "The kernel's source, if it is not found"},
    {"--compiler-option", &OperatorRequest::compiler_options, "OPTION", nullptr},
    {"--aclnn-folder", &OperatorRequest::aclnn_folder, "DIR", nullptr},
    {"--aclnn-prefix", &OperatorRequest::aclnn_prefix, "PREFIX", nullptr}};

/// The runner and its arguments.
Command RunnerCommand(const OperatorRequest& request);
OperatorRequest ParseRunnerArguments(std::span<const std::string> arguments);

/// The words after `belay op` that give this request.
Command UserArguments(const OperatorRequest& request);

}  // namespace belay::frontends
