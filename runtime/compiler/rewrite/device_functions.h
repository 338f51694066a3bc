// Finds the functions that run on the device, by the words that mark them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "belay/chip/architecture.h"
#include "runtime/compiler/rewrite/lexer.h"

namespace belay::compiler {

/// Token indices of one declaration or definition.
struct DeviceFunction {
  size_t begin;
  size_t name;
  size_t parameters;  ///< The opening bracket.
  size_t body;        ///< The opening brace, or the semicolon of a declaration.
  bool is_kernel;
};

std::vector<DeviceFunction> FindDeviceFunctions(const TokenList& tokens);

/// The name and the parameter list of the function whose specifiers hold `at`, or none if no function is declared
/// there.
std::optional<DeviceFunction> FindDeclarator(const TokenList& tokens, size_t at);

/// The opening brace that follows a function's parameters, or else the semicolon.
size_t FindBody(const TokenList& tokens, size_t parameters);

/// The index after a word such as `__aicore__`, `__mix__(1, 2)` or `[host, aicore]` at `index`, or else `index`.
size_t SkipFunctionMarker(const TokenList& tokens, size_t index);

bool HasMarker(const TokenList& tokens, const DeviceFunction& function, std::string_view marker);

/// The index after `__attribute__(...)`, `alignas(...)` or `[[...]]` at `index`, or else `index`.
size_t SkipAttribute(const TokenList& tokens, size_t index);

/// The memory that a qualifier such as `__ubuf__` names.
std::optional<detail::Memory> AddressSpaceOf(const Token& token);

/// The tokens on one line, spaced as they were, without address spaces.
std::string JoinTokens(const TokenList& tokens, size_t first, size_t end);

/// The index after the statement at `at`.
size_t SkipStatement(const TokenList& tokens, size_t at);

/// The first token of the statement or declaration that holds `index`.
size_t FindStatementStart(const TokenList& tokens, size_t index);

/// The words that are not C++, each as the head of a macro that would hide it.
std::vector<std::string> ErasedWords();

}  // namespace belay::compiler
