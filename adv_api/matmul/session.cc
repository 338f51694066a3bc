// REGIST_MATMUL_OBJ, and the cube core's loop that serves its vector cores.
#include "adv_api/matmul/factor_feed.h"
#include "adv_api/matmul/request.h"
#include "belay/basic_api/copy/detail/delegate.h"
#include "belay/basic_api/system/workspace.h"

namespace belay::detail::gemm {
namespace {

using AscendC::HardEvent;
using Role = MatmulCore::Role;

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
  Post({copy, kNoObject, static_cast<uint8_t>(1U << CurrentCore().place.peer())});
  uint32_t from = 0;
  Issue(ReceiveMessage{1U << kCubePeer, ReplyChannelOf(kNoObject), &from});
}

constexpr CubeDelegate kDelegate = {Delegate<BurstCopy>, Delegate<NdToNzCopy>};

template <typename Copy>
void CopyForClient(Copy copy) {
  copy.dst = OnCubeCore(copy.dst);
  OrderPipes(HardEvent::MTE1_MTE2);
  AscendC::PipeBarrier<PIPE_MTE2>();
  Issue(copy);
  for (const HardEvent event : {HardEvent::MTE2_MTE1, HardEvent::MTE2_FIX}) OrderPipes(event);
}

void KeepClearOfTscm(uint32_t l1_end) {
  Region& l1 = CurrentPipe().regions[Index(Memory::kL1)];
  l1.end = std::min(l1.end, l1_end);
  if (l1.next > l1.end)
    Fail(FindingKind::kCapacity, "the tiling takes %u bytes of L1, and the TSCM buffers leave %u", l1.next, l1.end);
}

}  // namespace

MatmulSession::MatmulSession(void* workspace, bool cube_only) noexcept {
  const CorePlace& place = CurrentCore().place;
  if (workspace != nullptr) AscendC::SetSysWorkspace(static_cast<uint8_t*>(workspace));
  if (!cube_only && place.ratio.cube == 0)
    Fail(FindingKind::kBadParameter, "Matmul needs a kernel that has cube cores");
  role_ = cube_only || place.ratio.vector == 0 ? Role::kDirect
          : place.kind == CoreKind::kCube      ? Role::kServed
                                               : Role::kClient;
}

MatmulSession::~MatmulSession() {
  if (role_ != Role::kClient) return;
  CurrentCore().cube_delegate = nullptr;
  const Request quit = {Quit{}};
  Issue(SendMessage{kCubePeer, kRequestChannel, Pipe::kMte3, &quit, sizeof(quit)});
}

void MatmulSession::Add(MatmulCore& object) noexcept {
  CheckRange("the number of Matmul objects", count_ + 1, 1, kMostObjects);
  if (count_ == 0 && role_ != Role::kDirect && object.kind_->config.enableMixDualMaster) role_ = Role::kDualMaster;
  if (role_ != Role::kDirect && object.kind_->config.enableMixDualMaster != (role_ == Role::kDualMaster)) {
    Fail(FindingKind::kBadParameter, "enableMixDualMaster must be the same for every Matmul object");
  }
  object.role_ = role_;
  object.index_ = count_;
  objects_[count_++] = &object;
}

bool MatmulSession::Start() noexcept {
  if (role_ == Role::kClient) CurrentCore().cube_delegate = &kDelegate;
  if (role_ == Role::kServed) Serve();
  return role_ == Role::kServed || (role_ == Role::kDirect && !RunsHere(Unit::kCube));
}

void MatmulSession::Serve() {
  uint32_t clients = ((1U << CurrentCore().place.ratio.vector) - 1) << 1;
  for (uint32_t listening = clients; clients != 0;) {
    Request request;
    uint32_t from = 0;
    Issue(ReceiveMessage{listening, kRequestChannel, &from, &request, sizeof(request)});
    if (std::holds_alternative<Quit>(request.body)) {
      clients &= ~(1U << from);
    } else {
      KeepClearOfTscm(request.l1_end);
    }
    if (const auto* asked = std::get_if<ProductRequest>(&request.body)) {
      CheckRange("the place of this Matmul among those registered", request.object, 0, int64_t{count_} - 1);
      MatmulCore& object = *objects_[request.object];
      Perform(*object.kind_, asked->product, asked->work, object.residency_);
    }
    if (const auto* copy = std::get_if<BurstCopy>(&request.body)) CopyForClient(*copy);
    if (const auto* copy = std::get_if<NdToNzCopy>(&request.body)) CopyForClient(*copy);
    // A reply must also tell that the factors of a block still in L0C have been read.
    if (request.reply_to != 0 && std::holds_alternative<std::monostate>(request.body)) OrderPipes(HardEvent::MTE2_FIX);
    for (uint32_t peer = 1; peer < kPeerCount; ++peer) {
      if ((request.reply_to >> peer & 1) != 0) Issue(SendMessage{peer, ReplyChannelOf(request.object), Pipe::kFixpipe});
    }
    listening = request.holds ? 1U << from : clients;
  }
}

}  // namespace belay::detail::gemm
