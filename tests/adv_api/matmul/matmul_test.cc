// The public forms of Matmul, each against the same exact product.
#include "belay/basic_api/copy/data_copy.h"
#include "belay/basic_api/copy/data_copy_pad.h"
#include "belay/basic_api/copy/layout_copy.h"
#include "belay/basic_api/cube/fixpipe.h"
#include "belay/basic_api/sync/cross_core.h"
#include "belay/basic_api/sync/cube_group.h"
#include "belay/basic_api/system/core_index.h"
#include "tests/adv_api/matmul/product_case.h"
#include "tests/support/checking.h"

namespace belay::test {
namespace {

using namespace AscendC;

template <typename T, TPosition kPosition = TPosition::GM, CubeFormat kFormat = CubeFormat::ND,
          LayoutMode kLayout = LayoutMode::NONE, bool kShared = false>
using Of = MatmulType<kPosition, kFormat, T, false, kLayout, kShared>;

constexpr int kM = 48, kN = 64, kK = 96;
constexpr int kBaseM = 16, kBaseN = 32, kBaseK = 32;

class MatmulForms : public testing::Test {
 protected:
  MatmulForms() {
    tiling.M = tiling.singleCoreM = kM, tiling.N = tiling.singleCoreN = kN,
    tiling.Ka = tiling.Kb = tiling.singleCoreK = kK;
    tiling.baseM = kBaseM, tiling.baseN = kBaseN, tiling.baseK = kBaseK;
    tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
    tiling.depthA1 = tiling.depthB1 = tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 2;
  }

  /// Runs `body` with a registered object whose operands are set: on the cube core, or on the first vector core.
  template <class Object, typename Body>
  std::string Try(Cores cores, Body body) {
    return TryKernel(cores, [&] {
      TPipe pipe;
      Object object;
      REGIST_MATMUL_OBJ(&pipe, workspace.data(), object, &tiling);
      if (GetSubBlockIdx() != 0) return;
      object.SetTensorA(a_device.tensor<typename Object::AType::T>());
      object.SetTensorB(b_device.tensor<typename Object::BType::T>());
      body(object);
      object.End();
    });
  }

  template <class Object, typename Body>
  void Run(Cores cores, Body body) {
    EXPECT_EQ(Try<Object>(cores, body), "");
  }

  /// The base blocks of the product, down each column of blocks in turn.
  std::vector<float> BlocksInOrder() const {
    std::vector<float> blocks;
    for (int column = 0; column < kN; column += kBaseN) {
      for (int i = 0; i < kM * kBaseN; ++i) blocks.push_back(static_cast<float>(c.at(i / kBaseN, column + i % kBaseN)));
    }
    return blocks;
  }

