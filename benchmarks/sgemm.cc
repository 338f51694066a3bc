#include "benchmarks/sgemm.h"

#include <cblas.h>

namespace belay::bench {

Side Sgemm(int size) {
  return [=](benchmark::State& state) {
    const size_t count = static_cast<size_t>(size) * size;
    const Buffer<float> a(count, 1), b(count, 2), c(count);
    openblas_set_num_threads(1);
    for (auto _ : state) {
      cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, size, size, size, 1, a.data(), size, b.data(), size, 0,
                  c.data(), size);
    }
    Verify(state, c[0] == 2.0F * size && c[count - 1] == 2.0F * size);
  };
}

}  // namespace belay::bench
