#include "runtime/host/acl/call.h"

using namespace belay::detail;
using namespace belay::detail::acl;

aclError aclrtCreateStream(aclrtStream* stream) {
  return Call([&](Device& device) {
    aclrtStream& result = Output(stream);
    result = &device.CreateStream();
  });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flag*/) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Call([&](Device& device) {
    Require(stream != nullptr, ACL_ERROR_INVALID_PARAM, "the default stream cannot be destroyed");
    Stream last_state = RequireStream(device, stream);
    device.DestroyStream(RequireStream(device, stream));
    Synchronize(last_state);
  });
}

aclError aclrtDestroyStreamForce(aclrtStream stream) { return aclrtDestroyStream(stream); }

aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status) {
  return Call([&](Device& device) {
    RequireStream(device, stream);
    Output(status) = ACL_STREAM_STATUS_COMPLETE;
  });
}

aclError aclrtSynchronizeStream(aclrtStream stream) {
  return Call([&](Device& device) { Synchronize(RequireStream(device, stream)); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
  return Call([](Device& device) {
    Stream all;
    for (Stream& stream : device.streams()) {
      if (!all.error) all = stream;
      stream = {};
    }
    Synchronize(all);
  });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return aclrtSynchronizeDevice(); }
