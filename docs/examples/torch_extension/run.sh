#!/usr/bin/env bash
# Builds the extension, and runs its tests under the checker.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"

eval "$(belay env)"                      # torch_npu, bisheng and find_package(ASC) are now Belay
cmake -B build && cmake --build build    # the extension's own build
pytest --belay-check                     # its own tests, on the CPU; a race or an overrun fails the test
