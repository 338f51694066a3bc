#pragma once

#include "runtime/device/observer.h"
#include "runtime/tools/check/clocks.h"
#include "runtime/tools/check/definedness.h"
#include "runtime/tools/check/reporter.h"

namespace belay::detail::check {

/// What the checker's observers share. They all run on one thread, so findings cannot depend on the host's timing.
struct Context {
  explicit Context(FindingSink& sink) : reporter(sites, sink) {}

  SiteTable sites;
  Reporter reporter;
  PerCore<CoreClocks> clocks;
  /// Only the observer of undefined data changes this, once the others have seen the instruction.
  Definedness definedness;
};

/// Events are most of a kernel's instructions, and touch no memory.
inline constexpr ControlSet kAllButEvents = ControlSet::AllBut<SetEvent, WaitEvent>();

class CheckObserver : public Observer {
 public:
  explicit CheckObserver(Context& context)
      : sites_(context.sites), reporter_(context.reporter), clocks_(context.clocks) {}

 protected:
  SiteTable& sites_;
  Reporter& reporter_;
  PerCore<CoreClocks>& clocks_;
};

}  // namespace belay::detail::check
