// The calls that form a group and end it.
#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <cstring>
#include <fstream>
#include <numeric>
#include <random>
#include <set>

#include "hccl/hccl_comm.h"
#include "runtime/host/hccl/communicator.h"
#include "runtime/host/hccl/meeting.h"
#include "runtime/host/hccl/other_machines.h"

using namespace belay;
using namespace belay::detail;
using namespace belay::detail::hccl;
using nlohmann::json;

namespace {

constexpr int kRootInfoVersion = 1;
constexpr char kConfigMark[] = "belay-hccl-config-1";
constexpr uint64_t kMostBufferMib = 1 << 16;

std::string RandomText() {
  std::random_device random;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", random(), random(), random(), random());
}

uint64_t WindowBytesOf(const HcclCommConfig* config) {
  uint64_t mib = HCCL_COMM_DEFAULT_BUFFSIZE;
  if (config != nullptr && config->hcclBufferSize != HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET) {
    mib = config->hcclBufferSize;
  } else if (const std::string text = Variable("HCCL_BUFFSIZE"); !text.empty()) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), mib);
    Require(error == std::errc() && end == text.data() + text.size(), HCCL_E_PARA,
            "HCCL_BUFFSIZE is \"{}\", and must be a whole number of MiB", text);
  }
  Require(mib >= 1 && mib <= kMostBufferMib, HCCL_E_PARA, "the buffers are to have {} MiB, and must have from 1 to {}",
          mib, kMostBufferMib);
  return mib << 20;
}

std::shared_ptr<ranks::Group> StartGroup(Device& device, uint32_t rank, uint32_t size, const HcclCommConfig* config) {
  Require(size >= 1 && size <= ranks::kMostRanks, HCCL_E_PARA, "a group has from 1 to {} ranks, not {}",
          ranks::kMostRanks, size);
  Require(rank < size, HCCL_E_PARA, "rank is {}, and the group has {} ranks", rank, size);
  Require(config == nullptr || std::memcmp(config->reserved, kConfigMark, sizeof(kConfigMark)) == 0, HCCL_E_PARA,
          "config has not been given to HcclCommConfigInit");
  return std::make_shared<ranks::Group>(device, rank, size, WindowBytesOf(config), PhysicalDeviceOf(device.id()));
}

HcclComm Complete(std::shared_ptr<ranks::Group> group, const std::string& identity, const HcclCommConfig* config) {
  auto communicator = std::make_shared<Communicator>(
      Communicator{.name = fmt::format("group_{:x}", std::hash<std::string>()(identity)), .identity = identity});
  if (config != nullptr && config->hcclCommName[0] != '\0')
    communicator->name.assign(config->hcclCommName, strnlen(config->hcclCommName, COMM_NAME_MAX_LENGTH - 1));
  if (config != nullptr && config->hcclExecTimeOut >= 0)
    communicator->time_limit.emplace(config->hcclExecTimeOut != 0 ? config->hcclExecTimeOut : INT32_MAX);
  std::vector<uint32_t> all(group->size()), local;
  std::iota(all.begin(), all.end(), 0);
  std::ranges::copy_if(all, std::back_inserter(local),
                       [&](uint32_t rank) { return group->member(rank).presence != nullptr; });
  communicator->ranks_of_layers.push_back(local);
  if (local != all) communicator->ranks_of_layers.push_back(all);
  communicator->layers = local == all ? std::vector<uint32_t>{0} : std::vector<uint32_t>{0, 1};
  communicator->group = std::move(group);
  return Register(std::move(communicator));
}

HcclComm Join(Device& device, MeetingPlace place, Meeting::Opening opening, uint32_t rank, uint32_t size,
              const HcclCommConfig* config) {
  Require(!IsBatching(), HCCL_E_NOT_SUPPORT, "Belay forms no group between HcclGroupStart and HcclGroupEnd");
  const std::shared_ptr<ranks::Group> group = StartGroup(device, rank, size, config);
  if (opening == Meeting::Opening::kIsUpToRankZero && rank == 0) OpenMeetingPlace(place);
  Meeting meeting(place, opening, rank, size);
  std::vector<ranks::RankCard> cards;
  for (const std::string& bytes :
       meeting.Gather({reinterpret_cast<const char*>(&group->own().card), sizeof(ranks::RankCard)}))
    bytes.copy(reinterpret_cast<char*>(&cards.emplace_back()), sizeof(ranks::RankCard));
  group->Meet(cards);
  if (std::ranges::any_of(cards, [&](const ranks::RankCard& card) { return card.machine != cards[0].machine; }))
    ConnectMachines(*group, meeting, place.secret);
  // No rank may leave before the others have opened its files.
  meeting.End();
  return Complete(group, fmt::format("{}-{:x}", place.name, static_cast<uint64_t>(cards[0].outbox)), config);
}

