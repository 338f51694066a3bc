// Which devices may use each other's memory, and how the machine numbers them.
#include <unistd.h>

#include "runtime/host/acl/call.h"

using namespace belay::detail;
using namespace belay::detail::acl;

namespace {

uint64_t BitOfPeer(const Device& device, int32_t peer) {
  Require(RequireDevice(peer).id() != device.id(), ACL_ERROR_INVALID_PARAM, "device {} is not its own peer", peer);
  return uint64_t{1} << peer;
}

int32_t IdOfPhysical(int32_t physical) {
  for (const Device& device : ProcessSystem().devices()) {
    if (std::cmp_equal(PhysicalDeviceOf(device.id()), physical)) return static_cast<int32_t>(device.id());
  }
  throw Failure{ACL_ERROR_RT_INVALID_DEVICEID, fmt::format("device {} of the machine is not visible", physical)};
}

}  // namespace

aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId) {
  return Call([&](Device&) {
    BitOfPeer(RequireDevice(deviceId), peerDeviceId);
    Output(canAccessPeer) = 1;
  });
}

aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags) {
  return Call([&](Device& device) {
    RequireZero(flags, "flags");
    device.accessible_devices |= BitOfPeer(device, peerDeviceId);
  });
}

aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId) {
  return Call([&](Device& device) { device.accessible_devices &= ~BitOfPeer(device, peerDeviceId); });
}

aclError aclrtDevicePeerAccessStatus(int32_t deviceId, int32_t peerDeviceId, int32_t* status) {
  return Call([&](Device&) {
    const Device& device = RequireDevice(deviceId);
    Output(status) = (device.accessible_devices & BitOfPeer(device, peerDeviceId)) != 0 ? 1 : 0;
  });
}

aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevid, int32_t* logicDevId) {
  return Call(
      [&](Device&) { Output(logicDevId) = static_cast<int32_t>(PhysicalDeviceOf(RequireDevice(userDevid).id())); });
}

aclError aclrtGetUserDevIdByLogicDevId(int32_t logicDevId, int32_t* userDevid) {
  return Call([&](Device&) { Output(userDevid) = IdOfPhysical(logicDevId); });
}

aclError aclrtGetPhyDevIdByUserDevId(int32_t userDevId, int32_t* phyDevId) {
  return aclrtGetLogicDevIdByUserDevId(userDevId, phyDevId);
}

aclError aclrtGetPhyDevIdByLogicDevId(int32_t logicDevId, int32_t* phyDevId) {
  return Call([&](Device&) {
    IdOfPhysical(logicDevId);
    Output(phyDevId) = logicDevId;
  });
}

aclError aclrtDeviceGetBareTgid(int32_t* pid) {
  return Call([&](Device&) { Output(pid) = getpid(); });
}
