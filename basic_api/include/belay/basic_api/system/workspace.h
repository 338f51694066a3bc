// An operator's workspace starts with RESERVED_WORKSPACE bytes for the library, and the rest is the kernel's.
#pragma once

#include "belay/basic_api/constants.h"
#include "belay/core/core_state.h"

// Only belay-cc knows address spaces.
#if !defined(GM_ADDR) && defined(__gm__)
#define GM_ADDR __gm__ uint8_t*
#elif !defined(GM_ADDR)
#define GM_ADDR uint8_t*
#endif

/// Gives the address of the system workspace, or null until SetSysWorkspace.
inline uint8_t* GetSysWorkSpacePtr() { return static_cast<uint8_t*>(belay::detail::CurrentCore().system_workspace); }
/// Sets the address of the system workspace.
inline void SetSysWorkSpacePtr(uint8_t* workspace) { belay::detail::CurrentCore().system_workspace = workspace; }

namespace AscendC {

/// Sets the address of the system workspace, even if it has been set before.
inline void SetSysWorkspaceForce(uint8_t* workspace) { SetSysWorkSpacePtr(workspace); }

/// Sets the address of the system workspace, unless it has been set before.
inline void SetSysWorkspace(uint8_t* workspace) {
  if (GetSysWorkSpacePtr() == nullptr) SetSysWorkSpacePtr(workspace);
}

/// Gives the user's part of the system workspace or, if none has been set, of `workspace`.
inline uint8_t* GetUserWorkspace(uint8_t* workspace) {
  uint8_t* const system = GetSysWorkSpacePtr();
  return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(system != nullptr ? system : workspace) +
                                    RESERVED_WORKSPACE);
}

}  // namespace AscendC
