# ./run conda-package builds this. It sets the variables, and pins every package from the lists in packaging/env.
package:
  name: oodscope
  version: ${{ env.get("OODSCOPE_VERSION") }}

source:
  - path: ../..
  - path: ${{ env.get("OODSCOPE_QCUSTOMPLOT") }}
    target_directory: qcustomplot

build:
  script:
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release "-DCMAKE_CXX_FLAGS_RELEASE=-O2 -DNDEBUG"
      "-DCMAKE_INSTALL_PREFIX=$PREFIX" "-DCMAKE_PREFIX_PATH=$PREFIX" "-DQCUSTOMPLOT_SOURCE_DIR=$SRC_DIR/qcustomplot"
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build

requirements:
  build:
    - gxx_linux-64
    - sysroot_linux-64 2.28.*
    - cmake
    - ninja
  host:
    - libtorch
    - onednn
    - onnx
    - onnxruntime-cpp
    - libprotobuf
    - libabseil
    - libfaiss
    - libopencv
    - libjpeg-turbo
    - libpng
    - libtiff
    - qt6-main
    - libgl-devel
    - libcurl
    - openssl
    - libsqlite
    - libzip
    - xxhash
    - icu
    - nlohmann_json
    - cli11
  run:
    # Left to itself, the solver takes builds on MKL and CUDA, which add gigabytes that this build cannot use.
    - libtorch * cpu_generic*
    - libfaiss * cpu_openblas*
    - libopencv * headless*
    - llvm-openmp
    # It states no range of versions for what was linked with it.
    - ${{ pin_compatible("onnx", upper_bound="x.x") }}
    - fonts-conda-forge

tests:
  - script:
      - oodscope --version
      - OODSCOPE_CACHE=$PWD/cache oodscope-cli demo
      - OODSCOPE_CACHE=$PWD/cache QT_QPA_PLATFORM=offscreen timeout 5 oodscope --demo || test $? = 124
  - package_contents:
      bin: [oodscope, oodscope-cli]
      files:
        - share/applications/org.oodscope.oodscope.desktop
        - share/bash-completion/completions/oodscope-cli
        - share/doc/oodscope/NOTICES.md

about:
  summary: See which images a model does not know
  license: GPL-3.0-or-later
  license_file:
    - LICENSE
    - NOTICES.md
    - packaging/licences/
    - resources/demo/NOTICE