/// For ranks that have no root info, and all know `subject`. The same ranks may form several groups from one subject.
MeetingPlace PlaceFor(const std::string& subject, uint32_t rank) {
  static std::mutex mutex;
  static auto* const earlier_groups = new std::map<std::pair<std::string, uint32_t>, uint32_t>;
  const std::lock_guard lock(mutex);
  const uint32_t number = (*earlier_groups)[{subject, rank}]++;
  return {.name = fmt::format("belay-ranks-{}-{:x}-{}", geteuid(), std::hash<std::string>()(subject), number),
          .secret = subject,
          .machine = ranks::ThisMachine()};
}

MeetingPlace PlaceOf(const HcclRootInfo& root_info) {
  try {
    const json info = json::parse(std::string(root_info.internal, strnlen(root_info.internal, HCCL_ROOT_INFO_BYTES)));
    Require(info.at("version") == kRootInfoVersion, HCCL_E_PARA, "the root info is from another version of Belay");
    return {info.at("name"), info.at("secret"), info.at("machine"), info.at("address"), info.at("port")};
  } catch (const json::exception&) {
    throw Failure{HCCL_E_PARA, "rootInfo does not hold what HcclGetRootInfo gave; pass all 4,108 bytes of it on"};
  }
}

struct RankTable {
  /// Without its spacing, so that it is the same however the file was saved.
  std::string text;
  /// By rank.
  std::map<uint32_t, uint32_t> devices;
};

RankTable ReadRankTable(const char* file) {
  std::ifstream input(&Pointee(file, "clusterInfo"));
  Require(input.is_open(), HCCL_E_OPEN_FILE_FAILURE, "cannot read the rank table {}", file);
  // Tables hold their numbers as strings or as numbers.
  const auto number = [](const json& value) {
    return value.is_string() ? json::parse(value.get<std::string>()).get<uint32_t>() : value.get<uint32_t>();
  };
  try {
    const json table = json::parse(input);
    Require(table.at("server_list").size() == 1, HCCL_E_NOT_SUPPORT,
            "the rank table {} must list one server; Belay joins several machines by a root info", file);
    RankTable read = {table.dump()};
    for (const json& device : table.at("server_list").at(0).at("device")) {
      Require(read.devices.emplace(number(device.at("rank_id")), number(device.at("device_id"))).second, HCCL_E_PARA,
              "the rank table {} lists a rank twice", file);
    }
    Require(!read.devices.empty() && read.devices.rbegin()->first + 1 == read.devices.size(), HCCL_E_PARA,
            "the ranks of the table {} must be numbered from 0 without gaps", file);
    return read;
  } catch (const json::exception& error) {
    throw Failure{HCCL_E_PARA, fmt::format("{} is no rank table: {}", file, error.what())};
  }
}

HcclResult JoinByRootInfo(uint32_t size, const HcclRootInfo* root_info, uint32_t rank, const HcclCommConfig* config,
                          HcclComm* comm, const char* name) {
  return Call(
      [&](Device& device) {
        HcclComm& result = Pointee(comm, "comm");
        result =
            Join(device, PlaceOf(Pointee(root_info, "rootInfo")), Meeting::Opening::kHasHappened, rank, size, config);
      },
      name);
}

HcclResult JoinByTable(const char* file, uint32_t rank, const HcclCommConfig* config, HcclComm* comm,
                       const char* name) {
  return Call(
      [&](Device& device) {
        HcclComm& result = Pointee(comm, "comm");
        const RankTable table = ReadRankTable(file);
        const auto listed = table.devices.find(rank);
        Require(listed != table.devices.end(), HCCL_E_PARA, "the rank table {} has no rank {}", file, rank);
        Require(listed->second == PhysicalDeviceOf(device.id()), HCCL_E_PARA,
                "the rank table gives rank {} device {}, and this thread has device {}", rank, listed->second,
                PhysicalDeviceOf(device.id()));
        result = Join(device, PlaceFor(table.text, rank), Meeting::Opening::kIsUpToRankZero, rank, table.devices.size(),
                      config);
      },
      name);
}

}  // namespace

