#pragma once

#include "benchmarks/comparison.h"

namespace belay::bench {

/// OpenBLAS multiplies two square matrices of floats on one thread.
Side Sgemm(int size);

}  // namespace belay::bench
