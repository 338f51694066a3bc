#include "runtime/compiler/driver/dependency_file.h"

#include "runtime/base/files.h"

namespace belay::compiler {

std::string QuoteForMake(const std::string& name) {
  std::string quoted;
  for (const char c : name) {
    if (c == ' ' || c == '\t' || c == '#') quoted += '\\';
    if (c == '$') quoted += '$';
    quoted += c;
  }
  return quoted;
}

void WriteDependencyFile(const DependencyRequest& request, const std::string& source, const fs::path& object,
                         const std::set<std::string>& files) {
  if (!request.wanted) return;
  std::string rule = (request.targets.empty() ? QuoteForMake(object) : request.targets) + ": " + QuoteForMake(source);
  std::string phony_rules;
  for (const std::string& file : files) {
    // A #line directive may name a file that does not exist.
    if (file == source || !fs::exists(file)) continue;
    rule += " \\\n  " + QuoteForMake(file);
    if (request.phony_targets) phony_rules += QuoteForMake(file) + ":\n";
  }
  ReplaceFile(request.file.empty() ? fs::path(object).replace_extension(".d") : fs::path(request.file),
              rule + "\n" + phony_rules);
}

}  // namespace belay::compiler
