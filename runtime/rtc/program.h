// A source that is compiled at run time.
#pragma once

#include <map>
#include <string>

#include "belay/rtc/compile.h"
#include "runtime/base/process.h"

namespace belay::rtc {

struct Refusal {
  aclError code;
  std::string text;
};

struct Program {
  /// Fills `binary` and `log`. Throws a Refusal.
  void Compile(Command options);

  std::string name, source;
  std::map<std::string, std::string> headers;
  /// By name expression.
  std::map<std::string, std::string> lowered_names;
  /// Empty until it has compiled.
  std::string binary;
  std::string log;
};

/// An identifier that no other expression has.
std::string Lower(const std::string& expression);

}  // namespace belay::rtc
