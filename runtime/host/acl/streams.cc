#include "runtime/host/acl/call.h"

using namespace belay::detail;
using namespace belay::detail::acl;

aclError aclrtCreateStream(aclrtStream* stream) {
  return Call([&](Device& device) {
    aclrtStream& result = Output(stream);
    result = &ProcessSystem().CreateStream(device);
  });
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t /*priority*/, uint32_t /*flag*/) {
  return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) {
  return Call([&](Device& device) {
    Require(stream != nullptr, ACL_ERROR_INVALID_PARAM, "the default stream cannot be destroyed");
    const std::shared_ptr<Stream> destroyed = RequireStream(device, stream);
    ProcessSystem().DestroyStream(*destroyed);
    Synchronize(*destroyed);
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
  return Call([&](Device& device) { Synchronize(*RequireStream(device, stream)); });
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t /*timeout*/) {
  return aclrtSynchronizeStream(stream);
}

aclError aclrtSynchronizeDevice() {
  return Call([](Device& device) {
    std::optional<LaunchError> first = device.ErrorOf(device.default_stream(), /*take=*/true);
    for (const std::shared_ptr<Stream>& stream : ProcessSystem().StreamsOf(device)) {
      const std::optional<LaunchError> error = device.ErrorOf(*stream, /*take=*/true);
      if (!first) first = error;
    }
    RequireNoError(first);
  });
}

aclError aclrtSynchronizeDeviceWithTimeout(int32_t /*timeout*/) { return aclrtSynchronizeDevice(); }
