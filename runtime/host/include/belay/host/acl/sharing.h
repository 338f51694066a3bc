// Memory, events and notifications that several devices or several processes of one machine use.
//
// A key or a handle can be imported by processes of the same user for as long as the exporter holds what it stands for.
// Unless the export turns that check off, the exporter must also have named the importer's process.
#pragma once

#include "belay/host/acl/memory.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Says whether one device can be given access to another's memory. Any two devices can be given access to each other.
BELAY_API aclError aclrtDeviceCanAccessPeer(int32_t* canAccessPeer, int32_t deviceId, int32_t peerDeviceId);
/// Lets the kernels of this thread's device use the other device's memory.
BELAY_API aclError aclrtDeviceEnablePeerAccess(int32_t peerDeviceId, uint32_t flags);
/// Takes that access back. A kernel that uses the other device's memory then faults.
BELAY_API aclError aclrtDeviceDisablePeerAccess(int32_t peerDeviceId);
/// Says whether one device has been given access to the other's memory.
BELAY_API aclError aclrtDevicePeerAccessStatus(int32_t deviceId, int32_t peerDeviceId, int32_t* status);

/// These convert between a device's ID, which is its place in ASCEND_RT_VISIBLE_DEVICES, and its logical or physical
/// ID, which is the number there.
///@{
BELAY_API aclError aclrtGetLogicDevIdByUserDevId(int32_t userDevid, int32_t* logicDevId);
BELAY_API aclError aclrtGetUserDevIdByLogicDevId(int32_t logicDevId, int32_t* userDevid);
BELAY_API aclError aclrtGetPhyDevIdByUserDevId(int32_t userDevId, int32_t* phyDevId);
BELAY_API aclError aclrtGetPhyDevIdByLogicDevId(int32_t logicDevId, int32_t* phyDevId);
///@}

/// Gives the ID by which an exporter names this process.
BELAY_API aclError aclrtDeviceGetBareTgid(int32_t* pid);

#define ACL_RT_IPC_MEM_EXPORT_FLAG_DEFAULT 0UL
#define ACL_RT_IPC_MEM_EXPORT_FLAG_DISABLE_PID_VALIDATION 1UL
#define ACL_RT_IPC_MEM_IMPORT_FLAG_DEFAULT 0UL
#define ACL_RT_IPC_MEM_IMPORT_FLAG_ENABLE_PEER_ACCESS 1UL

/// Exports a part of an allocation from aclrtMalloc. A key takes 65 bytes.
BELAY_API aclError aclrtIpcMemGetExportKey(void* devPtr, size_t size, char* key, size_t len, uint64_t flags);
/// Names the processes that may import the key.
BELAY_API aclError aclrtIpcMemSetImportPid(const char* key, int32_t* pid, size_t num);
/// Maps the memory that a key stands for into this process.
BELAY_API aclError aclrtIpcMemImportByKey(void** devPtr, const char* key, uint64_t flags);
/// Gives up a key. Every importer calls this, and then the exporter.
BELAY_API aclError aclrtIpcMemClose(const char* key);

#define ACL_RT_VMM_EXPORT_FLAG_DEFAULT 0UL
#define ACL_RT_VMM_EXPORT_FLAG_DISABLE_PID_VALIDATION 1UL

/// With the first a shareable handle is a uint64_t, and with the second an aclrtMemFabricHandle. Neither leaves the
/// machine.
typedef enum aclrtMemSharedHandleType {
  ACL_MEM_SHARE_HANDLE_TYPE_DEFAULT = 1,
  ACL_MEM_SHARE_HANDLE_TYPE_FABRIC
} aclrtMemSharedHandleType;

typedef struct aclrtMemFabricHandle {
  uint8_t data[128];
} aclrtMemFabricHandle;

/// Gives a handle by which other processes can import physical memory. Physical memory lasts until every process has
/// freed its handle.
BELAY_API aclError aclrtMemExportToShareableHandle(aclrtDrvMemHandle handle, aclrtMemHandleType handleType,
                                                   uint64_t flags, uint64_t* shareableHandle);
/// Names the processes that may import the handle.
BELAY_API aclError aclrtMemSetPidToShareableHandle(uint64_t shareableHandle, int32_t* pid, size_t pidNum);
/// Gives a handle of this process for physical memory that another has exported.
BELAY_API aclError aclrtMemImportFromShareableHandle(uint64_t shareableHandle, int32_t deviceId,
                                                     aclrtDrvMemHandle* handle);
/// These are the three calls above, for either kind of shareable handle.
///@{
BELAY_API aclError aclrtMemExportToShareableHandleV2(aclrtDrvMemHandle handle, uint64_t flags,
                                                     aclrtMemSharedHandleType shareType, void* shareableHandle);
BELAY_API aclError aclrtMemSetPidToShareableHandleV2(void* shareableHandle, aclrtMemSharedHandleType shareType,
                                                     int32_t* pid, size_t pidNum);
BELAY_API aclError aclrtMemImportFromShareableHandleV2(void* shareableHandle, aclrtMemSharedHandleType shareType,
                                                       uint64_t flags, aclrtDrvMemHandle* handle);
///@}

#define ACL_IPC_EVENT_HANDLE_SIZE 64U

typedef struct aclrtIpcEventHandle {
  char reserved[ACL_IPC_EVENT_HANDLE_SIZE];
} aclrtIpcEventHandle;

/// Gives a handle by which other processes can open an event that was made with ACL_EVENT_IPC. A wait is for the last
/// record that any process has submitted.
BELAY_API aclError aclrtIpcGetEventHandle(aclrtEvent event, aclrtIpcEventHandle* handle);
/// Gives an event of this process for the handle of another's.
BELAY_API aclError aclrtIpcOpenEventHandle(aclrtIpcEventHandle handle, aclrtEvent* event);

#define ACL_RT_NOTIFY_EXPORT_FLAG_DEFAULT 0UL
#define ACL_RT_NOTIFY_EXPORT_FLAG_DISABLE_PID_VALIDATION 2UL
#define ACL_RT_NOTIFY_IMPORT_FLAG_DEFAULT 0UL
#define ACL_RT_NOTIFY_IMPORT_FLAG_ENABLE_PEER_ACCESS 2UL

/// Gives a key by which other processes can import a notification. Export a notification before it is recorded or
/// waited for.
BELAY_API aclError aclrtNotifyGetExportKey(aclrtNotify notify, char* key, size_t len, uint64_t flags);
/// Names the processes that may import the notification.
BELAY_API aclError aclrtNotifySetImportPid(aclrtNotify notify, int32_t* pid, size_t num);
/// Gives a notification of this process for the key of another's.
BELAY_API aclError aclrtNotifyImportByKey(aclrtNotify* notify, const char* key, uint64_t flags);

#ifdef __cplusplus
}
#endif
