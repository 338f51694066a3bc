#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <tuple>

#include "belay/host/coverage.h"
#include "runtime/operators/kernel.h"

namespace belay::operators {

/// The variants of one operator's kernel that have been loaded. Asking for one again reads no file.
class KernelCache {
 public:
  /// Called for each new variant. It is not called sooner, since an operator can be listed and tiled without a kernel.
  using SourceFinder = std::function<KernelSource()>;

  /// `signature` must outlive the cache.
  KernelCache(const Signature& signature, SourceFinder find_source, CompileNotice on_compile)
      : signature_(signature), find_source_(std::move(find_source)), on_compile_(std::move(on_compile)) {}

  /// Throws Error or ToolFailed if the variant does not build. Safe from any thread.
  const LoadedKernel& Get(const KernelVariant& variant);

  /// For BELAY_COVER: counts a launch of a variant that has been loaded.
  void CountLaunch(const KernelVariant& variant);

  KernelSource FindSource() const { return find_source_(); }

 private:
  const Signature& signature_;
  const SourceFinder find_source_;
  const CompileNotice on_compile_;
  std::mutex mutex_;
  std::map<KernelVariant, LoadedKernel> loaded_;
  std::map<KernelVariant, BelayCoverageUnit> key_counters_;
};

}  // namespace belay::operators
