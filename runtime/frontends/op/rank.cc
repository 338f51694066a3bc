#include "runtime/frontends/op/rank.h"

#include <sys/file.h>

#include <cstdio>
#include <set>

#include "hccl/hccl_comm.h"
#include "runtime/base/settings.h"
#include "runtime/frontends/op/run.h"
#include "runtime/operators/device_buffer.h"
#include "runtime/operators/groups.h"

namespace belay::frontends {
namespace {

constexpr std::string_view kPlaceholder = "{rank}";

void FillInRank(OperatorRequest& request, const std::string& rank) {
  for (const std::string& output : request.outputs) {
    if (output.find(kPlaceholder) == std::string::npos && request.ranks.back() != "1")
      throw Error("every rank would write --output {}; put {} in the file's name", output, kPlaceholder);
  }
  for (OperatorRequest::Values* values : {&request.inputs, &request.attributes, &request.outputs, &request.expected}) {
    for (std::string& value : *values) {
      for (size_t at = 0; (at = value.find(kPlaceholder, at)) != std::string::npos;)
        value.replace(at, kPlaceholder.size(), rank);
    }
  }
}

/// The names of the groups. The first gets one if the options give it none.
std::set<std::string> NameGroups(const operators::Signature& signature, OpOptions& options) {
  const std::vector<size_t> indices = operators::GroupAttributesOf(signature);
  if (indices.empty())
    throw Error("{} declares no group with MC2().HcclGroup, so it has no use for --ranks", signature.type);
  std::set<std::string> names;
  for (const size_t index : indices) {
    const std::string attribute = operators::NameOf(signature.attributes[index]);
    const auto given = std::ranges::find(options.attributes, attribute, &Named<std::string>::name);
    if (given != options.attributes.end()) {
      if (!given->value.empty()) names.insert(given->value);
    } else if (index == indices.front()) {
      names.insert(attribute);
      options.attributes.push_back({attribute, attribute});
    }
  }
  return names;
}

void Join(const std::string& name, uint32_t rank) {
  HcclCommConfig config;
  HcclCommConfigInit(&config);
  if (name.size() >= sizeof(config.hcclCommName))
    throw Error("the name of a group has at most {} bytes", sizeof(config.hcclCommName) - 1);
  name.copy(config.hcclCommName, name.size());
  // It lasts as long as the process, since a peer may still be using its windows.
  HcclComm comm = nullptr;
  if (HcclCommInitClusterInfoConfig(Variable("RANK_TABLE_FILE").c_str(), rank, &config, &comm) != HCCL_SUCCESS)
    throw Error("rank {} cannot join the group {}", rank, name);
}

/// Lets one rank at a time build, so that the others find the result in the cache instead of compiling it too.
class BuildTurn {
 public:
  BuildTurn() : file_(std::fopen(Variable("RANK_TABLE_FILE").c_str(), "re"), std::fclose) {
    while (file_ != nullptr && flock(fileno(file_.get()), LOCK_EX) != 0 && errno == EINTR) continue;
  }

 private:
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
};

}  // namespace

bool RunAsRank(OperatorRequest request) {
  const uint32_t rank = std::stoul(Variable("RANK"));
  FillInRank(request, std::to_string(rank));
  OpOptions options = ParseOpOptions(request);
  if (options.action != OpOptions::Action::kRun)
    throw Error("--ranks is for one run of the kernel, and no other action");
  options.project.on_compile = [](const std::string& what) { fmt::print(stderr, "belay: compiling {}\n", what); };
  options.seed += rank;
  options.line_prefix = fmt::format("rank {}: ", rank);
  operators::RequireSuccess(aclrtSetDevice(static_cast<int32_t>(rank)));
  std::optional<BuildTurn> turn(std::in_place);
  const operators::Operator op(options.project);
  // Joining waits for all ranks, so no turn may be held over it.
  turn.reset();
  for (const std::string& name : NameGroups(op.signature(), options)) Join(name, rank);
  turn.emplace();
  return RunOnce(op, options, [&] { turn.reset(); });
}

}  // namespace belay::frontends
