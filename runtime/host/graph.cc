#include "runtime/host/graph.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "runtime/host/process.h"

namespace belay::detail {
namespace {

struct Captures {
  /// Never destroyed, since programs launch from the destructors of their own statics.
  static Captures& All() {
    static auto* const all = new Captures;
    return *all;
  }

  struct Place {
    std::shared_ptr<Graph> graph;
    uint32_t branch;
  };

  std::mutex mutex;
  std::map<const Stream*, Place> places;
};

thread_local uint64_t last_task = 0;

}  // namespace

void Enqueue(const std::shared_ptr<Stream>& stream, StreamTask task, const TaskBinder& bind) {
  Streams& streams = ProcessSystem().streams();
  Captures& captures = Captures::All();
  std::unique_lock lock(captures.mutex);
  const auto found = captures.places.find(stream.get());
  if (found == captures.places.end()) {
    lock.unlock();
    if (stream->is_persistent) {
      return streams.SetError(
          *stream,
          stream->device.Refuse({.kind = FindingKind::kBadParameter,
                                 .message = "a persistent stream is given a task outside the building of a graph"}));
    }
    if (bind) bind(task);
    last_task = streams.Submit(stream, std::move(task));
    return;
  }
  const auto& [graph, branch] = found->second;
  if (auto* launch = std::get_if<KernelTask>(&task.work)) launch->CopyArguments();
  if (streams.observer() != nullptr) streams.observer()->OnSubmit(task);
  ++graph->branches_[branch].clock[branch];
  graph->nodes_.push_back({branch, std::move(task), bind});
}

uint64_t LastTaskOfThisThread() { return last_task; }

std::shared_ptr<Stream> CreatePrivateStream(const Stream& model) {
  Streams& streams = ProcessSystem().streams();
  std::shared_ptr<Stream> stream = streams.Create(model.device);
  stream->saturates = model.saturates;
  streams.Destroy(*stream);
  return stream;
}

std::shared_ptr<Graph> Graph::Capturing(const Stream& stream) {
  Captures& captures = Captures::All();
  const std::lock_guard lock(captures.mutex);
  const auto found = captures.places.find(&stream);
  return found != captures.places.end() ? found->second.graph : nullptr;
}

bool Graph::ForbidsDirectCalls(Scope heeded) {
  Captures& captures = Captures::All();
  const std::lock_guard lock(captures.mutex);
  return heeded != Scope::kNobody && std::ranges::any_of(captures.places, [&](const auto& entry) {
           const Graph& graph = *entry.second.graph;
           if (graph.thread_ == std::this_thread::get_id()) return graph.scope_ != Scope::kNobody;
           return heeded == Scope::kAllThreads && graph.scope_ == Scope::kAllThreads;
         });
}

uint32_t Graph::AddBranch(const std::shared_ptr<Stream>& stream) {
  const auto branch = static_cast<uint32_t>(branches_.size());
  branches_.push_back({.captured = stream});
  Captures::All().places[stream.get()] = {shared_from_this(), branch};
  return branch;
}

void Graph::BeginCapture(const std::shared_ptr<Stream>& stream, Scope scope) {
  const std::lock_guard lock(Captures::All().mutex);
  scope_ = scope;
  thread_ = std::this_thread::get_id();
  const auto outer = Captures::All().places.find(stream.get());
  if (outer != Captures::All().places.end()) outer_ = {outer->second.graph, outer->second.branch};
  AddBranch(stream);
}

std::optional<uint32_t> Graph::EndCapture() {
  const std::lock_guard lock(Captures::All().mutex);
  std::optional<uint32_t> unjoined;
  for (uint32_t index = 0; index < branches_.size(); ++index) {
    Branch& branch = branches_[index];
    Captures::All().places.erase(branch.captured.get());
    if (branches_.front().clock[index] < branch.clock[index]) unjoined = branch.captured->id;
    if (index != 0) branch.own = CreatePrivateStream(*branch.captured);
  }
  if (outer_.first != nullptr)
    Captures::All().places[branches_.front().captured.get()] = {std::move(outer_.first), outer_.second};
  is_complete_ = true;
  return unjoined;
}

std::shared_ptr<Marker> Graph::Record(const Stream& stream) {
  const std::lock_guard lock(Captures::All().mutex);
  const uint32_t branch = Captures::All().places.at(&stream).branch;
  const auto marker = std::make_shared<Marker>(Marker{.clock = branches_[branch].clock});
  nodes_.push_back({branch, {RecordTask{marker}}});
  return marker;
}

void Graph::Wait(const std::shared_ptr<Stream>& stream, const std::shared_ptr<Marker>& marker) {
  const std::lock_guard lock(Captures::All().mutex);
  const auto found = Captures::All().places.find(stream.get());
  const uint32_t branch = found != Captures::All().places.end() ? found->second.branch : AddBranch(stream);
  Join(branches_[branch].clock, marker->clock);
  nodes_.push_back({branch, {WaitTask{marker}}});
}

void Graph::Prepend(StreamTask task) {
  const std::lock_guard lock(Captures::All().mutex);
  nodes_.insert(nodes_.begin(), {0, std::move(task)});
}

void Graph::Replay(const std::shared_ptr<Stream>& stream) const {
  Distribute([&](StreamTask task) { last_task = ProcessSystem().streams().Submit(stream, std::move(task)); });
}

std::vector<StreamTask> Graph::Unfold() const {
  std::vector<StreamTask> tasks;
  Distribute([&](StreamTask task) { tasks.push_back(std::move(task)); });
  return tasks;
}

void Graph::Distribute(const std::function<void(StreamTask)>& take_first_branch) const {
  std::map<const Marker*, std::shared_ptr<Marker>> fresh_markers;
  for (const Node& node : nodes_) {
    StreamTask task = node.task;
    if (node.bind) {
      node.bind(task);
    } else if (auto* record = std::get_if<RecordTask>(&task.work)) {
      std::shared_ptr<Marker>& fresh = fresh_markers[record->marker.get()];
      record->marker = fresh = std::make_shared<Marker>(Marker{.passes_error_on = node.branch != 0});
    } else if (auto* wait = std::get_if<WaitTask>(&task.work)) {
      wait->marker = fresh_markers.at(wait->marker.get());
    }
    if (node.branch == 0) {
      take_first_branch(std::move(task));
    } else {
      ProcessSystem().streams().Submit(branches_[node.branch].own, std::move(task));
    }
  }
}

}  // namespace belay::detail
