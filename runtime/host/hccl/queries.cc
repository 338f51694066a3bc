// What programs and operators can ask of a group.
#include <atomic>
#include <cstring>

#include "belay/chip/hccl_tiling_layout.h"
#include "hccl/hcom.h"
#include "runtime/device/ranks/context_layouts.h"
#include "runtime/host/acl/waiting.h"
#include "runtime/host/for_libraries.h"
#include "runtime/host/hccl/communicator.h"
#include "runtime/host/pending_launch.h"

using namespace belay::detail;
using namespace belay::detail::hccl;

namespace {

std::atomic<int32_t> determinism = 0;

std::shared_ptr<Communicator> RequireNamed(const char* name, const Device& device) {
  std::shared_ptr<Communicator> found = FindCommunicator(&Pointee(name, "the group's name"), device);
  Require(found != nullptr, HCCL_E_NOT_FOUND, "no communicator is named \"{}\"", name);
  return found;
}

std::vector<uint32_t>& RanksOfLayer(Communicator& communicator, uint32_t layer) {
  Require(layer < communicator.layers.size(), HCCL_E_PARA, "the group has no layer {}", layer);
  return communicator.ranks_of_layers[layer];
}

CommTopo TopologyOf(Communicator& communicator, uint32_t layer) {
  RanksOfLayer(communicator, layer);
  if (layer != 0) return COMM_TOPO_CLOS;
  const bool is_a3 = ranks::FabricOf(communicator.group->device().part()) == ranks::Fabric::kAtlasA3;
  return is_a3 ? COMM_TOPO_910_93 : COMM_TOPO_1DMESH;
}

bool IsLost(const ranks::Group::Member& member) {
  const ranks::Outbox::State state = member.outbox->state();
  const bool has_died =
      member.presence != nullptr && !member.presence->IsAlive() && !member.presence->page().has_exited;
  return state != ranks::Outbox::State::kClosed && (state != ranks::Outbox::State::kOpen || has_died);
}

}  // namespace

std::string belay::detail::UseGroupsInNextLaunch(std::span<const std::string> names, const Part& part,
                                                 aclrtStream stream) {
  std::string cause;
  std::array<void*, 2> contexts = {};
  const HcclResult result = Call([&](Device& current) {
    const Device& device = acl::RequireStream(current, stream)->device;
    for (size_t i = 0; i < std::min(names.size(), contexts.size()); ++i) {
      const std::shared_ptr<Communicator> found = FindCommunicator(names[i], device);
      if (found != nullptr && &found->group->device() == &device) {
        contexts[i] = found->group->Context(part, found->name);
      } else if (i == 0 || !names[i].empty()) {
        cause = fmt::format("device {} is in no group named \"{}\"", device.id(), names[i]);
      }
    }
  });
  if (result != HCCL_SUCCESS) return "the context of its group cannot be made";
  if (cause.empty()) SetContextsOfNextLaunch(contexts);
  return cause;
}

HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank) {
  return Call([&](Device&) { Pointee(rank, "rank") = RequireCommunicator(comm)->group->rank(); });
}

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* rankSize) {
  return Call([&](Device&) { Pointee(rankSize, "rankSize") = RequireCommunicator(comm)->group->size(); });
}

HcclResult HcclGetCommName(HcclComm comm, char* commName) {
  return Call([&](Device&) {
    const std::string name = RequireCommunicator(comm)->name;
    std::memcpy(&Pointee(commName, "commName"), name.c_str(), name.size() + 1);
  });
}

HcclResult HcclCommGetHandleWithName(const char* commName, HcclComm* comm) {
  return Call([&](Device& device) { Pointee(comm, "comm") = RequireNamed(commName, device).get(); });
}

HcclResult HcclGetCommAsyncError(HcclComm comm, HcclResult* asyncError) {
  return Call([&](Device&) {
    const std::shared_ptr<ranks::Group> group = RequireCommunicator(comm)->group;
    HcclResult& error = Pointee(asyncError, "asyncError") = HCCL_SUCCESS;
    for (uint32_t rank = 0; rank < group->size(); ++rank) {
      if (IsLost(group->member(rank))) error = HCCL_E_REMOTE;
    }
  });
}

const char* HcclGetErrorString(HcclResult code) {
  constexpr const char* kTexts[] = {"no error",
                                    "a parameter is wrong",
                                    "a pointer is wrong",
                                    "a memory error",
                                    "an internal error",
                                    "not supported",
                                    "not found",
                                    "not available",
                                    "a system call failed",
                                    "the time ran out",
                                    "a file cannot be opened",
                                    "no TCP connection",
                                    "no RoCE connection",
                                    "a TCP transfer failed",
                                    "a RoCE transfer failed",
                                    "the runtime failed",
                                    "the driver failed",
                                    "the profiler failed",
                                    "a kernel failed",
                                    "the network failed",
                                    "try again",
                                    "another rank failed",
                                    "the communicator is suspended",
                                    "a retry failed",
                                    "out of memory"};
  static_assert(std::size(kTexts) == HCCL_E_OOM + 1);
  return Index(code) < std::size(kTexts) ? kTexts[code] : "an unknown error";
}

