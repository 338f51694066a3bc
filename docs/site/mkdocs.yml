# build.py copies the pages to a folder of its own, adds the reference to `nav`, and then runs MkDocs.
site_name: Belay
site_description: Runs, checks and profiles Ascend C kernels on a CPU
copyright: Belay is an independent implementation of the SDK, and is not affiliated with Huawei.
use_directory_urls: false

theme:
  name: material
  font: false # The site loads nothing from the network.
  palette:
    primary: blue grey
    accent: deep orange
  features: [navigation.tabs, navigation.indexes, navigation.top]

extra_css: [site.css]

plugins:
  - search:
      separator: '[\s\-,:;()<>*&.`，。：；、（）]+'

markdown_extensions:
  - attr_list
  - tables
  - toc:
      permalink: true
  - pymdownx.highlight:
      guess_lang: false
  - pymdownx.superfences

nav:
  - Home:
      - index.md
      - getting_started.md
      - compatibility.md
      - limits.md
      - Changelog: changelog.md
  - Guides:
      - guides/first_kernel.md
      - guides/choosing_an_interface.md
      - guides/adopting.md
      - guides/wrong_results.md
      - guides/unaligned_data.md
      - guides/tuning.md
      - guides/tuning_matmul.md
      - guides/several_devices.md
      - guides/clean_runs.md
  - Tools:
      - checker.md
      - ordering.md
      - language.md
      - profiler.md
      - calibration.md
      - cover.md
      - debugging.md
      - pytorch.md
      - operators.md
      - operator_tests.md
      - toolchain.md
      - settings.md
      - ci.md
      - performance.md
  - Interfaces:
      - basic_api.md
      - cube.md
      - adv_api.md
      - matmul.md
      - convolution.md
      - c_api.md
      - dav3510.md
      - registers.md
      - simt.md
      - tensor_api.md
      - numerics.md
      - tiling.md
      - runtime.md
      - launching.md
      - ranks.md
      - coverage.md
  - Reference:
      - reference.md
  - Contributing:
      - contributing.md
      - architecture.md
      - contributing/basic_api.md
      - contributing/high_level_api.md
      - contributing/c_api.md
      - contributing/check.md
      - contributing/chip.md
      - contributing/manual.md
  - 中文:
      - 简介: index.zh.md
      - guides/first_kernel.zh.md
