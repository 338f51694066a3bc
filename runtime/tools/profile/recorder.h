// The observer that records launches for the timing model.
#pragma once

#include "runtime/core/simt/thread_watcher.h"
#include "runtime/device/observer.h"
#include "runtime/tools/profile/recording.h"

namespace belay::detail::profile {

struct LaunchNotes;
class CoreRecorder;
class Requests;

class BELAY_EXPORT Recorder : public Observer, private ThreadWatcher {
 public:
  /// A long launch keeps a nameless file in `spill_folder`.
  explicit Recorder(std::filesystem::path spill_folder);
  ~Recorder() override;

  /// With several threads, which request a cube core serves first would depend on the host's timing.
  Needs needs() const override { return {.one_thread = true}; }

  ThreadWatcher* thread_watcher() override { return this; }

  void OnLaunchBegin(const KernelRun& run) override;
  void OnCoreBegin(const Core& core) override;
  void OnInstruction(const Core& core, const Footprint& footprint) override;
  void OnBuffer(const Core& core, Memory memory, uint32_t offset, uint32_t bytes) override;
  void OnCoreEnd(const Core& core) override;
  void OnLaunchEnd(const KernelRun& run) override;

 protected:
  /// Not called for a launch that ends in error. May throw std::system_error.
  virtual void OnRecorded(const Recording& recording, SiteTable& sites) = 0;
  /// The launch is lost, because its file could not be written or read, or because it passed a limit.
  virtual void OnFailure(const std::string& why) = 0;

 private:
  void OnThreadAccess(const Core& core, const ThreadAccess& access, const void* instruction, bool may_merge) override;

  template <typename Action>
  void Guarded(Action action);

  std::filesystem::path spill_folder_;
  SiteTable sites_;
  std::unique_ptr<LaunchNotes> launch_;
  std::unique_ptr<Requests> requests_;
  std::vector<std::unique_ptr<CoreRecorder>> cores_;  ///< By Core::slot().
};

}  // namespace belay::detail::profile