  std::mt19937 random{3};
  const Matrix a = Matrix::Random(kM, kK, random), b = Matrix::Random(kK, kN, random), c = Multiply(a, b);
  const DeviceBuffer<half> a_device{a.As<half>()}, b_device{b.As<half>()};
  const DeviceBuffer<float> c_device{size_t{kM} * kN};
  const DeviceBuffer<uint8_t> workspace{size_t{1} << 20};
  TCubeTiling tiling;
};

using Direct = MatmulImpl<Of<half>, Of<half>, Of<float>>;
using Client = Matmul<Of<half>, Of<half>, Of<float>>;

TEST_F(MatmulForms, AddsIntoCAtomicallyWithoutWaiting) {
  Run<Client>(kMixedCores, [&](Client& product) {
    product.IterateAll<false>(c_device.tensor(), 1);
    product.IterateAll<false>(c_device.tensor(), 1, false, true);
    product.WaitIterateAll();
  });
  std::vector<float> twice = c.As<float>();
  for (float& value : twice) value *= 2;
  EXPECT_EQ(c_device.Read(), twice);
}

TEST_F(MatmulForms, DeliversBlocksToUbOneByOneOrAhead) {
  using ToUb = Matmul<Of<half>, Of<half>, Of<float, TPosition::VECIN>>;
  for (const bool ahead : {false, true}) {
    std::vector<float> received;
    Run<ToUb>(kMixedCores, [&](ToUb& product) {
      const LocalTensor<float> block(TPosition::VECIN, 256, kBaseM * kBaseN);
      product.SetWorkspace(c_device.tensor());
      while (ahead ? product.Iterate<false>() : product.Iterate()) {
        product.GetTensorC(block, 0, true);
        std::ranges::copy(ReadOnChip(block), std::back_inserter(received));
      }
    });
    EXPECT_EQ(received, BlocksInOrder());
  }
}

TEST_F(MatmulForms, TakesAFromUbAndBFromTscm) {
  using OnChip = Matmul<Of<half, TPosition::VECOUT>, Of<half, TPosition::TSCM, CubeFormat::NZ>, Of<float>>;
  Run<OnChip>(kMixedCores, [&](OnChip& product) {
    TSCM<TPosition::GM> queue;
    GetTPipePtr()->InitBuffer(queue, 1, kK * kN * sizeof(half));
    LocalTensor<half> right = queue.AllocTensor<half>();
    DataCopy(right, b_device.tensor(), Nd2NzParams(1, kK, kN, 0, kN, kK, 1, 0));
    product.SetTensorA(PlaceInUb(64, a.As<half>()));
    product.SetTensorB(right);
    product.IterateAll(c_device.tensor());
    queue.FreeTensor(right);
  });
  EXPECT_EQ(c_device.Read(), c.As<float>());
}

TEST_F(MatmulForms, TakesAnOperandThatDataCopyPadBringsFromUb) {
  using OnChip = Matmul<Of<half>, Of<half, TPosition::TSCM, CubeFormat::NZ>, Of<float>>;
  Run<OnChip>(kMixedCores, [&](OnChip& product) {
    TSCM<TPosition::VECIN> queue;
    GetTPipePtr()->InitBuffer(queue, 1, kK * kN * sizeof(half));
    LocalTensor<half> right = queue.AllocTensor<half>();
    // The rows adjoin in UB, and are 64 bytes apart in the workspace.
    DataCopyPad(right, PlaceInUb(64, b.As<half>()), DataCopyExtParams(kK, kN * sizeof(half), 0, 64, 0),
                Nd2NzParams(1, kK, kN, 0, kN + 32, kK, 1, 0));
    product.SetTensorB(right);
    product.IterateAll(c_device.tensor());
    queue.FreeTensor(right);
  });
  EXPECT_EQ(c_device.Read(), c.As<float>());
}

TEST_F(MatmulForms, ReportsATilingThatTheDeviceCannotFollow) {
  const auto check = [&] {
    Run<Direct>(kCubeCore, [&](Direct& product) { product.IterateAll(c_device.tensor()); });
    return TakeFindings();
  };
  tiling.depthA1 = 0;
  EXPECT_THAT(check(), Finds("bad-parameter", "depthA1 is 0"));
  tiling.depthA1 = 2;
  tiling.M = tiling.singleCoreM = 1, tiling.Ka = 65536;
  EXPECT_THAT(check(), Finds("bad-parameter", "need intrinsicsCheck"));
}

TEST_F(MatmulForms, ReportsDoubleBuffersThatExceedL0) {
  constexpr int kSide = 256;
  const DeviceBuffer<half> operand(size_t{kSide} * kSide);
  const DeviceBuffer<float> result(size_t{kSide} * kN);
  tiling.M = tiling.singleCoreM = tiling.baseM = tiling.Ka = tiling.Kb = tiling.singleCoreK = kSide;
  tiling.baseK = 128;
  Run<Direct>(kCubeCore, [&](Direct& product) {
    product.SetTensorA(operand.tensor());
    product.SetTensorB(operand.tensor());
    product.IterateAll(result.tensor());
  });
  EXPECT_THAT(TakeFindings(), Finds("capacity", "two blocks of 65536 bytes do not fit in L0A"));
}

TEST_F(MatmulForms, SaturatesIntegerSums) {
  using Integer = MatmulImpl<Of<int8_t>, Of<int8_t>, Of<int32_t>, Of<int32_t>>;
  const DeviceBuffer<int8_t> left(size_t{kM} * kK, 100), right(size_t{kK} * kN, 100);
  const DeviceBuffer<int32_t> bias(kN, INT32_MAX - 5), result(size_t{kM} * kN);
  tiling.isBias = 1;
  Run<Integer>(kCubeCore, [&](Integer& product) {
    product.SetTensorA(left.tensor());
    product.SetTensorB(right.tensor());
    product.SetBias(bias.tensor());
    product.IterateAll(result.tensor());
  });
  EXPECT_THAT(result.Read(), testing::Each(INT32_MAX));
}

TEST_F(MatmulForms, SumsPiecesOfKInL0cWhileAnotherClientWaits) {
  tiling.baseM = kM, tiling.baseN = kN, tiling.singleCoreK = kBaseK;
  const DeviceBuffer<float> both(size_t{2} * kM * kN);
  RunKernel(kMixedCores, [&] {
    TPipe pipe;
    Client product;
    REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
    for (int64_t k = 0; k < kK; k += kBaseK) {
      product.SetTensorA(a_device.tensor()[k]);
      product.SetTensorB(b_device.tensor()[k * kN]);
      product.Iterate(k != 0);
      SyncAll();
    }
    product.GetTensorC(both.tensor()[GetSubBlockIdx() * kM * kN]);
  });
  const std::vector<float> results = both.Read();
  EXPECT_EQ(std::vector(results.begin(), results.begin() + int64_t{kM} * kN), c.As<float>());
  EXPECT_EQ(std::vector(results.begin() + int64_t{kM} * kN, results.end()), c.As<float>());
}

TEST_F(MatmulForms, StoresNzAndRoundsToHalf) {
  using ToNz = MatmulImpl<Of<half>, Of<half>, Of<half, TPosition::GM, CubeFormat::NZ>, Of<half>>;
  const Matrix bias = Matrix::Random(1, kN, random);
  const DeviceBuffer<half> bias_device(bias.As<half>()), strips(size_t{kM} * kN);
  tiling.isBias = 1;
  Run<ToNz>(kCubeCore, [&](ToNz& product) {
    product.SetBias(bias_device.tensor());
    product.IterateAll(strips.tensor());
  });
  EXPECT_TRUE(strips.Read() == Multiply(a, b, &bias).Strips(16).As<half>());
}

TEST_F(MatmulForms, DequantisesEachColumn) {
  using Dequantising = MatmulImpl<Of<int8_t>, Of<int8_t>, Of<half>, Of<int32_t>, CFG_MDL>;
  std::vector<uint64_t> words(kN);
  Matrix expected = c;
  for (int i = 0; i < kN; ++i) words[i] = std::bit_cast<uint32_t>(1.0F / static_cast<float>(1 << i % 5));
  for (int i = 0; i < kM * kN; ++i) expected.values[i] /= 1 << i % kN % 5;
  const DeviceBuffer<int8_t> left(a.As<int8_t>()), right(b.As<int8_t>());
  const DeviceBuffer<uint64_t> scales(words);
  const DeviceBuffer<half> output(size_t{kM} * kN);
  EXPECT_THAT(Try<Dequantising>(kCubeCore, [&](auto& product) { product.IterateAll(output.tensor()); }),
              Finds("bad-parameter", "needs SetQuantScalar"));
  Run<Dequantising>(kCubeCore, [&](auto& product) {
    product.SetTensorA(left.tensor());
    product.SetTensorB(right.tensor());
    product.SetQuantVector(scales.tensor());
    product.IterateAll(output.tensor());
  });
  EXPECT_TRUE(output.Read() == expected.As<half>());
}

TEST_F(MatmulForms, MultipliesAVector) {
  using Row = MatmulImpl<Of<half, TPosition::GM, CubeFormat::VECTOR>, Of<half>, Of<float>>;
  tiling.singleCoreM = 1;
  Run<Row>(kCubeCore, [&](Row& product) { product.IterateAll(c_device.tensor()); });
  std::vector<float> first_row = c.As<float>();
  std::fill(first_row.begin() + kN, first_row.end(), 0);
  EXPECT_EQ(c_device.Read(), first_row);
}

TEST_F(MatmulForms, SkipsTheBlocksBelowTheDiagonal) {
  using Upper = MatmulImpl<Of<half>, Of<half>, Of<float>, Of<float>, CFG_NORM, MatmulCallBackFunc<>,
                           Impl::Detail::TrianUpperMatmulPolicy>;
  Run<Upper>(kCubeCore, [&](Upper& product) { product.IterateAll(c_device.tensor()); });
  std::vector<float> upper = c.As<float>();
  for (int i = 0; i < kM * kN; ++i) upper[i] = i / kN / kBaseM <= i % kN / kBaseN ? upper[i] : 0;
  EXPECT_EQ(c_device.Read(), upper);
}

void LoadA(const LocalTensor<int8_t>& l1, const void* gm, int row, int column, int rows, int columns, uint64_t pitch,
           uint64_t /*data*/) {
  const auto from = detail::GlobalTensorAt<half>(gm)[pitch * row * kBaseM + int64_t{column} * kBaseK];
  DataCopy(l1.ReinterpretCast<half>(), from, Nd2NzParams(1, rows, columns, 0, pitch, rows, 1, 0));
}

void StoreRectified(const void* gm, const LocalTensor<int8_t>& l0c, const void* raw, uint64_t /*pitch*/,
                    uint64_t /*data*/) {
  const auto& block = *static_cast<const DataCopyOutParams*>(raw);
  Fixpipe(detail::GlobalTensorAt<float>(gm), l0c.ReinterpretCast<float>(),
          FixpipeParamsV220(block.oriNSize, block.burstLen / 2, kBaseM, block.dstStride, true));
}

TEST_F(MatmulForms, LeavesMovesToCallbacks) {
  using Custom = Matmul<Of<half>, Of<half>, Of<float>, Of<float>, CFG_NORM, MatmulCallBackFunc<StoreRectified, LoadA>>;
  tiling.Ka = 1;
  Run<Custom>(kMixedCores, [&](Custom& product) {
    product.SetUserDefInfo(kK);
    product.IterateAll(c_device.tensor());
  });
  std::vector<float> rectified = c.As<float>();
  for (float& value : rectified) value = std::max(value, 0.0F);
  EXPECT_EQ(c_device.Read(), rectified);
}

constexpr auto kFixedTiling = GetMatmulApiTiling<Of<half>, Of<half>, Of<float>, Of<float>>(
    GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{kM, kN, kK, 32, 48, 64}));

TEST_F(MatmulForms, NeedsNoTilingFromTheHostWhenItIsConstant) {
  using Fixed = MatmulImpl<Of<half>, Of<half>, Of<float>, Of<float>, kFixedTiling>;
  tiling = {};
  Run<Fixed>(kCubeCore, [&](Fixed& product) { product.IterateAll(c_device.tensor()); });
  EXPECT_EQ(c_device.Read(), c.As<float>());
}

TEST_F(MatmulForms, NeedsNoRoomInAFullL1ForABiasThatIsNeverSet) {
  tiling.isBias = 1;
  tiling.stepKa = 128, tiling.depthA1 = 256;
  tiling.stepKb = 64, tiling.depthB1 = 128;
  Run<Direct>(kCubeCore, [&](Direct& product) { product.IterateAll(c_device.tensor()); });
  EXPECT_EQ(c_device.Read(), c.As<float>());
}

TEST_F(MatmulForms, BroadcastsBOverABatchOfA) {
  using Normal = Of<half, TPosition::GM, CubeFormat::ND, LayoutMode::NORMAL>;
  using Batched = Matmul<Normal, Normal, Of<float, TPosition::GM, CubeFormat::ND, LayoutMode::NORMAL>>;
  tiling.singleCoreM = kM / 3;
  Run<Batched>(kMixedCores, [&](Batched& product) { product.IterateBatch(c_device.tensor(), 3, 1, false); });
  EXPECT_EQ(c_device.Read(), c.As<float>());
}

TEST_F(MatmulForms, MultipliesHeadsThatInterleave) {
  using Heads = Of<half, TPosition::GM, CubeFormat::ND, LayoutMode::BSNGD>;
  using Batched = MatmulImpl<Heads, Heads, Of<float, TPosition::GM, CubeFormat::ND, LayoutMode::BSNGD>>;
  // Two heads, each of half of A's columns and half of the columns in B's first rows.
  constexpr int kDepth = kK / 2, kWidth = kN / 2;
  tiling.singleCoreK = tiling.ALayoutInfoD = tiling.BLayoutInfoS = kDepth;
  tiling.singleCoreN = tiling.BLayoutInfoD = tiling.CLayoutInfoS2 = kWidth;
  tiling.ALayoutInfoS = tiling.CLayoutInfoS1 = kM;
  tiling.ALayoutInfoB = tiling.BLayoutInfoB = tiling.CLayoutInfoB = tiling.ALayoutInfoG = tiling.BLayoutInfoG =
      tiling.CLayoutInfoG = 1;
  tiling.ALayoutInfoN = tiling.BLayoutInfoN = tiling.CLayoutInfoN = 2;
  Run<Batched>(kCubeCore, [&](Batched& product) {
    product.SetBatchNum(2, 2);
    product.IterateBatch(c_device.tensor(), false, 0, false);
  });
  Matrix expected(kM, kN);
  for (int i = 0; i < kM * kN; ++i) {
    for (int k = 0; k < kDepth; ++k) expected.values[i] += a.at(i / kN, i % kN / kWidth * kDepth + k) * b.at(k, i % kN);
  }
  EXPECT_EQ(c_device.Read(), expected.As<float>());
}

constexpr MatmulConfig kManyBatches = GetNormalConfig(false, true);

TEST_F(MatmulForms, HandsOverBatchesAsTheyFinish) {
  using Normal = Of<half, TPosition::GM, CubeFormat::ND, LayoutMode::NORMAL>;
  using Batched =
      Matmul<Normal, Normal, Of<float, TPosition::GM, CubeFormat::ND, LayoutMode::NORMAL>, Of<float>, kManyBatches>;
  // Three bands of A, each with its own copy of B.
  std::vector<half> copies;
  for (int i = 0; i < 3; ++i) std::ranges::copy(b.As<half>(), std::back_inserter(copies));
  const DeviceBuffer<half> right(copies);
  tiling.singleCoreM = kM / 3;
  Run<Batched>(kMixedCores, [&](Batched& product) {
    product.SetTensorB(right.tensor());
    product.SetWorkspace(c_device.tensor());
    product.IterateNBatch<false>(3, 1, 1, false);
    for (int row = 0; row < kM; row += kM / 3)
      EXPECT_EQ(product.GetBatchTensorC<false>(1, 1).GetValue(5), c.at(row, 5));
  });
  EXPECT_EQ(c_device.Read(), c.As<float>());
}

constexpr MatmulConfig kDualMaster = GetNormalConfig(false, false, false, BatchMode::NONE, true, IterateOrder::UNDEF,
                                                     ScheduleType::INNER_PRODUCT, true, true);

TEST_F(MatmulForms, ComputesOnceForBothVectorCoresWhenTheyShareTheOperands) {
  using Shared = Of<half, TPosition::GM, CubeFormat::ND, LayoutMode::NONE, true>;
  const auto expect_one_product = [&]<class Object>() {
    const DeviceBuffer<float> sum(size_t{kM} * kN);
    RunKernel(kMixedCores, [&] {
      TPipe pipe;
      Object product;
      REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
      product.SetTensorA(a_device.tensor());
      product.SetTensorB(b_device.tensor());
      product.IterateAll(sum.tensor(), 1);
      if (detail::RunsHere(detail::Unit::kVector)) EXPECT_EQ(sum.tensor().GetValue(kM * kN - 1), c.values.back());
    });
    EXPECT_EQ(sum.Read(), c.As<float>());
  };
  expect_one_product.operator()<Matmul<Shared, Shared, Of<float>>>();
  expect_one_product.operator()<Matmul<Shared, Shared, Of<float>, Of<float>, kDualMaster>>();
}

TEST_F(MatmulForms, MultipliesByASparseB) {
  using Sparse = MatmulImpl<Of<int8_t>, SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>,
                            Of<int32_t>, Of<int32_t>, CFG_MDL>;
  // Positions of zero keep the first two of every four elements along K.
  Matrix kept(kN, kK / 2), thinned(kK, kN);
  for (int i = 0; i < kN * kK / 2; ++i) {
    const int column = i / (kK / 2), k = i % (kK / 2) / 2 * 4 + i % 2;
    kept.values[i] = thinned.at(k, column) = b.at(k, column);
  }
  const DeviceBuffer<int8_t> left(a.As<int8_t>()), right(kept.As<int8_t>());
  const DeviceBuffer<uint8_t> positions(size_t{kN} * 16);
  const DeviceBuffer<int32_t> output(size_t{kM} * kN);
  tiling.baseK = 64;
  Run<Sparse>(kCubeCore, [&](Sparse& product) {
    product.SetTensorA(left.tensor());
    product.SetTensorB(right.tensor(), true);
    product.SetSparseIndex(positions.tensor());
    product.IterateAll(output.tensor());
  });
  EXPECT_EQ(output.Read(), Multiply(a, thinned).As<int32_t>());
}

TEST_F(MatmulForms, ReportsWhatIsWrongAtTheCall) {
  const auto multiply = [&](auto& product) { product.IterateAll(c_device.tensor()); };
  const auto without_factors = [&] {
    TPipe pipe;
    Direct product;
    product.Init(&tiling);
    multiply(product);
  };
  EXPECT_THAT(TryKernel(kCubeCore, without_factors), Finds("bad-parameter", "SetTensorA has not been called"));
  EXPECT_THAT(TryKernel([&] {
                Client product;
                multiply(product);
              }),
              Finds("bad-parameter", "REGIST_MATMUL_OBJ"));
  EXPECT_THAT(Try<Client>(kMixedCores, [&](Client& product) { product.GetTensorC(c_device.tensor()); }),
              Finds("bad-parameter", "Iterate first"));
  tiling.baseM = tiling.baseN = 256;
  EXPECT_THAT(Try<Client>(kMixedCores, multiply),
              Finds("capacity", "IterateAll: the tiling needs 524288 bytes of L0C"));
}

TEST_F(MatmulForms, ReportsAVectorCoreThatNeverRegisters) {
  const auto body = [&] {
    if (GetSubBlockIdx() == 1) return;
    TPipe pipe;
    Client product;
    REGIST_MATMUL_OBJ(&pipe, nullptr, product, &tiling);
  };
  EXPECT_THAT(TryKernel(kMixedCores, body), Finds("deadlock", "a request from a vector core"));
}

struct alignas(64) BandMessage {
  CubeGroupMsgHead head;
  const half *a, *b;
  float* c;
};

template <class Object, class Message>
struct MultiplyBand {
  static void Init(MultiplyBand& /*self*/, Object& product, uint8_t* tiling) {
    product.Init(reinterpret_cast<TCubeTiling*>(tiling));
  }

