#include "belay/basic_api/copy/data_copy.h"
#include "belay/basic_api/pipe/local_mem_allocator.h"
#include "belay/basic_api/pipe/tpipe.h"
#include "belay/basic_api/vector/binary.h"
#include "tests/support/device.h"

namespace belay::test {
namespace {

using namespace AscendC;
using testing::ElementsAre;
using InQueue = TQue<TPosition::VECIN, 1>;

constexpr int kTile = 64;
constexpr int kTiles = 21;
constexpr uint32_t kTileBytes = kTile * sizeof(int32_t);

std::vector<int32_t> Multiples(int step) {
  std::vector<int32_t> values(size_t{kTiles} * kTile);
  for (size_t i = 0; i < values.size(); ++i) values[i] = static_cast<int32_t>(i) * step;
  return values;
}

/// Expects `body(x, y)` to leave y = factor * x, with auto-sync off.
void ExpectScales(int factor, const std::function<void(GlobalTensor<int32_t>, GlobalTensor<int32_t>)>& body) {
  const DeviceBuffer<int32_t> x(Multiples(1)), y(x.size());
  RunKernel({.auto_sync = false}, [&] { body(x.tensor(), y.tensor()); });
  EXPECT_EQ(y.Read(), Multiples(factor));
}

template <typename T>
uint32_t OffsetOf(const LocalTensor<T>& tensor) {
  return static_cast<uint32_t>(tensor.GetPhyAddr());
}

TEST(Pipe, GivesTheAddressFromWhichOffsetsCount) {
  RunKernel([] {
    TPipe pipe;
    PlaceInUb<uint8_t>(96, std::vector<uint8_t>(32, 7));
    const uint8_t* base = pipe.GetBaseAddr(static_cast<int8_t>(TPosition::VECIN));
    EXPECT_EQ(base[96], 7);
    EXPECT_EQ(LocalTensor<float>(TPosition::VECOUT, 64, 8).GetPhyAddr(2) - reinterpret_cast<uint64_t>(base), 72);
  });
}

TEST(Queue, CarriesTilesInOrderWhenLoadsRunAhead) {
  ExpectScales(2, [](auto x, auto y) {
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 3, kTileBytes);
    pipe.InitBuffer(out, 2, kTileBytes);
    for (int loaded = 0, done = 0; done < kTiles; ++done) {
      for (; loaded < kTiles && in.VacantInQue(); ++loaded) {
        LocalTensor<int32_t> tile = in.AllocTensor<int32_t>();
        DataCopy(tile, x[loaded * kTile], kTile);
        tile.SetUserTag(loaded);
        in.EnQue(tile);
      }
      LocalTensor<int32_t> tile = in.DeQue<int32_t>(), sum = out.AllocTensor<int32_t>();
      EXPECT_EQ(tile.GetUserTag(), done);
      Add(sum, tile, tile, kTile);
      out.EnQue(sum);
      in.FreeTensor(tile);
      sum = out.DeQue<int32_t>();
      DataCopy(y[done * kTile], sum, kTile);
      out.FreeTensor(sum);
    }
    EXPECT_FALSE(in.HasTensorInQue());
  });
}

TEST(Queue, OfDepthZeroUsesTensorsInPlace) {
  ExpectScales(1, [](auto x, auto y) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 0> queue;
    pipe.InitBuffer(queue, 2, kTileBytes);
    LocalTensor<int32_t> tile;
    for (int i = 0; i < kTiles; ++i) {
      queue.AllocTensor(tile);
      DataCopy(tile, x[i * kTile], kTile);
      queue.EnQue(tile);
      queue.DeQue(tile);
      DataCopy(y[i * kTile], tile, kTile);
      queue.FreeTensor(tile);
    }
  });
}

