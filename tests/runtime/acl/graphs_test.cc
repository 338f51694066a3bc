#include <thread>

#include "tests/runtime/acl/stream_fixture.h"
#include "tests/support/project.h"

namespace belay::test {
namespace {

using testing::HasSubstr;

class Graphs : public TwoStreams {
 protected:
  Graphs() { EXPECT_EQ(aclrtCreateEventExWithFlag(&event_, ACL_EVENT_SYNC), ACL_SUCCESS); }

  void Link(aclrtStream from, aclrtStream to) const {
    EXPECT_EQ(aclrtRecordEvent(event_, from), ACL_SUCCESS);
    EXPECT_EQ(aclrtStreamWaitEvent(to, event_), ACL_SUCCESS);
  }

  void Begin(aclmdlRICaptureMode mode = ACL_MODEL_RI_CAPTURE_MODE_GLOBAL) const {
    ASSERT_EQ(aclmdlRICaptureBegin(first_, mode), ACL_SUCCESS);
  }

  aclrtEvent event_ = nullptr;
  aclmdlRI graph_ = nullptr;
};

TEST_F(Graphs, RunNothingAtCaptureAndAllTheirStreamsAtEachReplay) {
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  Begin();
  Append(1, first_);
  Link(first_, second_);
  EXPECT_EQ(aclmdlRICaptureGetInfo(second_, &status, nullptr), ACL_SUCCESS);
  EXPECT_EQ(status, ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE);
  Append(2, second_);
  Link(second_, first_);
  Append(3, first_);
  ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  EXPECT_EQ(Digits(), 0);
  for (aclrtStream stream : {first_, second_}) {
    EXPECT_EQ(aclmdlRIExecuteAsync(graph_, stream), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(stream), ACL_SUCCESS);
  }
  EXPECT_EQ(Digits(), 123123);

  const Project project;
  EXPECT_EQ(aclmdlRIDebugJsonPrint(graph_, (project.folder() / "graph.json").c_str(), 0), ACL_SUCCESS);
  EXPECT_THAT(ReadFile(project.folder() / "graph.json"), HasSubstr("\"name\": \"append\""));
  EXPECT_EQ(aclmdlRIDestroy(graph_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_ERROR_RT_INVALID_HANDLE);
}

TEST_F(Graphs, PassTheFailureOfAJoinedStreamToTheOneThatReplays) {
  Begin();
  Link(first_, second_);
  Append(0, second_);
  Link(second_, first_);
  ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION);
  EXPECT_THAT(TakeFindings(), HasSubstr("on purpose"));
}

TEST_F(Graphs, RefuseAStreamWithWorkAfterItsLastJoin) {
  Begin();
  Link(first_, second_);
  Link(second_, first_);
  Append(1, second_);
  EXPECT_EQ(aclmdlRICaptureEnd(second_, &graph_), ACL_ERROR_RT_STREAM_CAPTURE_UNMATCHED);
  EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_ERROR_RT_STREAM_UNJOINED);
  EXPECT_EQ(graph_, nullptr);
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_SUCCESS);
}

TEST_F(Graphs, RefuseEveryWaitOfTheHostDuringACapture) {
  aclrtStreamStatus status = ACL_STREAM_STATUS_COMPLETE;
  EXPECT_EQ(aclrtRecordEvent(event_, second_), ACL_SUCCESS);
  Begin(ACL_MODEL_RI_CAPTURE_MODE_RELAXED);
  EXPECT_EQ(aclrtStreamWaitEvent(first_, event_), ACL_ERROR_RT_CAPTURE_DEPENDENCY);
  EXPECT_EQ(aclrtRecordEvent(event_, first_), ACL_SUCCESS);
  EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_ERROR_RT_STREAM_CAPTURED);
  EXPECT_EQ(aclrtStreamQuery(first_, &status), ACL_ERROR_RT_STREAM_CAPTURED);
  EXPECT_EQ(aclrtSynchronizeDevice(), ACL_ERROR_RT_STREAM_CAPTURED);
  EXPECT_EQ(aclrtSynchronizeEvent(event_), ACL_ERROR_RT_EVENT_CAPTURED);
  EXPECT_EQ(aclrtSynchronizeStream(second_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_ERROR_RT_STREAM_NOT_CAPTURED);
}

