#pragma once

#include "benchmarks/comparison.h"

namespace belay::bench {

/// The kernel that OpenBLAS has picked, or that OPENBLAS_CORETYPE names. A narrower one than the host's flatters Belay.
const char* SgemmKernelName();

/// OpenBLAS multiplies two square matrices of floats on one thread.
Side Sgemm(int size);

/// c = scale * a * b, or with the transpose of b, on one thread. All three are row-major.
void Multiply(float* c, const float* a, const float* b, int m, int n, int k, float scale = 1,
              bool transposes_b = false);

}  // namespace belay::bench
