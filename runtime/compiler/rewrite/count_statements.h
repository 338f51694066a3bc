// Makes device code count what it runs, for --cover.
#pragma once

#include <string>
#include <string_view>

namespace belay::compiler {

/// Puts a counter before each run of statements in the user's device functions, line for line, and appends the table
/// that says what each stands for. It works on the text, so templates that are never instantiated, and branches that a
/// later step erases, are in the table too. belay/language/coverage.h must come before the text.
std::string CountStatements(std::string_view preprocessed);

}  // namespace belay::compiler
