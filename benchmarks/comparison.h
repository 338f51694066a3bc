// A workload and its peer. They take turns in one process, and the table gives the median ratio of their times.
#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "acl/acl.h"

namespace belay::bench {

/// Sets up, then times `for (auto _ : state)`. It starts with one host thread for kernels.
using Side = std::function<void(benchmark::State&)>;

/// Call it to initialise a variable at namespace scope. `limit` is the target for the ratio of the two CPU times.
bool Compare(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
             double limit);

/// The same by the wall clock, for a side that has several threads or waits for other processes.
bool CompareByWallClock(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
                        double limit);

/// Takes for its peer a side that another comparison has, such as "Add/belay" or "Add/peer".
bool CompareWithOtherSide(const std::string& workload, const Side& belay, const std::string& peer_name,
                          const std::string& other_side, double limit);

/// Also compares the workload under the checker with its plain run.
bool CompareWithCheck(const std::string& workload, const Side& belay, const std::string& peer_name, const Side& peer,
                      double limit, double checked_limit = 2);

/// The same side under the checker, which must find nothing.
Side Checked(const Side& side);

/// The same side with each launch recorded, timed and searched for advice.
Side Profiled(const Side& side);

/// The same side under --shake.
Side Shaken(const Side& side);

/// Whether this source is built with --sanitizer, as `belay check` builds kernels. Those that instrumented/ includes
/// are built both ways, and compare this build under the checker with the other.
#ifdef BELAY_SANITIZER
constexpr bool kIsInstrumented = true;
#else
constexpr bool kIsInstrumented = false;
#endif

void UseThreads(uint32_t threads);

/// Marks the run as failed unless every kernel has succeeded and `is_right` holds.
void Verify(benchmark::State& state, bool is_right);

/// Device memory, which the benchmarks also read and write directly, so that both sides get the same kind of pages.
template <typename T>
class Buffer {
 public:
  explicit Buffer(size_t size, T value = T{}) {
    aclrtMalloc(reinterpret_cast<void**>(&data_), size * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
    const std::vector<T> values(std::min<size_t>(size, 1 << 16), value);
    for (size_t at = 0; at < size; at += values.size()) {
      const size_t bytes = std::min(size - at, values.size()) * sizeof(T);
      aclrtMemcpy(data_ + at, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
    }
  }
  ~Buffer() { aclrtFree(data_); }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  T* data() const { return data_; }
  T& operator[](size_t index) const { return data_[index]; }

 private:
  T* data_ = nullptr;
};

}  // namespace belay::bench