  static void Call(Object& product, Message* message, CubeResGroupHandle<Message>& group) {
    product.SetTensorA(detail::GlobalTensorAt<half>(message->a));
    product.SetTensorB(detail::GlobalTensorAt<half>(message->b));
    product.IterateAll(detail::GlobalTensorAt<float>(message->c));
    group.FreeMessage(message);
  }
};

TEST_F(MatmulForms, TwoCubeCoresServeSixVectorCoresAsAGroup) {
  tiling.singleCoreM = 1;
  RunKernel({.blocks = 3, .cube = 1, .vector = 2}, [&] {
    TPipe pipe;
    KfcWorkspace queues(workspace.data());
    auto group =
        CreateCubeResGroup<0, Direct, MultiplyBand, BandMessage>(queues, 2, 4, 6, reinterpret_cast<uint8_t*>(&tiling));
    group.AssignQueue(GetBlockIdx());
    uint16_t last = 0;
    for (int64_t row = GetBlockIdx(); row < kM; row += 6) {
      last = group.PostMessage(group.AllocMessage(),
                               {{}, a_device.data() + row * kK, b_device.data(), c_device.data() + row * kN});
    }
    EXPECT_TRUE(group.Wait(last));
    group.SetQuit(group.AllocMessage());
  });
  EXPECT_EQ(c_device.Read(), c.As<float>());
}

}  // namespace
}  // namespace belay::test
