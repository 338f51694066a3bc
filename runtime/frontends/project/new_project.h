// `belay new` and `msopgen gen`: the files of an operator project.
#pragma once

#include <string>

namespace belay::frontends {

struct NewProject {
  /// The operator's type, such as MyScale. It may be empty if there is a definition, and then chooses none.
  std::string name;
  /// A file in msopgen's JSON. Without one, the project is a whole operator that doubles its input.
  std::string definition;
  /// By default, the name in snake case.
  std::string folder;
  /// A part, or a family such as ascend910b. By default the operator is for every chip.
  std::string soc;
};

/// Replaces no file.
void WriteProject(const NewProject& request);

}  // namespace belay::frontends
