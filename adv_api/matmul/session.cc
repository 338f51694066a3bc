#include "belay/adv_api/matmul/detail/session.h"

#include "adv_api/matmul/cube_link.h"
#include "adv_api/matmul/server.h"
#include "adv_api/matmul/ub_mirror.h"
#include "belay/basic_api/copy/detail/delegate.h"
#include "belay/basic_api/system/workspace.h"

namespace belay::detail::gemm {
namespace {

using Role = MatmulSession::Role;

/// Copies to L1 are answered on the channel after the objects'.
constexpr uint8_t kNoObject = MatmulSession::kMostObjects;

uint64_t SourceBytes(const BurstCopy& copy) {
  return copy.bursts == 0 ? 0 : (copy.bursts - 1) * copy.src_pitch + copy.burst_bytes;
}

uint64_t SourceBytes(const NdToNzCopy& copy) {
  if (copy.matrices == 0 || copy.rows == 0) return 0;
  return (copy.matrices - 1) * copy.src_matrix_pitch + (copy.rows - 1) * copy.src_row_pitch + copy.row_bytes;
}

/// A copy from UB waits for the cube core, so that its mirror may be used again.
template <typename Copy>
void Delegate(Copy copy) {
  if (copy.src.memory != Memory::kUb) return Post({copy});
  copy.src = CopyToMirror({copy.src, static_cast<uint32_t>(std::min<uint64_t>(SourceBytes(copy), UINT32_MAX))});
  Post({.body = copy, .object = kNoObject, .reply_to = static_cast<uint8_t>(1U << CurrentCore().place.peer())});
  WaitForReply(kCubePeer, kNoObject);
}

constexpr CubeDelegate kDelegate = {Delegate<BurstCopy>, Delegate<NdToNzCopy>};

const CubeLink& LinkOf(Role role) {
  switch (role) {
    case Role::kDirect:
      return DirectLink();
    case Role::kClient:
      return ClientLink();
    case Role::kServer:
      return ServedLink();
    case Role::kDualMaster:
      return DualMasterLink();
  }
  __builtin_unreachable();
}

}  // namespace

MatmulSession::MatmulSession(void* workspace, bool cube_only) noexcept {
  const CorePlace& place = CurrentCore().place;
  if (workspace != nullptr) AscendC::SetSysWorkspace(static_cast<uint8_t*>(workspace));
  if (!cube_only && place.ratio.cube == 0)
    Fail(FindingKind::kBadParameter, "Matmul needs a kernel that has cube cores");
  role_ = cube_only || place.ratio.vector == 0 ? Role::kDirect
          : place.kind == CoreKind::kCube      ? Role::kServer
                                               : Role::kClient;
}

MatmulSession::~MatmulSession() {
  if (role_ != Role::kClient) return;
  CurrentCore().cube_delegate = nullptr;
  const Request quit = {Quit{}};
  Issue(SendMessage{kCubePeer, kRequestChannel, Pipe::kMte3, &quit, sizeof(quit)});
}

void MatmulSession::Add(MatmulObject& object) noexcept {
  CheckRange("the number of Matmul objects", count_ + 1, 1, kMostObjects);
  Connection& connection = object.connection();
  const bool is_dual_master = connection.kind->config.enableMixDualMaster;
  if (count_ == 0 && role_ != Role::kDirect && is_dual_master) role_ = Role::kDualMaster;
  if (role_ != Role::kDirect && is_dual_master != (role_ == Role::kDualMaster)) {
    Fail(FindingKind::kBadParameter, "enableMixDualMaster must be the same for every Matmul object");
  }
  connection.link = &LinkOf(role_);
  connection.index = count_;
  connections_[count_++] = &connection;
}

bool MatmulSession::Start() noexcept {
  if (role_ == Role::kClient) CurrentCore().cube_delegate = &kDelegate;
  if (role_ == Role::kServer) Serve({connections_, count_});
  return role_ == Role::kServer || (role_ == Role::kDirect && !RunsHere(Unit::kCube));
}

}  // namespace belay::detail::gemm
