#include "runtime/host/hccl/other_machines.h"

#include <dlfcn.h>

#include <filesystem>

#include "runtime/device/ranks/remote_ranks.h"
#include "runtime/host/hccl/communicator.h"

namespace belay::detail::hccl {
namespace {

ranks::ConnectFunction LoadPlugIn() {
  Dl_info runtime = {};
  dladdr(reinterpret_cast<const void*>(&LoadPlugIn), &runtime);
  const std::filesystem::path file =
      std::filesystem::weakly_canonical(runtime.dli_fname).parent_path() / "belay/libbelay_gloo.so";
  void* const library = dlopen(file.c_str(), RTLD_NOW);
  void* const function = library != nullptr ? dlsym(library, ranks::kConnectFunction) : nullptr;
  if (function == nullptr) {
    throw Failure{
        HCCL_E_NOT_SUPPORT,
        fmt::format("ranks on several machines need Belay to be built with Gloo (libgloo-dev): {}", dlerror())};
  }
  return reinterpret_cast<ranks::ConnectFunction>(function);
}

/// The network's connections are not the one on which the secret was shown, so each pair shows it again.
void RequireSecret(ranks::Network& network, const ranks::Group& group, const std::string& secret) {
  for (uint32_t rank = 0; rank < group.size(); ++rank) {
    if (group.member(rank).presence != nullptr) continue;
    std::string shown(secret.size(), '\0');
    const auto show = [&] { return network.Send(rank, std::as_bytes(std::span(secret))); };
    const auto check = [&] {
      return network.Receive(rank, std::as_writable_bytes(std::span(shown))) && shown == secret;
    };
    Require(rank > group.rank() ? show() && check() : check() && show(), HCCL_E_TCP_CONNECT,
            "what answers for rank {} does not hold the root info", rank);
  }
}

}  // namespace

void ConnectMachines(ranks::Group& group, Meeting& meeting, const std::string& secret) {
  const std::string chosen = Variable("HCCL_IF_IP");
  const ranks::NetworkRequest request = {.rank = group.rank(),
                                         .size = group.size(),
                                         .address = chosen.empty() ? meeting.own_address() : chosen,
                                         .time_limit = ConnectTimeLimit(),
                                         .gather = [&](const std::string& own) { return meeting.Gather(own); }};
  const ranks::ConnectFunction connect = LoadPlugIn();
  std::unique_ptr<ranks::Network> network;
  try {
    network.reset(connect(request));
  } catch (const std::exception& error) {
    throw Failure{HCCL_E_TCP_CONNECT, fmt::format("cannot connect to the other machines: {}", error.what())};
  }
  RequireSecret(*network, group, secret);
  group.Connect(std::make_unique<ranks::RemoteRanks>(group, std::move(network)));
}

}  // namespace belay::detail::hccl
