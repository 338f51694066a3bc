#include "adv_api/matmul/cube_link.h"

#include "belay/basic_api/sync/cross_core.h"
#include "belay/basic_api/sync/event.h"

namespace belay::detail::gemm {

using AscendC::HardEvent;

void CubeLink::Submit(Connection& connection, const ProductRequest& request, Waiting /*waiting*/) const {
  if (RunsHere(Unit::kCube)) Perform(connection, request.product, request.work);
}

void CubeLink::SetHf32(Connection& /*connection*/, Hf32Setting setting) const {
  if (RunsHere(Unit::kCube)) Apply(setting);
}

void CubeLink::ReleaseUb(const Connection& /*connection*/) const {
  if (!RunsHere(Unit::kVector)) return;
  // Requests go out on MTE3.
  for (const HardEvent event : {HardEvent::V_MTE3, HardEvent::MTE2_MTE3}) OrderPipes(event);
}

namespace {

class Direct final : public CubeLink {
 public:
  bool TakesCalls() const override { return RunsHere(Unit::kCube); }
};

class Unregistered final : public CubeLink {
 public:
  bool TakesCalls() const override {
    if (!RunsHere(Unit::kCube)) Fail(FindingKind::kBadParameter, "this Matmul has not been through REGIST_MATMUL_OBJ");
    return true;
  }
};

class Served final : public CubeLink {
 public:
  bool TakesCalls() const override { return false; }
};

/// The cube core computes in place. In IterateAll it first waits for its vector cores, and they then wait for it.
class DualMaster final : public CubeLink {
 public:
  bool TakesCalls() const override { return true; }

  void SubmitAll(Connection& connection, const ProductRequest& request, Waiting waiting) const override {
    if (RunsHere(Unit::kCube)) {
      AscendC::CrossCoreWaitFlag(OperandsReadyFlag(connection));
      Submit(connection, request, waiting);
      if (waiting != Waiting::kNever) AscendC::CrossCoreSetFlag<kWithinBlock, PIPE_FIX>(ResultReadyFlag(connection));
      return;
    }
    AscendC::CrossCoreSetFlag<kWithinBlock, PIPE_MTE3>(OperandsReadyFlag(connection));
    if (waiting != Waiting::kNever) ++connection.replies_due;
    if (waiting == Waiting::kNow) WaitForAll(connection);
  }

  void WaitForOne(Connection& connection) const override {
    if (connection.replies_due == 0) return;
    AscendC::CrossCoreWaitFlag(ResultReadyFlag(connection));
    --connection.replies_due;
  }

 private:
  /// The mode of cross-core flags that joins a cube core and its vector cores.
  static constexpr uint8_t kWithinBlock = 2;

  static uint16_t OperandsReadyFlag(const Connection& connection) { return 2 * connection.index; }
  static uint16_t ResultReadyFlag(const Connection& connection) { return 2 * connection.index + 1; }
};

class Client final : public CubeLink {
 public:
  bool TakesCalls() const override { return true; }
  bool IsAsynchronous() const override { return true; }

  void Submit(Connection& connection, const ProductRequest& request, Waiting waiting) const override {
    connection.holds_cube = request.work.multiplies && !request.work.stores;
    Ask(connection, request, waiting);
  }

  void SetHf32(Connection& connection, Hf32Setting setting) const override {
    if (Speaks(connection)) Post({.body = setting, .object = connection.index, .holds = connection.holds_cube});
  }

  void WaitForOne(Connection& connection) const override {
    if (connection.replies_due != 0) {
      WaitForReply(kCubePeer, connection.index);
      --connection.replies_due;
    } else if (connection.unconfirmed) {
      // After a call that promised no reply the device would wait for ever.
      Fail(FindingKind::kDeadlock, "nothing answers this wait; pass true for waitIterateAll or waitIterateBatch");
    }
  }

  void WaitUntilIdle(Connection& connection) const override {
    if (connection.unconfirmed) Ask(connection, NoWork{}, Waiting::kNow);
    WaitForAll(connection);
  }

  void Release(Connection& connection) const override {
    if (std::exchange(connection.holds_cube, false)) Ask(connection, NoWork{}, Waiting::kNever);
  }

  void ReleaseUb(const Connection& connection) const override {
    CubeLink::ReleaseUb(connection);
    const CorePlace& place = CurrentCore().place;
    if (!IsJoint(connection) || place.ratio.vector == 1) return;
    // The first vector core sends the request, which may write to the UB of the second.
    if (place.sub_block == 0) {
      WaitForReply(place.peer() + 1, connection.index);
    } else {
      Issue(SendMessage{place.peer() - 1, ReplyChannelOf(connection.index), Pipe::kMte3});
    }
  }

 private:
  /// With both operands shared, the vector cores of a block ask for one product, and the first speaks for them.
  static bool IsJoint(const Connection& connection) { return connection.kind->a.shared && connection.kind->b.shared; }
  static bool Speaks(const Connection& connection) {
    return !IsJoint(connection) || CurrentCore().place.sub_block == 0;
  }

  void Ask(Connection& connection, const Request::Body& body, Waiting waiting) const {
    const CorePlace& place = CurrentCore().place;
    const uint32_t listeners = IsJoint(connection) ? VectorPeersOf(place) : 1U << place.peer();
    if (Speaks(connection)) {
      Post({.body = body,
            .object = connection.index,
            .reply_to = static_cast<uint8_t>(waiting == Waiting::kNever ? 0 : listeners),
            .holds = connection.holds_cube});
    }
    connection.unconfirmed = waiting == Waiting::kNever;
    if (waiting != Waiting::kNever) ++connection.replies_due;
    if (waiting == Waiting::kNow) WaitForAll(connection);
  }
};

constexpr Direct kDirect;
constexpr Unregistered kUnregistered;
constexpr Served kServed;
constexpr DualMaster kDualMaster;
constexpr Client kClient;

}  // namespace

const CubeLink& DirectLink() noexcept { return kDirect; }
const CubeLink& UnregisteredLink() noexcept { return kUnregistered; }
const CubeLink& ServedLink() { return kServed; }
const CubeLink& DualMasterLink() { return kDualMaster; }
const CubeLink& ClientLink() { return kClient; }

}  // namespace belay::detail::gemm
