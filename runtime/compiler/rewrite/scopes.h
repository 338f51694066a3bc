// Spells declarations and their scopes as text, so that two of them can be compared.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "runtime/compiler/rewrite/device_functions.h"

namespace belay::compiler {

enum class AddressSpaces : uint8_t { kKept, kDropped };

/// The tokens, each followed by one space.
std::string Spell(const TokenList& tokens, size_t first, size_t end, AddressSpaces spaces);

/// Names the scope of each function. The parts of a reopened namespace get one name.
std::vector<std::string> FindScopes(const TokenList& tokens, std::span<const DeviceFunction> functions);

/// Takes a name that FindScopes gave.
bool IsWithinClass(std::string_view scope);

}  // namespace belay::compiler
