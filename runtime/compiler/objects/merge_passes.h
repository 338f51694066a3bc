#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace belay::compiler {

/// Makes the object's inline device functions, and Belay's own, private to it. Otherwise the linker could swap them for
/// those of an object that was built for another chip.
void KeepDeviceCodePrivate(const std::filesystem::path& object, const std::set<std::string>& device_functions);

/// Joins the objects of the two passes into one, which replaces `vector_object`. Both define the same names, so the
/// cube pass's become private to it, except that variables stay shared and that the device functions in
/// `exported_functions` get names of their own, by which the cube passes of other files find them.
void MergePasses(const std::filesystem::path& vector_object, const std::filesystem::path& cube_object,
                 const std::set<std::string>& exported_functions);

}  // namespace belay::compiler
