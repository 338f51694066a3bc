#pragma once

#include <functional>
#include <string>

namespace belay::operators {

/// Told what is about to be compiled, such as "host code", since that takes seconds. It may be empty.
using CompileNotice = std::function<void(const std::string& what)>;

}  // namespace belay::operators
