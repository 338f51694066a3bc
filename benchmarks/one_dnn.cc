#include "benchmarks/one_dnn.h"

#include <dlfcn.h>

#include <algorithm>
#include <dnnl.hpp>

namespace belay::bench {
namespace {

using dnnl::memory;

const dnnl::engine& Engine() {
  // oneDNN brings its own OpenMP runtime, which nothing else here links.
  if (void* set_threads = dlsym(RTLD_DEFAULT, "omp_set_num_threads")) reinterpret_cast<void (*)(int)>(set_threads)(1);
  static const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
  return engine;
}

memory::desc Floats(const memory::dims& dims) {
  return {dims, memory::data_type::f32, dims.size() == 2 ? memory::format_tag::ab : memory::format_tag::a};
}

Primitive Bind(const dnnl::primitive& primitive, const std::unordered_map<int, memory>& arguments) {
  return [=, stream = dnnl::stream(Engine())]() mutable {
    primitive.execute(stream, arguments);
    stream.wait();
  };
}

}  // namespace

Primitive OneDnnSoftmax(float* y, float* x, int64_t rows, int64_t columns) {
  const memory::desc data = Floats({rows, columns});
  constexpr auto kKind = dnnl::prop_kind::forward_inference;
#if DNNL_VERSION_MAJOR >= 3
  const dnnl::softmax_forward::primitive_desc plan(Engine(), kKind, dnnl::algorithm::softmax_accurate, data, data, 1);
#else
  const dnnl::softmax_forward::primitive_desc plan({kKind, data, 1}, Engine());
#endif
  return Bind(dnnl::softmax_forward(plan), {{DNNL_ARG_SRC, {data, Engine(), x}}, {DNNL_ARG_DST, {data, Engine(), y}}});
}

Primitive OneDnnLayerNorm(float* y, float* x, float* gamma, float* beta, float epsilon, int64_t rows, int64_t columns) {
  const memory::desc data = Floats({rows, columns}), weights = Floats({columns});
  constexpr auto kKind = dnnl::prop_kind::forward_training;
  const auto flags = dnnl::normalization_flags::use_scale | dnnl::normalization_flags::use_shift;
#if DNNL_VERSION_MAJOR >= 3
  const dnnl::layer_normalization_forward::primitive_desc plan(Engine(), kKind, data, data, epsilon, flags);
#else
  const dnnl::layer_normalization_forward::primitive_desc plan({kKind, data, epsilon, flags}, Engine());
#endif
  return Bind(dnnl::layer_normalization_forward(plan), {{DNNL_ARG_SRC, {data, Engine(), x}},
                                                        {DNNL_ARG_DST, {data, Engine(), y}},
                                                        {DNNL_ARG_SCALE, {weights, Engine(), gamma}},
                                                        {DNNL_ARG_SHIFT, {weights, Engine(), beta}},
                                                        {DNNL_ARG_MEAN, {plan.mean_desc(), Engine()}},
                                                        {DNNL_ARG_VARIANCE, {plan.variance_desc(), Engine()}}});
}

Primitive OneDnnProduct(int32_t* c, int8_t* a, int8_t* b, int64_t size) {
  const memory::desc bytes({size, size}, memory::data_type::s8, memory::format_tag::ab);
  const memory::desc sums({size, size}, memory::data_type::s32, memory::format_tag::ab);
#if DNNL_VERSION_MAJOR >= 3
  const dnnl::matmul::primitive_desc plan(Engine(), bytes, bytes, sums);
#else
  const dnnl::matmul::primitive_desc plan({bytes, bytes, sums}, Engine());
#endif
  return Bind(dnnl::matmul(plan), {{DNNL_ARG_SRC, {bytes, Engine(), a}},
                                   {DNNL_ARG_WEIGHTS, {bytes, Engine(), b}},
                                   {DNNL_ARG_DST, {sums, Engine(), c}}});
}

Primitive OneDnnConvolution(int64_t channels, int64_t depth, int64_t edge) {
  const memory::desc image({1, channels, depth, edge, edge}, memory::data_type::f32, memory::format_tag::any);
  const memory::desc weights({channels, channels, 3, 3, 3}, memory::data_type::f32, memory::format_tag::any);
  const memory::dims ones = {1, 1, 1};
  constexpr auto kKind = dnnl::prop_kind::forward_inference;
  constexpr auto kDirect = dnnl::algorithm::convolution_direct;
#if DNNL_VERSION_MAJOR >= 3
  const dnnl::convolution_forward::primitive_desc plan(Engine(), kKind, kDirect, image, weights, image, ones, ones,
                                                       ones);
#else
  const dnnl::convolution_forward::primitive_desc plan({kKind, kDirect, image, weights, image, ones, ones, ones},
                                                       Engine());
#endif
  const auto filled = [](const memory::desc& layout) {
    const memory values(layout, Engine());
    std::fill_n(static_cast<float*>(values.get_data_handle()), layout.get_size() / sizeof(float), 1.0F);
    return values;
  };
  return Bind(dnnl::convolution_forward(plan), {{DNNL_ARG_SRC, filled(plan.src_desc())},
                                                {DNNL_ARG_WEIGHTS, filled(plan.weights_desc())},
                                                {DNNL_ARG_DST, filled(plan.dst_desc())}});
}

}  // namespace belay::bench
