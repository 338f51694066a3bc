// What the vendor's build routes do to a kernel's entry. Each turns preprocessed text into text for Rewrite, line for
// line.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "runtime/compiler/driver/options.h"
#include "runtime/compiler/rewrite/device_functions.h"
#include "runtime/compiler/rewrite/editor.h"

namespace belay::compiler {

struct Launchers {
  std::string text;
  std::map<std::string, std::string> headers;  ///< By file name.
};

/// Gives each kernel that is no template a C function, aclrtlaunch_NAME. `flags` may define HAVE_WORKSPACE and
/// HAVE_TILING.
Launchers AddLaunchers(std::string_view preprocessed, const Command& flags);

/// Empties each kernel that names no cores. In a build for cube cores alone, the pass for the host needs only its
/// parameters, and its body may use what exists only for those cores.
std::string EmptyUnmarkedKernels(std::string_view preprocessed);

/// Gives each kernel that has a name of its own a KernelHandle, by which a binary's loader finds it. `flags` are as
/// above.
std::string AddKernelHandles(std::string_view preprocessed, const Command& flags);

/// A definition of the handle that is found as `name`, for the kernel that `expression` stands for.
std::string DefineKernelHandle(std::string_view name, std::string_view expression);

/// Makes a parameter the workspace, whose start belongs to the library. `from_end` is 1 for the last.
void MarkWorkspace(const TokenList& tokens, const DeviceFunction& kernel, size_t from_end, Editor& editor);

}  // namespace belay::compiler
