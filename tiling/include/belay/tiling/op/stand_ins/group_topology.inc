// Stands in for the source of ops-transformer's mc2_hcom_topo_info.h, which loads the vendor's HCCL by its path in the
// toolkit. Tiling asks this class about a group.

namespace Mc2Hcom {

HcclResult MC2HcomTopology::CommGetInstSizeByGroup(const char* group, uint32_t* rankNum) {
  return HcomGetRankSize(group, rankNum);
}

HcclResult MC2HcomTopology::TryGetGroupTopoType(const char* group, uint32_t* topoType) {
  CommTopo topology = {};
  const HcclResult result = HcomGetL0TopoTypeEx(group, &topology, 0);
  if (result == HCCL_SUCCESS) *topoType = topology;
  return result;
}

HcclResult MC2HcomTopology::CommGetHcclBufferByGroup(const char* group, void** buffer, uint64_t* size) {
  HcclComm comm = nullptr;
  const HcclResult result = HcomGetCommHandleByGroup(group, &comm);
  return result == HCCL_SUCCESS ? HcclGetHcclBuffer(comm, buffer, size) : result;
}

/// The buffer holds two windows.
HcclResult MC2HcomTopology::CommGetGroupLocalWindowSize(const char* group, uint64_t* cclBufferSize) {
  void* buffer = nullptr;
  const HcclResult result = CommGetHcclBufferByGroup(group, &buffer, cclBufferSize);
  if (result == HCCL_SUCCESS) *cclBufferSize /= 2;
  return result;
}

/// Callers learn of an unknown group by a null handle, and then fall back on HCCL_BUFFSIZE.
HcclResult MC2HcomTopology::CommGetCclBufferSizeByGroup(const char* group, uint64_t* cclBufferSize,
                                                        HcclComm* hcclComm) {
  *hcclComm = nullptr;
  if (HcomGetCommHandleByGroup(group, hcclComm) != HCCL_SUCCESS) return HCCL_SUCCESS;
  return CommGetGroupLocalWindowSize(group, cclBufferSize);
}

}  // namespace Mc2Hcom