TEST(Queue, TakesOneBufferThroughTwoNamedLegs) {
  ExpectScales(2, [](auto x, auto y) {
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, Std::make_tuple(4096, kTileBytes), Std::make_tuple(512, kTileBytes));
    for (int i = 0; i < kTiles; ++i) {
      LocalTensor<int32_t> tile = queue.AllocTensor<int32_t>();
      EXPECT_EQ(OffsetOf(tile), i % 2 == 0 ? 4096 : 512);
      DataCopy(tile, x[i * kTile], kTile);
      queue.EnQue<TPosition::GM, TPosition::VECIN>(tile);
      tile = queue.DeQue<TPosition::GM, TPosition::VECIN, int32_t>();
      Add(tile, tile, tile, kTile);
      queue.EnQue<TPosition::VECOUT, TPosition::GM>(tile);
      tile = queue.DeQue<TPosition::VECOUT, TPosition::GM, int32_t>();
      DataCopy(y[i * kTile], tile, kTile);
      queue.FreeTensor(tile);
    }
  });
}

TEST(Queue, ReportsMisuse) {
  using Misuse = void (*)(InQueue&, LocalTensor<float>&);
  const std::pair<const char*, Misuse> cases[] = {
      {"is empty", [](auto& queue, auto&) { queue.DeQue(); }},
      {"is full", [](auto& queue, auto& held) { queue.EnQue(held), queue.EnQue(queue.template AllocTensor<float>()); }},
      {"already in a queue", [](auto& queue, auto& held) { queue.EnQue(held), queue.EnQue(held); }},
      {"already been freed", [](auto& queue, auto& held) { queue.FreeTensor(held), queue.FreeTensor(held); }},
      {"are in use",
       [](auto& queue, auto&) { queue.template AllocTensor<half>(), queue.template AllocTensor<half>(); }},
      {"came from no queue", [](auto& queue, auto&) { queue.EnQue(LocalTensor<float>()); }},
      {"call InitBuffer", [](auto&, auto&) { InQueue().AllocTensor<float>(); }},
  };
  for (const auto& [words, misuse] : cases) {
    const auto body = [&] {
      TPipe pipe;
      InQueue queue;
      pipe.InitBuffer(queue, 2, 32);
      LocalTensor<float> held = queue.AllocTensor<float>();
      misuse(queue, held);
    };
    EXPECT_THAT(TryKernel(body), Finds("queue-misuse", words));
  }
}

TEST(Queue, NineBuffersOfOnePositionNeedFreeAllEvent) {
  const auto use_nine = [](bool frees_events) {
    TPipe pipe;
    for (InQueue queues[9]; InQueue & queue : queues) {
      pipe.InitBuffer(queue, 1, 32);
      LocalTensor<float> tile = queue.AllocTensor<float>();
      queue.FreeTensor(tile);
      if (frees_events) queue.FreeAllEvent();
    }
  };
  EXPECT_THAT(TryKernel([&] { use_nine(false); }), Finds("capacity", "V_MTE2"));
  EXPECT_EQ(TryKernel([&] { use_nine(true); }), "");
}

TEST(TPipe, PacksBuffersInWholeBlocksAndLeavesTheRestAsStack) {
  RunKernel([] {
    TPipe pipe;
    TBuf<> first, second;
    pipe.InitBuffer(first, 33);
    pipe.InitBuffer(second, 100);
    EXPECT_EQ(first.Get<float>().GetSize(), 16);
    EXPECT_EQ(OffsetOf(second.GetWithOffset<half>(8, 32)), 96);
    LocalTensor<uint8_t> stack;
    PopStackBuffer<uint8_t, TPosition::LCM>(stack);
    EXPECT_EQ(OffsetOf(stack), 192);
    EXPECT_EQ(stack.GetSize(), 192 * 1024 - 192);
    pipe.Reset();
    pipe.InitBuffer(second, 192 * 1024);
    EXPECT_EQ(OffsetOf(second.Get<float>()), 0);
  });
}

TEST(TPipe, RefusesMoreThanAMemoryHolds) {
  const auto two_of_65_kib = []<TPosition kPosition>() {
    TPipe pipe;
    TQue<kPosition, 1> queue;
    pipe.InitBuffer(queue, 2, 65 * 1024);
    pipe.InitBuffer(queue, 1, 65 * 1024);
  };
  const Cores cube = {.cube = 1, .vector = 0};
  EXPECT_THAT(TryKernel([&] { two_of_65_kib.operator()<TPosition::VECIN>(); }), Finds("capacity", "UB"));
  EXPECT_THAT(TryKernel(cube, [&] { two_of_65_kib.operator()<TPosition::CO1>(); }), Finds("capacity", "L0C"));
  EXPECT_EQ(TryKernel(cube, [&] { two_of_65_kib.operator()<TPosition::A1>(); }), "");
}

