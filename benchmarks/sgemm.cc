#include "benchmarks/sgemm.h"

#include <cblas.h>

namespace belay::bench {

const char* SgemmKernelName() { return openblas_get_corename(); }

void Multiply(float* c, const float* a, const float* b, int m, int n, int k, float scale, bool transposes_b) {
  openblas_set_num_threads(1);
  cblas_sgemm(CblasRowMajor, CblasNoTrans, transposes_b ? CblasTrans : CblasNoTrans, m, n, k, scale, a, k, b,
              transposes_b ? k : n, 0, c, n);
}

Side Sgemm(int size) {
  return [=](benchmark::State& state) {
    const size_t count = static_cast<size_t>(size) * size;
    const Buffer<float> a(count, 1), b(count, 2), c(count);
    for (auto _ : state) Multiply(c.data(), a.data(), b.data(), size, size, size);
    Verify(state, c[0] == 2.0F * size && c[count - 1] == 2.0F * size);
  };
}

}  // namespace belay::bench
