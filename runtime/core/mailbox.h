#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <vector>

#include "belay/isa/sync.h"

namespace belay::detail {

struct Message {
  uint32_t from, to, channel;
  std::vector<std::byte> payload;
};

/// The messages that the cores of one block have yet to take, oldest first. Those cores share a thread.
using Mailbox = std::list<Message>;

}  // namespace belay::detail
