#pragma once

#include <string>

#include "runtime/operators/signature.h"

namespace belay::frontends {

/// What `belay op --list` prints.
std::string DescribeOperator(const operators::Signature& signature);

/// The same for `--list --json`. docs/operators.md has the format.
std::string DescribeOperatorAsJson(const operators::Signature& signature);

}  // namespace belay::frontends
