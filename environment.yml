# All that builds and tests Weft, from conda-forge and without root. See docs/installing.md.
name: weft
channels:
  - conda-forge
dependencies:
  # These four must have one major version, from 19 to 22.
  - llvmdev=22
  - clangxx=22
  - clang=22
  - compiler-rt=22
  - gxx=14
  - cmake>=3.25
  - ninja
  - make
  - ccache
  - pkg-config
  - python>=3.9
  - catch2
  - cli11
  - fmt
  - gmp
  - libboost-devel
  - libedit
  - libutf8proc
  - rapidjson
  - xbyak
  - zlib
  - zstd
