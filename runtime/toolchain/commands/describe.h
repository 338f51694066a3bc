#pragma once

namespace belay::toolchain {

/// `belay env`: shell commands that make the vendor's names resolve to Belay.
void PrintEnvironment();

/// `belay info`: the versions, the folders and the parts that can be simulated.
void PrintInfo();

}  // namespace belay::toolchain