TEST(TPipe, ReservesAnEventIdOnlyWhenAllocated) {
  RunKernel({.cube = 1, .vector = 1}, [] {
    TPipe pipe;
    EXPECT_EQ(GetTPipePtr(), &pipe);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::MTE2_MTE3), 0);
    EXPECT_EQ(pipe.AllocEventID<HardEvent::MTE2_MTE3>(), 0);
    EXPECT_EQ(pipe.FetchEventID<HardEvent::MTE2_MTE3>(), 1);
    pipe.ReleaseEventID<HardEvent::MTE2_MTE3>(0);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::MTE2_MTE3), 0);
    EXPECT_EQ(pipe.FetchEventID(HardEvent::M_MTE1), detail::RunsHere(detail::Unit::kCube) ? 3 : 0);
  });
}

TEST(TPipe, SpillsAndRestoresATensor) {
  const DeviceBuffer<int32_t> spill(32);
  RunKernel([&] {
    TPipe pipe;
    pipe.InitSpmBuffer(spill.tensor(), 128);
    pipe.WriteSpmBuffer(PlaceInUb<int32_t>(0, {1, 2, 3, 4, 5, 6, 7, 8}), 8, 16);
    const LocalTensor<int32_t> restored(TPosition::VECCALC, 64, 8);
    pipe.ReadSpmBuffer(restored, DataCopyParams{1, 1, 0, 0}, 16);
    EXPECT_THAT(ReadOnChip(restored), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  });
  EXPECT_EQ(spill.Read()[17], 2);
}

TEST(TBufPool, SharesMemoryAndStartsAgainAfterReset) {
  const auto body = [] {
    TPipe pipe;
    TBuf<> before, buffer;
    TBufPool<TPosition::VECCALC> first, second;
    pipe.InitBuffer(before, 64);
    pipe.InitBufPool(first, 256);
    pipe.InitBufPool(second, 128, first);
    for (auto* pool : {&first, &second, &first}) {
      pool->InitBuffer(buffer, 200);
      EXPECT_EQ(OffsetOf(buffer.Get<float>()), 64);
      pool->Reset();
    }
    first.InitBuffer(buffer, 257);
  };
  EXPECT_THAT(TryKernel(body), Finds("capacity", "TBufPool to 288 bytes, and it holds 256"));
}

class BackwardsPool {
  EXTERN_IMPL_BUFPOOL(BackwardsPool, TPosition::VECCALC, 2);
};

TEST(TBufPool, MayPlaceBuffersItself) {
  RunKernel([] {
    TPipe pipe;
    BackwardsPool pool;
    InQueue queue;
    pipe.InitBufPool(pool, 128);
    queue.InitStartBufHandle(pool.GetBufHandle(0), 2, 64);
    for (int i = 0; i < 2; ++i)
      queue.InitBufHandle(&pool, i, pool.GetBufHandle(i), pool.GetCurAddr() + 64 - i * 64, 64);
    for (const uint32_t offset : {64, 0, 64}) {
      LocalTensor<float> tile = queue.AllocTensor<float>();
      EXPECT_EQ(OffsetOf(tile), offset);
      queue.FreeTensor(tile);
    }
  });
}

TEST(LocalMemAllocator, HandsOutConsecutiveTensorsUntilTheMemoryIsFull) {
  const auto body = [] {
    LocalMemAllocator<Hardware::UB> allocator;
    EXPECT_EQ((allocator.Alloc<half, 128>().GetSize()), 128);
    EXPECT_EQ(OffsetOf(allocator.Alloc<TPosition::VECIN, float>(8)), 256);
    EXPECT_EQ(allocator.GetCurAddr(), 288);
    allocator.Alloc<float>(48 * 1024);
  };
  EXPECT_THAT(TryKernel(body), Finds("capacity"));
}

}  // namespace
}  // namespace belay::test
