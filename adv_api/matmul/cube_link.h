// The ways in which the work of a Matmul object reaches a cube core.
#pragma once

#include "adv_api/matmul/request.h"

namespace belay::detail::gemm {

/// The methods that are not pure describe an object that computes in place if it is on a cube core.
class CubeLink {
 public:
  /// Whether the kernel's own calls on the object have an effect on this core.
  virtual bool TakesCalls() const = 0;
  /// Whether this core goes on while another computes.
  virtual bool IsAsynchronous() const { return false; }

  virtual void Submit(Connection& connection, const ProductRequest& request, Waiting waiting) const;
  /// Submits the work of IterateAll.
  virtual void SubmitAll(Connection& connection, const ProductRequest& request, Waiting waiting) const {
    Submit(connection, request, waiting);
  }
  virtual void SetHf32(Connection& connection, Hf32Setting setting) const;

  /// Waits for the oldest reply that is due.
  virtual void WaitForOne(Connection& /*connection*/) const {}
  /// Waits until the cube core has read every operand that it was given, even for requests that have no reply.
  virtual void WaitUntilIdle(Connection& connection) const { WaitForAll(connection); }
  /// Lets the cube core serve others, if a block of this object has held it.
  virtual void Release(Connection& /*connection*/) const {}
  /// Orders the next request after what the vector cores that it may write to have done with their UB.
  virtual void ReleaseUb(const Connection& connection) const;

  void WaitForAll(Connection& connection) const {
    while (connection.replies_due != 0) WaitForOne(connection);
  }

 protected:
  ~CubeLink() = default;
};

/// For a vector core, which sends requests to its cube core.
const CubeLink& ClientLink();
/// For the cube core's side of such clients. The kernel's own calls on it do nothing.
const CubeLink& ServedLink();
/// For both kinds of core under `enableMixDualMaster`.
const CubeLink& DualMasterLink();

}  // namespace belay::detail::gemm
