#include "runtime/core/mailbox.h"

#include <algorithm>

#include "runtime/core/core.h"
#include "runtime/core/launch_context.h"

namespace belay::detail {
namespace {

class MessageArrived final : public Condition {
 public:
  MessageArrived(Mailbox& mailbox, uint32_t to, const ReceiveMessage& wanted)
      : mailbox_(mailbox), to_(to), wanted_(wanted) {}

  Mailbox::iterator Find() const {
    return std::ranges::find_if(mailbox_, [this](const Message& message) {
      return message.to == to_ && message.channel == wanted_.channel && (wanted_.senders >> message.from & 1) != 0;
    });
  }

  bool Holds() const override { return Find() != mailbox_.end(); }
  std::string Describe() const override {
    return to_ == kCubePeer ? "a request from a vector core" : "a reply from its cube core";
  }

 private:
  Mailbox& mailbox_;
  uint32_t to_;
  const ReceiveMessage& wanted_;
};

}  // namespace

void Execute(const SendMessage& insn) {
  Core& core = Core::Current();
  const auto* payload = static_cast<const std::byte*>(insn.payload);
  core.activity.wrote_global_memory = true;
  core.run()
      .mailbox(core.place.block)
      .push_back({core.place.peer(), insn.to, insn.channel, {payload, payload + insn.bytes}});
  core.run().WakeWaiters();
}

void Execute(const ReceiveMessage& insn) {
  Core& core = Core::Current();
  Mailbox& mailbox = core.run().mailbox(core.place.block);
  const MessageArrived arrived(mailbox, core.place.peer(), insn);
  core.WaitFor(arrived);
  const auto message = arrived.Find();
  *insn.from = message->from;
  std::copy_n(message->payload.begin(), std::min<size_t>(insn.capacity, message->payload.size()),
              static_cast<std::byte*>(insn.payload));
  mailbox.erase(message);
  core.activity.has_outside_input = true;
}

}  // namespace belay::detail
