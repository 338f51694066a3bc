// What an aclmdlRI stands for.
#pragma once

#include "runtime/host/acl/handles.h"
#include "runtime/host/graph.h"

namespace belay::detail::acl {

class BoundStreams;

/// Every Graph that captures a stream is one of these.
struct Model : Graph {
  static constexpr const char* kName = "graph";
  static constexpr aclError kInvalidHandle = ACL_ERROR_RT_INVALID_HANDLE;

  enum class Role : uint8_t {
    kWhole,
    kBodyOfCondition,
    /// These two have no handle.
    kTaskGroup,
    kStretchOfBoundStream,
  };

  explicit Model(Role given_role) : role(given_role) {}

  /// Null unless the stream is being captured.
  static std::shared_ptr<Model> Of(const Stream& stream) { return std::static_pointer_cast<Model>(Capturing(stream)); }

  const Role role;
  /// What destroys the handles that last only as long as this graph.
  std::vector<std::function<void()>> on_destruction;
  /// Set if it comes from aclmdlRIBuildBegin.
  std::shared_ptr<BoundStreams> bound_streams;
};

Graph::Scope ScopeOf(aclmdlRICaptureMode mode);
/// The graph, in one of the two roles that have handles, which is capturing the stream.
std::shared_ptr<Model> RequireCapture(const Stream& stream);
void BeginCapture(Model& model, const std::shared_ptr<Stream>& stream, Graph::Scope scope);
void Destroy(Model& model);

}  // namespace belay::detail::acl