TEST_F(Graphs, ForbidCopiesOutsideStreamsToTheThreadsThatTheModeNames) {
  const auto fill = [&] { return aclrtMemset(digits_.data(), 8, 0, 8); };
  const auto fill_on_other_thread = [&] {
    aclError status = ACL_SUCCESS;
    std::thread([&] { status = fill(); }).join();
    return status;
  };
  constexpr aclError kRefused = ACL_ERROR_RT_CAPTURE_MODE_NOT_SUPPORT;
  const struct {
    aclmdlRICaptureMode mode;
    aclError own, other;
  } cases[] = {{ACL_MODEL_RI_CAPTURE_MODE_GLOBAL, kRefused, kRefused},
               {ACL_MODEL_RI_CAPTURE_MODE_THREAD_LOCAL, kRefused, ACL_SUCCESS},
               {ACL_MODEL_RI_CAPTURE_MODE_RELAXED, ACL_SUCCESS, ACL_SUCCESS}};
  for (const auto& [mode, own, other] : cases) {
    Begin(mode);
    EXPECT_EQ(fill(), own);
    EXPECT_EQ(fill_on_other_thread(), other);
    aclmdlRICaptureMode heeded = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
    EXPECT_EQ(aclmdlRICaptureThreadExchangeMode(&heeded), ACL_SUCCESS);
    EXPECT_EQ(heeded, ACL_MODEL_RI_CAPTURE_MODE_GLOBAL);
    EXPECT_EQ(fill(), ACL_SUCCESS);
    EXPECT_EQ(aclmdlRICaptureThreadExchangeMode(&heeded), ACL_SUCCESS);
    EXPECT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  }
}

TEST_F(Graphs, WaitAtEachReplayForTheLatestRecordOfAnExternalEvent) {
  aclrtNotify notify = nullptr;
  ASSERT_EQ(aclrtCreateNotify(&notify, 0), ACL_SUCCESS);
  Begin();
  EXPECT_EQ(aclrtStreamWaitEventWithFlag(first_, event_, 0, ACL_EVENT_WAIT_EXTERNAL), ACL_SUCCESS);
  Append(2, first_);
  ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  for (int replay = 0; replay < 2; ++replay) {
    EXPECT_EQ(aclrtWaitAndResetNotify(notify, second_, 0), ACL_SUCCESS);
    Append(1, second_);
    EXPECT_EQ(aclrtRecordEvent(event_, second_), ACL_SUCCESS);
    EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
    EXPECT_EQ(aclrtRecordNotify(notify, nullptr), ACL_SUCCESS);
    EXPECT_EQ(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  }
  EXPECT_EQ(Digits(), 1212);
}

TEST_F(Graphs, FailWhenReplayedAfterTheirMemoryIsFreed) {
  {
    const DeviceBuffer<uint64_t> freed(1);
    Begin();
    EXPECT_EQ(aclrtMemcpyAsync(digits_.data(), 8, freed.data(), 8, ACL_MEMCPY_DEVICE_TO_DEVICE, first_), ACL_SUCCESS);
    ASSERT_EQ(aclmdlRICaptureEnd(first_, &graph_), ACL_SUCCESS);
  }
  EXPECT_EQ(aclmdlRIExecuteAsync(graph_, first_), ACL_SUCCESS);
  EXPECT_NE(aclrtSynchronizeStream(first_), ACL_SUCCESS);
  EXPECT_THAT(aclGetRecentErrMsg(), Finds("out-of-bounds", "after its memory has been freed"));
  TakeFindings();
}

}  // namespace
}  // namespace belay::test
