// A cube core serves its vector cores' Matmuls from within one line of the kernel. This charges that work to the calls
// that asked for it.
#pragma once

#include <deque>
#include <map>

#include "runtime/tools/profile/op.h"

namespace belay::detail::profile {

class Requests {
 public:
  explicit Requests(SiteTable& sites) : sites_(sites) {}

  SiteId SiteOf(const Core& core, const Footprint& footprint) {
    const SiteId site = sites_.Current(core, footprint.pipe);
    const CorePlace& place = core.place;
    if (place.kind == CoreKind::kVector) {
      const auto* sent = std::get_if<SendMessage>(&footprint.control);
      if (sent != nullptr && sent->to == kCubePeer)
        pending_[{place.block, place.peer(), sent->channel}].push_back(site);
      return site;
    }
    if (const auto* received = std::get_if<ReceiveMessage>(&footprint.control)) {
      const auto queue = pending_.find({place.block, *received->from, received->channel});
      if (queue == pending_.end()) return site;
      serving_[place.block] = {site, queue->second.front()};
      queue->second.pop_front();
      if (queue->second.empty()) pending_.erase(queue);
    }
    const auto request = serving_.find(place.block);
    return request != serving_.end() && AreOnOneLine(site, request->second.server)
               ? sites_.WithPipe(request->second.client, footprint.pipe)
               : site;
  }

 private:
  struct Request {
    SiteId server, client;
  };

  /// They are not if the cube core has left its loop, or is in one of the kernel's callbacks.
  bool AreOnOneLine(SiteId a, SiteId b) {
    const std::vector<SourceFrame>&one = sites_.Locate(a).frames, &other = sites_.Locate(b).frames;
    return !one.empty() && one.size() == other.size() && one.front().line == other.front().line;
  }

  SiteTable& sites_;
  std::map<std::array<uint32_t, 3>, std::deque<SiteId>> pending_;  ///< By block, sender and channel.
  std::map<uint32_t, Request> serving_;                            ///< By block.
};

}  // namespace belay::detail::profile