HcclResult HcclCommInitAll(uint32_t ndev, int32_t* devices, HcclComm* comms) {
  return Call([&](Device&) {
    const std::span results(&Pointee(comms, "comms"), ndev);
    Require(ndev != 0, HCCL_E_PARA, "ndev is 0");
    std::vector<std::shared_ptr<ranks::Group>> groups;
    std::vector<ranks::RankCard> cards;
    for (const int32_t id : std::span(&Pointee(devices, "devices"), ndev))
      cards.push_back(groups.emplace_back(StartGroup(acl::RequireDevice(id), cards.size(), ndev, nullptr))->own().card);
    for (const std::shared_ptr<ranks::Group>& group : groups) group->Meet(cards);
    const std::string identity = RandomText();
    for (uint32_t rank = 0; rank < ndev; ++rank) results[rank] = Complete(groups[rank], identity, nullptr);
  });
}

HcclResult HcclGetRootInfo(HcclRootInfo* rootInfo) {
  return Call([&](Device&) {
    HcclRootInfo& result = Pointee(rootInfo, "rootInfo");
    MeetingPlace place = {"belay-ranks-" + RandomText(), RandomText(), ranks::ThisMachine(), Variable("HCCL_IF_IP")};
    OpenMeetingPlace(place);
    const json info = {{"version", kRootInfoVersion}, {"name", place.name},       {"secret", place.secret},
                       {"machine", place.machine},    {"address", place.address}, {"port", place.port}};
    result = {};
    info.dump().copy(result.internal, sizeof(result.internal) - 1);
  });
}

HcclResult HcclCommInitRootInfo(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank, HcclComm* comm) {
  return JoinByRootInfo(nRanks, rootInfo, rank, nullptr, comm, __func__);
}

HcclResult HcclCommInitRootInfoConfig(uint32_t nRanks, const HcclRootInfo* rootInfo, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm) {
  return JoinByRootInfo(nRanks, rootInfo, rank, config, comm, __func__);
}

HcclResult HcclCommInitClusterInfo(const char* clusterInfo, uint32_t rank, HcclComm* comm) {
  return JoinByTable(clusterInfo, rank, nullptr, comm, __func__);
}

HcclResult HcclCommInitClusterInfoConfig(const char* clusterInfo, uint32_t rank, HcclCommConfig* config,
                                         HcclComm* comm) {
  return JoinByTable(clusterInfo, rank, config, comm, __func__);
}

HcclResult HcclCreateSubCommConfig(HcclComm* comm, uint32_t rankNum, uint32_t* rankIds, uint64_t subCommId,
                                   uint32_t subCommRankId, HcclCommConfig* config, HcclComm* subComm) {
  return Call([&](Device&) {
    HcclComm& result = Pointee(subComm, "subComm");
    const std::shared_ptr<Communicator> whole = RequireCommunicator(Pointee(comm, "comm"));
    const ranks::Group& group = *whole->group;
    const std::span members(&Pointee(rankIds, "rankIds"), rankNum);
    Require(subCommRankId < rankNum && members[subCommRankId] == group.rank(), HCCL_E_PARA,
            "rankIds[subCommRankId] must be this rank, {}", group.rank());
    Require(std::set(members.begin(), members.end()).size() == rankNum, HCCL_E_PARA, "rankIds lists a rank twice");
    for (const uint32_t rank : members) {
      Require(rank < group.size(), HCCL_E_PARA, "rankIds lists rank {}, and the group has {}", rank, group.size());
      Require(group.member(rank).presence != nullptr, HCCL_E_NOT_SUPPORT,
              "rank {} is on another machine; form that group by a root info", rank);
    }
    const std::string subject = fmt::format("{} {} {}", whole->identity, subCommId, fmt::join(members, ","));
    result = Join(group.device(), PlaceFor(subject, subCommRankId), Meeting::Opening::kIsUpToRankZero, subCommRankId,
                  rankNum, config);
  });
}

void HcclCommConfigInit(HcclCommConfig* config) {
  if (config == nullptr) return;
  *config = {.hcclBufferSize = HCCL_COMM_BUFFSIZE_CONFIG_NOT_SET,
             .hcclDeterministic = HCCL_COMM_DETERMINISTIC_CONFIG_NOT_SET,
             .hcclExecTimeOut = -1};
  std::memcpy(config->reserved, kConfigMark, sizeof(kConfigMark));
}

uint32_t HcclGetCommConfigCapability() { return HCCL_COMM_CONFIG_RESERVED; }

HcclResult HcclCommDestroy(HcclComm comm) {
  return Call([&](Device&) { Unregister(comm)->group->Close(); });
}
