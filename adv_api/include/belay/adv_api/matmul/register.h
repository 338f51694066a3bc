// Matmul and REGIST_MATMUL_OBJ. Define ASCENDC_CUBE_ONLY before this header for a kernel whose cube cores make the
// calls.
#pragma once

#include "belay/adv_api/matmul/detail/session.h"
#include "belay/adv_api/matmul/matmul.h"

#ifdef ASCENDC_CUBE_ONLY
#define BELAY_CUBE_ONLY true
#define BELAY_MATMUL_CLASS MatmulImpl
#else
#define BELAY_CUBE_ONLY false
#define BELAY_MATMUL_CLASS MatmulClient
#endif

namespace AscendC {

template <BELAY_MATMUL_PARAMETERS>
using Matmul = BELAY_MATMUL_CLASS<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY>;

}  // namespace AscendC

namespace belay::detail::gemm {

inline void Register(MatmulSession& /*session*/) {}

template <class Object>
void Register(MatmulSession& session, Object& object) {
  session.Add(ObjectOf(object));
}

template <class Object, class... More>
void Register(MatmulSession& session, Object& object, const void* tiling, More&&... more) {
  Register(session, object);
  object.Init(static_cast<const TCubeTiling*>(tiling));
  Register(session, more...);
}

/// Named after the macro, since findings name the function that the kernel called.
template <bool kCubeOnly, class... Arguments>
bool REGIST_MATMUL_OBJ(MatmulSession& session, AscendC::TPipe* /*pipe*/, Arguments&&... arguments) {
  MarkReaches<Unit::kCube>();
  MarkReaches<kCubeOnly ? Unit::kAny : Unit::kVector>();
  Register(session, arguments...);
  return session.Start();
}

}  // namespace belay::detail::gemm

/// Connects Matmul objects to their cube core. It takes a TPipe*, the system workspace, and each object followed by its
/// tiling; a single object may get its own from Init. In a mixed kernel the cube core stays here, serving its vector
/// cores, and then returns from the enclosing function. With ASCENDC_CUBE_ONLY it is vector cores that return.
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...)                                       \
  belay::detail::gemm::MatmulSession belay_matmul_session(workspace, BELAY_CUBE_ONLY); \
  if (belay::detail::gemm::REGIST_MATMUL_OBJ<BELAY_CUBE_ONLY>(belay_matmul_session, tpipe, __VA_ARGS__)) return
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ
#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ

#undef BELAY_MATMUL_CLASS
