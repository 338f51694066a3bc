// What REGIST_MATMUL_OBJ leaves in scope.
#pragma once

#include "belay/adv_api/matmul/detail/matmul_object.h"

namespace belay::detail::gemm {

/// Gives each object the link that suits this core. A cube core then serves its vector cores until each of their
/// sessions has ended.
class BELAY_EXPORT MatmulSession {
 public:
  static constexpr uint32_t kMostObjects = 8;

  enum class Role : uint8_t {
    kDirect,      ///< The cube core makes the calls, and vector cores have nothing to do.
    kClient,      ///< A vector core, which sends requests.
    kServer,      ///< The cube core of such clients.
    kDualMaster,  ///< Both kinds of core make the calls, and meet in IterateAll.
  };

  BELAY_API MatmulSession(void* workspace, bool cube_only) noexcept;
  BELAY_API ~MatmulSession();
  MatmulSession(const MatmulSession&) = delete;
  MatmulSession& operator=(const MatmulSession&) = delete;

  BELAY_API void Add(MatmulObject& object) noexcept;
  /// Returns whether this core has nothing more to do in the kernel.
  BELAY_API bool Start() noexcept;

 private:
  Connection* connections_[kMostObjects] = {};
  uint32_t count_ = 0;
  Role role_;
};

}  // namespace belay::detail::gemm
