// What a tiling function can ask of a group, by its name. Belay answers from the communicators themselves, so there are
// no calls to set anything.
//
// ops-transformer has its own declaration of this class, and the vendor's guard keeps the two apart.
#ifndef METADEF_CXX_INC_EXTERNAL_HCOM_HCOM_TOPO_INFO_H_
#define METADEF_CXX_INC_EXTERNAL_HCOM_HCOM_TOPO_INFO_H_

#include <cstdint>

#include "hccl/hcom.h"

namespace ge {

/// A status is 0 for success, as GRAPH_SUCCESS is.
class HcomTopoInfo {
 public:
  /// L0 is one machine, and L1 the whole of a group that spans several.
  enum class TopoLevel { L0, L1, L2, MAX };

  struct TopoLevelDesc {
    uint32_t comm_sets;  ///< A CommTopo.
    uint32_t rank_size;  ///< 0 for a level that the group lacks.
  };
  using TopoDescs = TopoLevelDesc[static_cast<int32_t>(TopoLevel::MAX)];

  struct TopoInfo {
    int64_t rank_size = 0;
    void* notify_handle = nullptr;
    TopoDescs topo_level_descs = {};
    uint64_t local_window_size = 0;
  };

  /// Gives the one object of the process.
  static HcomTopoInfo& Instance() {
    static HcomTopoInfo instance;
    return instance;
  }

  /// Fills `info` with the group's ranks, levels and window. Returns false if no group has that name.
  bool TryGetGroupTopoInfo(const char* group, TopoInfo& info) const {
    HcclComm comm = nullptr;
    uint32_t ranks = 0, layer_count = 0;
    uint32_t* layers = nullptr;
    void* buffer = nullptr;
    uint64_t both_windows = 0;
    if (HcomGetCommHandleByGroup(group, &comm) != HCCL_SUCCESS || HcclGetRankSize(comm, &ranks) != HCCL_SUCCESS ||
        HcclGetHcclBuffer(comm, &buffer, &both_windows) != HCCL_SUCCESS ||
        HcclRankGraphGetLayers(comm, &layers, &layer_count) != HCCL_SUCCESS)
      return false;
    info = TopoInfo();
    info.rank_size = ranks;
    info.local_window_size = both_windows / 2;
    for (uint32_t layer = 0; layer < layer_count; ++layer) {
      CommTopo topology = {};
      HcclRankGraphGetTopoTypeByLayer(comm, layer, &topology);
      HcclRankGraphGetRankSizeByLayer(comm, layer, &info.topo_level_descs[layer].rank_size);
      info.topo_level_descs[layer].comm_sets = topology;
    }
    return true;
  }

  /// Whether a group has that name.
  bool TopoInfoHasBeenSet(const char* group) const {
    HcclComm comm = nullptr;
    return HcomGetCommHandleByGroup(group, &comm) == HCCL_SUCCESS;
  }

  /// Gives the number of ranks in the group.
  uint32_t GetGroupRankSize(const char* group, int64_t& rank_size) const {
    return Get(group, &TopoInfo::rank_size, rank_size);
  }
  /// Gives the bytes of one of this rank's two windows.
  uint32_t GetGroupLocalWindowSize(const char* group, uint64_t& local_window_size) const {
    return Get(group, &TopoInfo::local_window_size, local_window_size);
  }

 private:
  template <typename T>
  uint32_t Get(const char* group, T TopoInfo::* member, T& value) const {
    TopoInfo info;
    if (!TryGetGroupTopoInfo(group, info)) return UINT32_MAX;
    value = info.*member;
    return 0;
  }
};

}  // namespace ge

#endif
