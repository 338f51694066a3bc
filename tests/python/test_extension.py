"""Building against the stand-in's headers with setuptools, and installing Belay with pip."""

import os
import sys

from support import ROOT

GLUE = """
    #include <dlfcn.h>
    #include <torch/library.h>

    #include "aclnn/acl_meta.h"
    #include "torch_npu/csrc/aten/common/from_blob.h"
    #include "torch_npu/csrc/core/npu/NPUGuard.h"
    #include "torch_npu/csrc/framework/utils/OpAdapter.h"

    // Projects find aclnn calls by name, as here.
    #define FIND(library, name, Type) reinterpret_cast<Type>(dlsym(dlopen(library, RTLD_LAZY), name))

    static aclTensor* Convert(const at::Tensor& tensor) {
      const auto create = FIND("libopapi.so", "aclCreateTensor", decltype(&aclCreateTensor));
      const std::vector<int64_t> stored = at_npu::native::get_npu_storage_sizes(tensor);
      return create(tensor.sizes().data(), tensor.dim(), tensor.scalar_type() == at::kFloat ? ACL_FLOAT : ACL_INT32,
                    tensor.strides().data(), tensor.storage_offset(), ACL_FORMAT_ND, stored.data(), stored.size(),
                    tensor.storage().mutable_data());
    }

    static at::Tensor Twice(const at::Tensor& x) {
      const c10_npu::OptionalNPUGuard guard(x.device());
      const at::Tensor y = at_npu::native::OpPreparation::apply_tensor(x);
      uint64_t bytes = 0;
      aclOpExecutor* executor = nullptr;
      using Prepare = int (*)(aclTensor*, aclTensor*, uint64_t*, aclOpExecutor**);
      using Run = int (*)(void*, uint64_t, aclOpExecutor*, aclrtStream);
      const auto prepare = FIND("libcust_opapi.so", "aclnnTwiceGetWorkspaceSize", Prepare);
      TORCH_CHECK(prepare(Convert(x), Convert(y), &bytes, &executor) == 0, aclGetRecentErrMsg());
      const aclrtStream stream = c10_npu::getCurrentNPUStream().stream(false);
      at_npu::native::OpCommand command;
      const string name = "aclnnTwice";
      ASCEND_LOGW("launching %s", name.c_str());
      command.Name(name);
      const auto run = FIND("libcust_opapi.so", "aclnnTwice", Run);
      command.SetCustomHandler([=] { return run(nullptr, 0, executor, stream); });
      command.Run();
      return y;
    }

    TORCH_LIBRARY(mine, library) {
      library.def("twice(Tensor x) -> Tensor", Twice);
      library.def("blocked(Tensor x) -> Tensor", [](const at::Tensor& x) {
        return at_npu::native::npu_format_cast(at_npu::native::from_blob(x.data_ptr(), {2, 3}, x.options()), 29);
      });
    }
"""

SETUP = """
    import os, setuptools
    from torch_npu.utils.cpp_extension import NpuExtension

    options = ["-std=c++20", "-O0", "-g0", f"-I{os.environ['ASCEND_HOME_PATH']}/include"]
    setuptools.setup(name="glue", ext_modules=[NpuExtension("glue", ["glue.cpp"], extra_compile_args=options)])
"""

MAIN = """
    import glob, torch, torch_npu

    torch.ops.load_library(*glob.glob("glue.*.so"))
    x = torch.arange(6.0).view(2, 3).to("npu:1")
    print(torch.ops.mine.twice(x.T).tolist())
    try:
        torch.ops.mine.twice(x.int())
    except RuntimeError as error:
        print("int32" in str(error))
    torch.npu.config.allow_internal_format = True
    blocked = torch.ops.mine.blocked(x)
    print(torch_npu.get_npu_format(blocked), blocked.tolist())
"""


def test_an_extension_calls_a_packaged_operator(run):
    script = """
        set -e
        belay new twice
        belay package twice --out package
        python3 setup.py --quiet build_ext --inplace
        source package/bin/set_env.bash
        BELAY_LOG=off belay check --strict python3 -- main.py
    """
    files = {"glue.cpp": GLUE, "setup.py": SETUP, "main.py": MAIN, "script": script}
    status, output = run("bash", "script", files=files)
    assert status == 0, output
    assert "[[0.0, 6.0], [2.0, 8.0], [4.0, 10.0]]\nTrue\n29 [[0.0, 1.0, 2.0], [3.0, 4.0, 5.0]]\n" in output


def test_pip_gives_the_package_and_the_commands_but_no_torch_npu(run, tmp_path):
    build = os.environ.get("BELAY_BUILD_FOLDER", ROOT / "build")
    script = f"""
        set -e
        unset PYTHONPATH LD_LIBRARY_PATH
        {sys.executable} -m venv --system-site-packages --without-pip env
        export PATH=$PWD/env/bin:/usr/bin:/bin
        python -m pip install --quiet --no-index --config-settings build={build} {ROOT}
        belay --version
        python main.py
        BELAY_CLANG=clang++-3 belay-cc -c {ROOT}/docs/examples/add.asc || echo refused
        eval "$(belay env)"
        python -m pip show torch-npu
    """
    main = f"""
        import importlib.util, belay, numpy
        x = numpy.ones(3, "float32")
        scaled_add = belay.Operator("{ROOT}/docs/examples/scaled_add")
        print(scaled_add(x=x, y=x, scale=2), importlib.util.find_spec("torch_npu"))
    """
    status, output = run("bash", "script", files={"script": script, "main.py": main}, XDG_DATA_HOME=str(tmp_path))
    assert status == 0, output
    for line in ("belay 0.", "[3. 3. 3.] None\n", "is not a program", "refused", f"Location: {tmp_path}/belay/prefix-"):
        assert line in output
