// Gives host code the macros of the host.
//
// The vendor's compiler reads a source once for the host, with no __NPU_ARCH__, and again for the device. Belay
// compiles both kinds of code together. So a source that tests such a macro is preprocessed both ways, and the texts
// are joined:
//
// - A host function that both have is taken from the host's text.
// - A declaration that only the host has is added.
// - All else is the device's: its functions, and a type or a constant on which the two disagree.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace belay::compiler {

/// Whether this text, from before the preprocessor, names a macro that only one side's passes define.
bool NamesDeviceMacro(std::string_view text);

/// The files that preprocessed text was made from, system headers aside.
std::set<std::string> ListUserFiles(std::string_view preprocessed);

/// Both texts are preprocessed. Every token keeps its file and line.
std::string JoinHostView(std::string_view device, std::string_view host);

}  // namespace belay::compiler
