// What a rank knows to have happened, in a form that the checkers of other ranks can read.
//
// A VectorClock here also counts the cores of other ranks, under IDs above those of any launch. Their epochs go on from
// launch to launch, and one ID for each rank stands for all of its launches that are over. Clocks pass between ranks as
// entries of a ledger, which each rank keeps in the file of its Presence.
#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

#include "runtime/device/device.h"
#include "runtime/device/ranks/peers.h"
#include "runtime/tools/check/clocks.h"
#include "runtime/tools/check/ranks/shared_history.h"

namespace belay::detail::check {

/// Thread-safe.
class Ledger final : public ranks::RankOrder {
 public:
  /// It serves the device for as long as it lives, unless another does already.
  Ledger(Device& device, FindingSink& sink);
  Ledger(const Ledger&) = delete;
  ~Ledger();

  bool is_in_charge() const { return device_.peers().order == this; }
  ranks::FileKey own_key() const { return device_.peers().presence().key(); }

  void BeginLaunch(const LaunchPlan& plan);
  /// `learnt` is what the cores knew at their ends. Returns false if something was needed that is no longer kept.
  bool EndLaunch(const VectorClock& learnt, bool has_read_data);

  /// What every core of the current launch comes after.
  const VectorClock& known_at_launch() const { return known_at_launch_; }
  /// What the device has learnt through collectives, up to now.
  VectorClock known();
  /// A core has committed a collective, which passes on what that core knew.
  void AddCommitted(const VectorClock& clock);

  /// An epoch of the current launch as other ranks count it, and back. The second is nothing for an earlier launch.
  Epoch ToShared(Epoch own);
  std::optional<Epoch> ToOwn(Epoch shared) const;

  /// The access itself, and the end of its launch or of a later one. Either orders it.
  std::array<Timestamp, 2> TimestampsOf(ranks::FileKey rank, const SharedRecord& record);

  /// Returns the entry, which also holds all that `parent` does. 0 stands for nothing.
  uint64_t Write(const VectorClock& clock, uint64_t parent);
  uint64_t launch_entry() const { return launch_entry_; }
  VectorClock Read(ranks::FileKey rank, uint64_t entry);

  /// Lines of source travel by number.
  uint32_t WriteSite(const SourceSite& site, const std::string& call);
  /// The message is the name of the call.
  Note ReadSite(ranks::FileKey rank, uint32_t number) const;
  std::string NameOf(ranks::FileKey rank) const;

  uint64_t Publish() override;
  void Learn(ranks::FileKey presence, uint64_t entry) override;
  std::shared_ptr<const void> OnLaunchSubmitted() override;
  void OnHostWaited() override;
  void OnRelease(ranks::Segment& segment) override;

 private:
  using Entries = std::vector<std::pair<ranks::FileKey, uint64_t>>;

  CoreId IdOf(ranks::FileKey rank, uint32_t core);
  Entries KnownToHosts() const;
  /// Only what holds beyond the current launch, and nothing that the end of a launch implies.
  VectorClock Lasting(const VectorClock& clock) const;
  void Linger();

  Device& device_;
  FindingSink& sink_;
  std::recursive_mutex mutex_;
  std::vector<ranks::FileKey> ranks_;
  std::unordered_map<ranks::FileKey, uint32_t> slots_;

  VectorClock known_, committed_, known_at_launch_;
  /// The entry that Publish gave last, if nothing has changed since.
  std::optional<uint64_t> published_;
  uint64_t launch_entry_ = 0;
  bool is_in_launch_ = false, has_lost_entry_ = false;
  /// The epochs of earlier launches, and the last of this one that another rank may have seen.
  Epoch earlier_epochs_ = 0, last_shown_epoch_ = 0;
  std::map<std::pair<ranks::FileKey, uint64_t>, VectorClock> read_entries_;
  std::map<std::string, uint32_t> sites_;

  /// Since the host last waited.
  bool has_launched_ = false, has_read_data_ = false;
};

}  // namespace belay::detail::check
