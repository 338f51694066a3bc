#pragma once

#include "tests/support/stepped_program.h"

namespace belay::test {

class Steps : public SteppedProgram {
 protected:
  Steps() : SteppedProgram("tests/runtime/verdict/steps.asc") {}
};

}  // namespace belay::test
