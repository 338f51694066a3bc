#include "belay/basic_api/copy/data_copy.h"
#include "belay/basic_api/dav3510/reg/former_names.h"
#include "tests/support/checking.h"
#include "tests/support/registers.h"

namespace belay::test {
namespace {

using namespace AscendC::Reg;
using Bytes = std::vector<uint8_t>;
using testing::HasSubstr;
using enum LoadDist;

constexpr PostLiteral kUpdate = PostLiteral::POST_MODE_UPDATE;
constexpr DataCopyMode kBlocks = DataCopyMode::DATA_BLOCK_COPY;
constexpr size_t kUbBytes = 256 << 10, kSpan = 2048;

/// Runs `body(ub)` on random bytes, with the checker and on the fast paths of a plain run.
void OnRandomBytes(const std::function<void(uint8_t* ub, const Bytes& before, Random& random)>& body) {
  const auto run = [&] {
    ForEachSimdTarget([&] {
      RunKernel([&] {
        Random random(1);
        const Bytes before = random.Values<uint8_t>(kSpan, 0, 255);
        auto* ub = detail::AddressOf(PlaceInUb(0, before)).As<uint8_t>();
        __VEC_SCOPE__ { body(ub, before, random); }
      });
    });
  };
  run();
  WithoutChecker(run);
}

template <typename Value>
Bytes BytesOf(const Value& value) {
  return {reinterpret_cast<const uint8_t*>(&value), reinterpret_cast<const uint8_t*>(&value + 1)};
}

TEST(RegisterLoads, DistributeAsEachModeSays) {
  OnRandomBytes([](uint8_t* ub, const Bytes& in, Random& random) {
    RegTensor<uint8_t> a, b;
    constexpr size_t kZero = SIZE_MAX;
    const auto expect = [&](const auto& got, const std::function<size_t(size_t)>& source) {
      EXPECT_EQ(BytesOf(got), Tabulate<uint8_t>(256, [&](size_t i) { return source(i) == kZero ? 0 : in[source(i)]; }));
    };
#define EXPECT_LOAD(dist, offset, ...)                  \
  expect((LoadAlign<uint8_t, dist>(a, ub + offset), a), \
         [&]([[maybe_unused]] size_t i) -> size_t { return __VA_ARGS__; })
    EXPECT_LOAD(DIST_NORM, 32, 32 + i);
    EXPECT_LOAD(DIST_BRC_B8, 3, 3);
    EXPECT_LOAD(DIST_BRC_B16, 6, 6 + i % 2);
    EXPECT_LOAD(DIST_BRC_B32, 12, 12 + i % 4);
    EXPECT_LOAD(DIST_US_B8, 0, i / 2);
    EXPECT_LOAD(DIST_US_B16, 0, i / 4 * 2 + i % 2);
    EXPECT_LOAD(DIST_DS_B8, 0, 2 * i);
    EXPECT_LOAD(DIST_DS_B16, 0, i / 2 * 4 + i % 2);
    EXPECT_LOAD(DIST_UNPACK_B8, 0, i % 2 == 0 ? i / 2 : kZero);
    EXPECT_LOAD(DIST_UNPACK_B16, 0, i % 4 < 2 ? i / 4 * 2 + i % 2 : kZero);
    EXPECT_LOAD(DIST_UNPACK_B32, 0, i % 8 < 4 ? i / 8 * 4 + i % 4 : kZero);
    EXPECT_LOAD(DIST_UNPACK4_B8, 0, i % 4 == 0 ? i / 4 : kZero);
    EXPECT_LOAD(DIST_BLK, 64, 64 + i % 32);
    EXPECT_LOAD(DIST_E2B_B16, 16, 16 + i / 32 * 2 + i % 2);
    EXPECT_LOAD(DIST_E2B_B32, 0, i / 32 * 4 + i % 4);
    DataCopy<uint8_t, DIST_DINTLV_B16>(a, b, ub, CreateAddrReg<float>(2, 16, 1, 8));
    expect(a, [](size_t i) { return 160 + i / 2 * 4 + i % 2; });
    expect(b, [](size_t i) { return 162 + i / 2 * 4 + i % 2; });

    uint8_t* next = ub + 64;
    DataCopy<uint8_t, kUpdate>(a, next, -32);
    expect(a, [](size_t i) { return 64 + i; });
    MaskReg two_blocks = MaskWhere([](size_t bit) { return bit == 40 || bit == 255; });
    LoadAlign<uint8_t, kBlocks, kUpdate>(a, next, 3, 2, two_blocks);
    expect(a, [](size_t i) { return i / 32 == 1 || i / 32 == 7 ? 32 + i / 32 * 96 + i % 32 : kZero; });
    EXPECT_EQ(next, ub + 96);

    const auto indices = random.Values<uint16_t>(128, 0, kSpan - 1);
    auto index = Holding<RegTensor<uint16_t>>(indices);
    for (MaskReg mask : {kEveryBit, RandomMask(random)}) {
      RegTensor<int16_t> gathered;
      DataCopyGather(gathered, reinterpret_cast<int8_t*>(ub), index, mask);
      expect(gathered, [&](size_t i) { return i % 2 == 0 && BitOf(mask, i) ? indices[i / 2] : kZero; });
      auto offsets = Holding<RegTensor<uint32_t>>({96, 0, 96, 1024});
      GatherB(a, ub, offsets, mask);
      expect(a, [&](size_t i) { return BitOf(mask, i / 32 * 4) ? ValuesIn(offsets)[i / 32] + i % 32 : kZero; });
    }

    const auto bit = [&](size_t i) { return (in[32 + i / 8] >> i % 8 & 1) != 0; };
    MaskReg mask;
    EXPECT_EQ((DataCopy(mask, ub + 32), mask), MaskWhere(bit));
    EXPECT_EQ((LoadAlign<uint8_t, MaskDist::DIST_US>(mask, ub + 32), mask),
              MaskWhere([&](size_t i) { return bit(i / 2); }));
    EXPECT_EQ((LoadAlign<uint8_t, MaskDist::DIST_DS>(mask, ub + 32), mask),
              MaskWhere([&](size_t i) { return bit(2 * i); }));
  });
}

TEST(RegisterStores, WriteOnlyTheBytesOfActiveLanes) {
  OnRandomBytes([](uint8_t* ub, Bytes expected, Random& random) {
    const Bytes x = random.Values<uint8_t>(256, 0, 255), y = random.Values<uint8_t>(256, 0, 255);
    auto a = Holding<RegTensor<uint8_t>>(x), b = Holding<RegTensor<uint8_t>>(y);
    const auto verify = [&](const char* what) {
      EXPECT_EQ(Bytes(ub, ub + kSpan), expected) << what;
      LocalMemBar<MemType::VEC_STORE, MemType::VEC_STORE>();
    };
    for (MaskReg mask : {kEveryBit, RandomMask(random), MaskWhere([](size_t bit) { return bit < 72; })}) {
      // Of each active lane of `width` bytes, the first `kept` go to `place(lane)`.
      const auto check = [&](const char* what, size_t width, size_t kept, const std::function<size_t(size_t)>& place) {
        for (size_t i = 0; i < 256; ++i) {
          if (BitOf(mask, i / width * width) && i % width < kept) expected[place(i / width) + i % width] = x[i];
        }
        verify(what);
        a = Holding<RegTensor<uint8_t>>(x);
      };
#define EXPECT_STORE(dist, width, kept)                   \
  StoreAlign<uint8_t, StoreDist::dist>(ub + 32, a, mask), \
      check(#dist, width, kept, [](size_t lane) { return 32 + lane * kept; })
      EXPECT_STORE(DIST_NORM, 1, 1);
      EXPECT_STORE(DIST_PACK_B16, 2, 1);
      EXPECT_STORE(DIST_NORM_B16, 2, 2);
      EXPECT_STORE(DIST_PACK_B32, 4, 2);
      EXPECT_STORE(DIST_NORM_B32, 4, 4);
      EXPECT_STORE(DIST_PACK_B64, 8, 4);
      EXPECT_STORE(DIST_PACK4_B32, 4, 1);
      auto* words = reinterpret_cast<uint32_t*>(ub);
      DataCopy<uint32_t, kBlocks, PostLiteral::POST_MODE_NORMAL>(words, (RegTensor<uint32_t>&)a, 5, 3, mask);
      check("blocks", 4, 4, [](size_t lane) { return 96 + lane / 8 * 160 + lane % 8 * 4; });
      auto index = Holding<RegTensor<uint16_t>>(Tabulate<uint16_t>(128, [](size_t i) { return 2000 - 7 * i; }));
      DataCopyScatter(ub, a, index, mask);
      check("scatter", 2, 1, [](size_t lane) { return 2000 - 7 * lane; });
    }

    MaskReg none = {}, bits = RandomMask(random);
    StoreAlign<uint8_t, StoreDist::DIST_FIRST_ELEMENT_B16>(ub + 6, a, none);
    std::copy_n(x.begin(), 2, expected.begin() + 6);
    verify("first element");
    StoreAlign<uint8_t, StoreDist::DIST_INTLV_B32>(ub, a, b, none);
    for (size_t i = 0; i < 512; ++i) expected[i] = (i / 4 % 2 == 0 ? x : y)[i / 8 * 4 + i % 4];
    verify("interleaved");
    auto* halves = reinterpret_cast<uint16_t*>(ub);
    StoreAlign<uint16_t, kUpdate>(halves, bits, 48);
    StoreAlign<uint16_t, MaskDist::DIST_PACK>(halves, bits);
    std::ranges::copy(BytesOf(bits), expected.begin());
    std::copy_n(BytesOf(MaskWhere([&](size_t i) { return BitOf(bits, 2 * i % 256); })).begin(), 16,
                expected.begin() + 48);
    verify("masks");
  });
}

TEST(RegisterStreams, CopyRunsOfAnyLengthBetweenUnalignedAddresses) {
  OnRandomBytes([](uint8_t* ub, Bytes expected, Random& /*random*/) {
    auto *from = reinterpret_cast<int16_t*>(ub + 6), *to = reinterpret_cast<int16_t*>(ub + 1030);
    RegTensor<int16_t> data;
    UnalignReg loads, stores;
    DataCopyUnAlignPre(loads, from);
    for (const uint32_t count : {128, 3, 50}) {
      DataCopyUnAlign(data, loads, from, count);
      DataCopyUnAlign(to, data, stores, count);
    }
    DataCopyUnAlignPost(to, stores, 0);
    std::copy_n(expected.begin() + 6, 2 * 181, expected.begin() + 1030);

    AddrReg address;
    for (uint16_t i = 0; i < 2; ++i) {
      address = CreateAddrReg<int16_t>(i, 21);
      LoadUnAlignPre(loads, from, address);
      LoadUnAlign(data, loads, from, address, 0);
      StoreUnAlign(to, data, stores, address);
    }
    StoreUnAlignPost(to, stores, address);
    std::copy_n(expected.begin() + 368, 2 * 42, expected.begin() + 1392);

    Load(data, from + 1);
    Store(to + 100, data, 5);
    std::copy_n(expected.begin() + 370, 10, expected.begin() + 1592);
    EXPECT_EQ(Bytes(ub, ub + kSpan), expected);
  });
}

TEST(RegisterStreams, AppendWhatSqueezeKeepsAndTheBitsOfLanes) {
  OnRandomBytes([](uint8_t* ub, const Bytes& /*before*/, Random& /*random*/) {
    auto* out = reinterpret_cast<int32_t*>(ub);
    RegTensor<int32_t> kept, data = Holding<RegTensor<int32_t>>(Counting<int32_t>(64));
    MaskReg mask = MaskWhere([](size_t bit) { return bit == 4 || bit == 8 || bit == 252; });
    UnalignRegForStore stores;
    ClearSpr<AscendC::SpecialPurposeReg::AR>();
    for (int i = 0; i < 2; ++i) {
      Squeeze<int32_t, GatherMaskMode::STORE_REG>(kept, data, mask);
      StoreUnAlign(out, kept, stores);
    }
    StoreUnAlignPost(out, stores);
    EXPECT_EQ(GetSpr<AscendC::SpecialPurposeReg::AR>(), 24);
    out += 6;
    StoreUnAlign(out, mask, stores);
    StoreUnAlignPost(out, stores, 0);
    EXPECT_THAT(std::vector(out - 8, out), testing::ElementsAre(2, 3, 64, 2, 3, 64, 6, INT32_MIN));
  });
}

TEST(RegisterPairs, LieInUbAsWholeElements) {
  OnRandomBytes([](uint8_t* ub, const Bytes& before, Random& random) {
    auto* longs = reinterpret_cast<int64_t*>(ub);
    std::vector<int64_t> expected(longs, longs + kSpan / 8);
    const auto slice = [&](size_t first, size_t count) {
      return std::vector(expected.begin() + first, expected.begin() + first + count);
    };
    Pair<int64_t> pair;
    RegTensor<int64_t> single;
    MaskReg mask = RandomMask(random), all = kEveryBit;
    LoadAlign(pair, longs + 4);
    EXPECT_EQ(ValuesIn(pair), slice(4, 64));
    Load(pair, longs + 3);
    EXPECT_EQ(ValuesIn(pair), slice(3, 64));
    auto reversed = Holding<Pair<uint64_t>>(Tabulate<uint64_t>(64, [](size_t i) { return 63 - i; }));
    auto spread = Holding<RegTensor<uint32_t>>(Tabulate<uint32_t>(64, [](size_t i) { return 255 - i; }));
    Gather(single, longs, reversed, all);
    EXPECT_EQ(ValuesIn(single), Tabulate<int64_t>(32, [&](size_t i) { return expected[63 - i]; }));
    Gather(pair, longs, reversed, all);
    StoreAlign(longs + 72, pair, mask);
    Scatter(longs, pair, spread, all);
    Store(longs + 141, pair, 40);
    for (size_t i = 0; i < 64; ++i) {
      if (BitOf(mask, 4 * i)) expected[72 + i] = expected[63 - i];
      if (i < 40) expected[141 + i] = expected[63 - i];
      expected[255 - i] = expected[63 - i];
    }
    EXPECT_EQ(std::vector(longs, longs + before.size() / 8), expected);
  });
}

float* Ub(size_t offset) { return detail::OnChipAddress(detail::Memory::kUb, offset).As<float>(); }

using Body = std::function<void(RegTensor<float>& a, RegTensor<float>& b, MaskReg& all)>;

std::function<void()> AsKernel(Body body) {
  return [body] {
    __VEC_SCOPE__ {
      auto a = Holding<RegTensor<float>>({}), b = a;
      MaskReg all = kEveryBit;
      body(a, b, all);
    }
  };
}

#define KERNEL(...) \
  AsKernel([]([[maybe_unused]] auto& a, [[maybe_unused]] auto& b, [[maybe_unused]] MaskReg& all) { __VA_ARGS__; })

TEST(RegisterFaults, StopAPlainRunToo) {
  const auto check = [] {
    EXPECT_THAT(TryKernel(KERNEL(LoadAlign(a, Ub(16)))), Finds("misaligned", "LoadAlign: src starts at offset 16"));
    EXPECT_THAT(TryKernel(KERNEL(Store(Ub(2), a))), Finds("misaligned", "multiple of 4"));
    EXPECT_THAT(TryKernel(KERNEL(LoadAlign(a, Ub(kUbBytes - 32)))), Finds("out-of-bounds"));
    EXPECT_THAT(TryKernel(KERNEL(StoreAlign(Ub(kUbBytes - 32), a, all))), Finds("out-of-bounds"));
    EXPECT_EQ(TryKernel(KERNEL(all = CreateMask<float, MaskPattern::VL8>(), StoreAlign(Ub(kUbBytes - 32), a, all))),
              "");
    EXPECT_THAT(TryKernel(KERNEL(Duplicate(b, -1.0F), Gather(a, Ub(0), (RegTensor<uint32_t>&)b, all))),
                Finds("out-of-bounds"));
    EXPECT_THAT(TryKernel(KERNEL(Store(Ub(0), a, 65))), Finds("bad-parameter", "from 0 to 64"));
    const DeviceBuffer<float> global(64);
    EXPECT_THAT(TryKernel(AsKernel([&](auto& a, auto&, auto&) { LoadAlign(a, global.data()); })),
                Finds("bad-parameter", "must be in UB"));
    EXPECT_THAT(TryKernel([] {
                  RegTensor<float> a;
                  Duplicate(a, 1);
                }),
                Finds("bad-parameter", "__VEC_SCOPE__"));
  };
  check();
  WithoutChecker(check);
}

TEST(RegisterGather, WarnsOfABaseInsideABlock) {
  EXPECT_THAT(CheckKernel(KERNEL(Duplicate(b, 0.0F), Gather(a, Ub(4), (RegTensor<uint32_t>&)b, all))),
              Finds("misaligned", "the base address is not a multiple of 32 bytes"));
}

TEST(VectorFunctions, DoNothingOnACubeCore) {
  int runs = 0;
  RunKernel({.cube = 1, .vector = 2}, [&] {
    __VEC_SCOPE__ { ++runs; }
  });
  EXPECT_EQ(runs, 2);
}

TEST(LocalMemBar, IsNeededWhereNoRegisterLinksTwoAccesses) {
  using enum MemType;
  EXPECT_THAT(CheckKernel(KERNEL(StoreAlign(Ub(0), a, all); LoadAlign(b, Ub(64)))),
              Finds("pipe-race", "LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>"));
  EXPECT_THAT(CheckKernel(KERNEL(StoreAlign(Ub(0), a, all); LocalMemBar<VEC_LOAD, VEC_STORE>(); LoadAlign(b, Ub(0)))),
              Finds("pipe-race"));
  EXPECT_THAT(CheckKernel(KERNEL(LoadAlign(b, Ub(0)); StoreAlign(Ub(0), a, all))),
              Finds("pipe-race", "VEC_LOAD, MemType::VEC_STORE"));
  EXPECT_THAT(CheckKernel(KERNEL(StoreAlign(Ub(0), a, all); Store(Ub(8), b, 1))),
              Finds("pipe-race", "VEC_STORE, MemType::VEC_STORE"));

  EXPECT_EQ(CheckKernel(KERNEL(StoreAlign(Ub(0), a, all); LocalMemBar<VEC_ALL, VEC_ALL>(); LoadAlign(b, Ub(0)))), "");
  EXPECT_EQ(CheckKernel(KERNEL(StoreAlign(Ub(0), a, all); LoadAlign(a, Ub(0)))), "");
  EXPECT_EQ(CheckKernel(KERNEL(LoadAlign(b, Ub(0)); Abs(a, b, all); StoreAlign(Ub(0), a, all))), "");
  // The load's last lanes are taken for padding.
  EXPECT_EQ(CheckKernel(KERNEL(StoreAlign(Ub(128), a, all); LoadAlign(b, Ub(0)))), "");
  EXPECT_EQ(CheckKernel([] { KERNEL(StoreAlign(Ub(0), a, all))(), KERNEL(LoadAlign(b, Ub(0)))(); }), "");
}

TEST(LocalMemBar, IsNeededAfterAStoreThatAnotherToTheSameBlockFollows) {
  EXPECT_THAT(CheckKernel(KERNEL(Store(Ub(0), a, 1); Store(Ub(4), a, 1); Store(Ub(0), b, 1))), Finds("pipe-race"));
}

TEST(LocalMemBar, OrdersTwoStoresThroughALoadBetweenThem) {
  using enum MemType;
  EXPECT_EQ(CheckKernel(KERNEL(StoreAlign(Ub(0), a, all); LocalMemBar<VEC_STORE, VEC_LOAD>(); LoadAlign(b, Ub(0));
                               LocalMemBar<VEC_LOAD, VEC_STORE>(); StoreAlign(Ub(0), b, all))),
            "");
  EXPECT_THAT(CheckKernel(KERNEL(StoreAlign(Ub(0), a, all); LocalMemBar<VEC_STORE, VEC_LOAD>();
                                 LocalMemBar<VEC_LOAD, VEC_STORE>(); StoreAlign(Ub(0), b, all))),
              Finds("pipe-race"));
}

TEST(VectorFunctions, RaceWithOtherPipesAndLeaveStreamsOpen) {
  const DeviceBuffer<float> input(64);
  EXPECT_THAT(CheckKernel([&] {
                AscendC::DataCopy(AscendC::LocalTensor<float>(AscendC::TPosition::VECIN, 0, 64), input.tensor(), 64);
                KERNEL(LoadAlign(a, Ub(0)))();
              }),
              Finds("pipe-race", "MTE2_V"));
  EXPECT_THAT(CheckKernel(KERNEL(UnalignReg u; float* to = Ub(0); StoreUnAlign(to, a, u, 3))),
              Finds("unpaired-event", "last 12 bytes"));
  EXPECT_THAT(CheckKernel(KERNEL(UnalignReg u; LoadUnAlignPre(u, Ub(4)); LoadUnAlign(a, u, Ub(68)))),
              HasSubstr("not prepared"));
}

}  // namespace
}  // namespace belay::test
