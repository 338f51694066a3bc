// Devices, streams, events and random numbers.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <torch/library.h>

#include "backend.h"

namespace belay::backend {
namespace {

using c10_npu::NPUStream;

/// Draws the numbers that the CPU's generator would, which are not those of a real device.
class Generator final : public c10::GeneratorImpl {
 public:
  explicit Generator(c10::DeviceIndex index, at::Generator on_host = at::detail::createCPUGenerator())
      : GeneratorImpl({kNpu, index}, c10::DispatchKeySet(c10::DispatchKey::PrivateUse1)), on_host(std::move(on_host)) {}

  void set_current_seed(uint64_t seed) override { on_host.set_current_seed(seed); }
  uint64_t current_seed() const override { return on_host.current_seed(); }
  uint64_t seed() override { return on_host.seed(); }
  void set_offset(uint64_t offset) override { on_host.set_offset(offset); }
  uint64_t get_offset() const override { return on_host.get_offset(); }
  void set_state(const c10::TensorImpl& state) override { on_host.unsafeGetGeneratorImpl()->set_state(state); }
  c10::intrusive_ptr<c10::TensorImpl> get_state() const override { return on_host.getIntrusivePtr()->get_state(); }

  at::Generator on_host;

 private:
  Generator* clone_impl() const override { return new Generator(device().index(), on_host.clone()); }
};

const at::Generator& DefaultGenerator(c10::DeviceIndex index) {
  static auto& generators = *new std::map<c10::DeviceIndex, at::Generator>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (index < 0) index = c10_npu::current_device();
  at::Generator& generator = generators[index];
  if (!generator.defined()) generator = at::make_generator<Generator>(index);
  return generator;
}

class Devices final : public c10::impl::DeviceGuardImplInterface {
 public:
  c10::DeviceType type() const override { return kNpu; }
  c10::DeviceIndex deviceCount() const noexcept override { return c10_npu::device_count(); }
  c10::Device getDevice() const override { return {kNpu, c10_npu::current_device()}; }

  void setDevice(c10::Device device) const override {
    if (device != getDevice()) c10_npu::set_device(device.index());
  }

  void uncheckedSetDevice(c10::Device device) const noexcept override { setDevice(device); }

  c10::Device exchangeDevice(c10::Device device) const override {
    const c10::Device earlier = getDevice();
    setDevice(device);
    return earlier;
  }

  c10::Stream getStream(c10::Device device) const override {
    device = Resolve(device);
    return c10::Stream(c10::Stream::UNSAFE, device, current_streams_[device.index()]);
  }

  c10::Stream getDefaultStream(c10::Device device) const override {
    return c10::Stream(c10::Stream::DEFAULT, Resolve(device));
  }

  c10::Stream exchangeStream(c10::Stream stream) const override {
    const c10::Stream earlier = getStream(stream.device());
    current_streams_[stream.device_index()] = stream.id();
    return earlier;
  }

  /// PyTorch never destroys a stream, so they are handed out in turn from a pool of the size that torch_npu's has.
  c10::Stream getNewStream(c10::Device device, int /*priority*/) const override {
    constexpr size_t kPoolSize = 32;
    struct Pool {
      std::array<aclrtStream, kPoolSize> streams = {};
      size_t taken = 0;
    };
    static std::map<c10::DeviceIndex, Pool> pools;
    static std::mutex mutex;
    const c10::DeviceGuard guard(Resolve(device));
    const std::lock_guard lock(mutex);
    Pool& pool = pools[getDevice().index()];
    aclrtStream& stream = pool.streams[pool.taken++ % kPoolSize];
    if (stream == nullptr) NPU_CHECK_ERROR(aclrtCreateStream(&stream));
    return c10::Stream(c10::Stream::UNSAFE, getDevice(), reinterpret_cast<c10::StreamId>(stream));
  }

  c10::Stream getStreamFromGlobalPool(c10::Device device, bool /*is_high_priority*/) const override {
    return getNewStream(device, 0);
  }

  bool queryStream(const c10::Stream& stream) const override {
    aclrtStreamStatus status = ACL_STREAM_STATUS_NOT_READY;
    NPU_CHECK_ERROR(aclrtStreamQuery(NPUStream(stream), &status));
    return status == ACL_STREAM_STATUS_COMPLETE;
  }

  void synchronizeStream(const c10::Stream& stream) const override {
    NPU_CHECK_ERROR(aclrtSynchronizeStream(NPUStream(stream)));
  }