HcclResult HcclSetConfig(HcclConfig config, HcclConfigValue configValue) {
  return Call([&](Device&) {
    Require(config == HCCL_DETERMINISTIC && configValue.value >= 0 && configValue.value <= 2, HCCL_E_PARA,
            "the only setting is HCCL_DETERMINISTIC, from 0 to 2");
    determinism = configValue.value;
  });
}

HcclResult HcclGetConfig(HcclConfig config, HcclConfigValue* configValue) {
  return Call([&](Device&) {
    Require(config == HCCL_DETERMINISTIC, HCCL_E_PARA, "the only setting is HCCL_DETERMINISTIC");
    Pointee(configValue, "configValue").value = determinism;
  });
}

HcclResult HcomGetCommHandleByGroup(const char* group, HcclComm* commHandle) {
  return Call([&](Device& device) { Pointee(commHandle, "commHandle") = RequireNamed(group, device).get(); });
}

HcclResult HcomGetRankSize(const char* group, uint32_t* rankSize) {
  return Call([&](Device& device) { Pointee(rankSize, "rankSize") = RequireNamed(group, device)->group->size(); });
}

HcclResult HcomGetRankId(const char* group, uint32_t* rankId) {
  return Call([&](Device& device) { Pointee(rankId, "rankId") = RequireNamed(group, device)->group->rank(); });
}

HcclResult HcomGetRankSizeEx(const char* group, uint32_t* rankSize, uint32_t /*flag*/) {
  return HcomGetRankSize(group, rankSize);
}

HcclResult HcomGetL0TopoTypeEx(const char* group, CommTopo* topoType, uint32_t /*flag*/) {
  return Call([&](Device& device) { Pointee(topoType, "topoType") = TopologyOf(*RequireNamed(group, device), 0); });
}

HcclResult HcclRankGraphGetLayers(HcclComm comm, uint32_t** netLayers, uint32_t* netLayerNum) {
  return Call([&](Device&) {
    std::vector<uint32_t>& layers = RequireCommunicator(comm)->layers;
    Pointee(netLayers, "netLayers") = layers.data();
    Pointee(netLayerNum, "netLayerNum") = layers.size();
  });
}

HcclResult HcclRankGraphGetRanksByLayer(HcclComm comm, uint32_t netLayer, uint32_t** ranks, uint32_t* rankNum) {
  return Call([&](Device&) {
    std::vector<uint32_t>& members = RanksOfLayer(*RequireCommunicator(comm), netLayer);
    Pointee(ranks, "ranks") = members.data();
    Pointee(rankNum, "rankNum") = members.size();
  });
}

HcclResult HcclRankGraphGetRankSizeByLayer(HcclComm comm, uint32_t netLayer, uint32_t* rankNum) {
  return Call(
      [&](Device&) { Pointee(rankNum, "rankNum") = RanksOfLayer(*RequireCommunicator(comm), netLayer).size(); });
}

HcclResult HcclRankGraphGetTopoTypeByLayer(HcclComm comm, uint32_t netLayer, CommTopo* topoType) {
  return Call([&](Device&) { Pointee(topoType, "topoType") = TopologyOf(*RequireCommunicator(comm), netLayer); });
}

HcclResult HcclGetHcclBuffer(HcclComm comm, void** buffer, uint64_t* size) {
  return Call([&](Device&) {
    const Allocation& both = RequireCommunicator(comm)->group->MapOwnBuffer();
    Pointee(buffer, "buffer") = both.start;
    Pointee(size, "size") = both.bytes;
  });
}

HcclResult HcclAllocComResourceByTiling(HcclComm comm, void* stream, void* mc2Tiling, void** commContext) {
  return Call([&](Device&) {
    void*& result = Pointee(commContext, "commContext");
    const std::shared_ptr<Communicator> communicator = RequireCommunicator(comm);
    Device& device = communicator->group->device();
    Require(&acl::RequireStream(device, stream)->device == &device, HCCL_E_PARA,
            "the stream and the communicator are on different devices");
    // The two older kinds of tiling start with 1 and 2.
    const uint32_t version = Pointee(static_cast<const uint32_t*>(mc2Tiling), "mc2Tiling");
    Require(version == InitTilingLayout::kVersion || version == 1 || version == 2, HCCL_E_PARA,
            "mc2Tiling does not start with an Mc2InitTiling that GetTiling has filled");
    result = communicator->group->Context(device.part(), communicator->name);
  });
}
