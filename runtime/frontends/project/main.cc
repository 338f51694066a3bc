// belay-project, the program that `belay new` and `belay package` run. It links the operators' library, as `belay`
// itself does not.
#include "runtime/frontends/project/new_project.h"
#include "runtime/frontends/project/package.h"
#include "runtime/frontends/run_command.h"

int main(int argc, char** argv) {
  using namespace belay::frontends;
  const belay::Command words(argv + 1, argv + argc);
  return RunCommand("belay", [&] {
    if (words.size() == 5 && words[0] == "new")
      return WriteProject({.name = words[1], .definition = words[2], .folder = words[3], .soc = words[4]});
    if (words.size() >= 2 && words[0] == "package") return WritePackage(words[1], {words.begin() + 2, words.end()});
    throw belay::Error("run this program as `belay new` or `belay package`");
  });
}