  void synchronizeDevice(const c10::DeviceIndex index) const override {
    const c10::DeviceGuard guard(Resolve({kNpu, index}));
    c10_npu::device_synchronize();
  }

  void record(void** event, const c10::Stream& stream, const c10::DeviceIndex /*device*/,
              const c10::EventFlag /*flag*/) const override {
    const c10::DeviceGuard guard(stream.device());
    if (*event == nullptr) NPU_CHECK_ERROR(aclrtCreateEvent(event));
    NPU_CHECK_ERROR(aclrtRecordEvent(*event, NPUStream(stream)));
  }

  // An event that was never recorded is null, and counts as reached.
  void block(void* event, const c10::Stream& stream) const override {
    if (event != nullptr) NPU_CHECK_ERROR(aclrtStreamWaitEvent(NPUStream(stream), event));
  }

  bool queryEvent(void* event) const override {
    aclrtEventRecordedStatus status = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    if (event != nullptr) NPU_CHECK_ERROR(aclrtQueryEventStatus(event, &status));
    return status == ACL_EVENT_RECORDED_STATUS_COMPLETE;
  }

  void synchronizeEvent(void* event) const override {
    if (event != nullptr) NPU_CHECK_ERROR(aclrtSynchronizeEvent(event));
  }

  void destroyEvent(void* event, const c10::DeviceIndex /*device*/) const noexcept override {
    if (event != nullptr) aclrtDestroyEvent(event);
  }

  double elapsedTime(void* start, void* end, const c10::DeviceIndex /*device*/) const override {
    float milliseconds = 0;
    NPU_CHECK_ERROR(aclrtEventElapsedTime(&milliseconds, start, end));
    return milliseconds;
  }

  void recordDataPtrOnStream(const c10::DataPtr& data, const c10::Stream& stream) const override {
    RecordUse(data.get(), NPUStream(stream));
  }

 private:
  c10::Device Resolve(c10::Device device) const { return device.has_index() ? device : getDevice(); }

  static inline thread_local std::array<c10::StreamId, std::numeric_limits<c10::DeviceIndex>::max()> current_streams_;
};

class Hooks final : public at::PrivateUse1HooksInterface {
 public:
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*device*/) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return c10_npu::device_count(); }
  c10::DeviceIndex getCurrentDevice() const override { return c10_npu::current_device(); }
  void setCurrentDevice(c10::DeviceIndex index) const override { c10_npu::set_device(index); }

  const at::Generator& getDefaultGenerator(c10::DeviceIndex index) const override { return DefaultGenerator(index); }
  at::Generator getNewGenerator(c10::DeviceIndex index) const override { return at::make_generator<Generator>(index); }

  at::Device getDeviceFromPtr(void* data) const override {
    aclrtPtrAttributes attributes = {};
    NPU_CHECK_ERROR(aclrtPointerGetAttributes(data, &attributes));
    return {kNpu, static_cast<c10::DeviceIndex>(attributes.location.id)};
  }

  bool isPinnedPtr(const void* data) const override { return IsPinned(data); }
  c10::Allocator* getPinnedMemoryAllocator() const override { return PinnedAllocator(); }
  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    ResizeStorage(storage, bytes);
  }
};

C10_REGISTER_GUARD_IMPL(PrivateUse1, Devices);

[[maybe_unused]] const bool has_hooks = (at::RegisterPrivateUse1HooksInterface(new Hooks), true);

TORCH_LIBRARY_FRAGMENT(belay, library) {
  library.def("default_generator(int device) -> Generator?",
              [](int64_t device) { return DefaultGenerator(static_cast<c10::DeviceIndex>(device)); });
}

}  // namespace

aclrtStream CurrentStream(c10::Device device) { return c10_npu::getCurrentNPUStream(device.index()); }

bool IsCapturing(aclrtStream stream) {
  aclmdlRICaptureStatus status = ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  aclmdlRI graph = nullptr;
  NPU_CHECK_ERROR(aclmdlRICaptureGetInfo(stream, &status, &graph));
  return status != ACL_MODEL_RI_CAPTURE_STATUS_NONE;
}

at::Generator HostGeneratorOf(const std::optional<at::Generator>& generator, c10::Device device) {
  const at::Generator& chosen = generator && generator->defined() ? *generator : DefaultGenerator(device.index());
  TORCH_CHECK(chosen.device().is_privateuseone(), "the generator is for ", chosen.device(), ", and must be for ",
              device);
  return chosen.get<Generator>()->on_host;
}

}  // namespace belay::backend
