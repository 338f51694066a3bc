#pragma once

#include "runtime/base/process.h"

namespace belay::frontends {

struct TestOption {
  const char* name;
  const char* value_name;
  const char* help;
};

/// `belay` hands these on as they are, and cases/belay_cases/command.py reads their values.
inline constexpr TestOption kTestOptions[] = {
    {"--jobs", "N", "Cases to run side by side; the default is one for each processor"},
    {"--shard", "I/N", "Run the I-th of N shares of the operators, from 1/N to N/N"},
    {"--junit", "FILE", "Write the results as JUnit XML"},
    {"--html", "FILE", "Write a summary page"},
    {"--case", "NAME", "Run only the case of this name; repeat it for several"},
    {"--sample", "N", "Run at most N cases of each operator, drawn by the seed"},
    {"--max-mib", "N", "Skip cases whose tensors take more than this"},
    {"--seed", "N", "For the inputs and the sample; the default is 0"},
    {"--timeout", "SECONDS", "For a reference, a build or a run; the default is 600"},
    {"--keep", "DIR", "Keep each case's tensors there, with the belay op command that runs them"}};

/// Runs the operators' own cases. `variables` are the settings that the command line has given, and `others` its
/// paths and compiler options.
void RunOperatorTests(const Variables& variables, Command test_options, const Command& others);

}  // namespace belay::frontends
