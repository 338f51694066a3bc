#include "belay/language/print.h"

#include <fmt/printf.h>

#include <cstdlib>

#include "runtime/core/core.h"

namespace belay::detail {
namespace {

/// `options` is the flags, width and precision of a conversion, with its percent sign.
std::string Convert(const std::string& options, char conversion, const PrintArgument& argument) {
  using Kind = PrintArgument::Kind;
  const auto print = [&](char as, auto value) { return fmt::sprintf(options + as, value); };
  const auto as_signed = static_cast<int64_t>(argument.integer);
  const bool wants_real = std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos;
  if (argument.kind == Kind::kReal) return print(wants_real ? conversion : 'f', argument.real);
  if (wants_real) return print(conversion, static_cast<double>(as_signed));
  switch (conversion) {
    case 's':
      if (argument.kind != Kind::kPointer) return print('d', as_signed);
      return print('s', argument.integer == 0 ? "(null)" : reinterpret_cast<const char*>(argument.integer));
    case 'p':
      return fmt::format("{:#x}", argument.integer);
    case 'c':
      return print('c', static_cast<char>(argument.integer));
    case 'o':
    case 'u':
    case 'x':
    case 'X':
      return print(conversion, argument.bytes <= 4 ? static_cast<uint32_t>(argument.integer) : argument.integer);
    default:
      return argument.kind == Kind::kSigned ? print('d', as_signed) : print('u', argument.integer);
  }
}

/// A conversion that has no argument, or that makes no sense, is printed as written.
std::string Format(std::string_view format, std::initializer_list<PrintArgument> arguments) {
  std::string text;
  const PrintArgument* next = arguments.begin();
  while (true) {
    const size_t start = format.find('%');
    const size_t options_end = format.find_first_not_of("-+ #.0123456789", start + 1);
    const size_t last = format.find_first_not_of("hljztL", options_end);
    if (start == std::string_view::npos || last == std::string_view::npos) return text.append(format);
    text += format.substr(0, start);
    const std::string_view written = format.substr(start, last + 1 - start);
    try {
      if (format[last] == '%') {
        text += '%';
      } else if (next == arguments.end()) {
        text += written;
      } else {
        text += Convert(std::string(written.substr(0, options_end - start)), format[last], *next++);
      }
    } catch (const fmt::format_error&) {
      text += written;
    }
    format.remove_prefix(last + 1);
  }
}

}  // namespace

int PrintFromCore(const char* format, std::initializer_list<PrintArgument> arguments) noexcept {
  const std::string text = Format(format, arguments);
  Core::Current().output().Append(text);
  return static_cast<int>(text.size());
}

void FailAssertion(const char* condition, const char* file, int line, const char* format,
                   std::initializer_list<PrintArgument> arguments) noexcept {
  // On the stack, since a failed core is not unwound.
  char message[400] = {};
  const size_t length = Format(format, arguments).copy(message, sizeof(message) - 1);
  if (length != 0 && message[length - 1] == '\n') message[length - 1] = '\0';
  const char* separator = length == 0 ? "" : ": ";
  if (current_core != nullptr) Fail(FindingKind::kAssertion, "`%s` is false%s%s", condition, separator, message);
  fmt::print(stderr, "{}:{}: Assertion `{}' failed{}{}\n", file, line, condition, separator, message);
  std::abort();
}

}  // namespace belay::detail
