#include "runtime/frontends/operator_request.h"

#include <algorithm>

#include "runtime/base/error.h"
#include "runtime/compiler/driver/installation.h"

namespace belay::frontends {

Command RunnerCommand(const OperatorRequest& request) {
  Command command = {compiler::Installation::Get().library_folder / "belay/belay-op"};
  for (const OperatorOption& option : kOperatorOptions) {
    for (const std::string& value : request.*option.values) Append(command, {option.name, value});
  }
  return command;
}

OperatorRequest ParseRunnerArguments(std::span<const std::string> arguments) {
  OperatorRequest request;
  for (size_t i = 0; i < arguments.size(); i += 2) {
    const auto* option = std::ranges::find(kOperatorOptions, arguments[i], &OperatorOption::name);
    if (option == std::end(kOperatorOptions) || i + 1 == arguments.size())
      throw Error("run this program as `belay op`");
    (request.*option->values).push_back(arguments[i + 1]);
  }
  return request;
}

Command UserArguments(const OperatorRequest& request) {
  Command words;
  for (const OperatorOption& option : kOperatorOptions) {
    for (const std::string& value : request.*option.values) {
      if (option.help != nullptr) words.emplace_back(option.name);
      if (option.value_name != nullptr) words.push_back(value);
    }
  }
  return words;
}

}  // namespace belay::frontends
