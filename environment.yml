# What tools/run installs when micromamba, mamba or conda is on PATH.
name: matprev
channels:
  - conda-forge
dependencies:
  - gxx=14.4
  - binutils
  - cmake=4.4
  - ninja=1.13
  - assimp=6.0
  - ceres-solver=2.2=cpu*
  - cli11=2.7
  - cpp-httplib=0.43
  - draco=1.5
  - embree=4.4
  - ffmpeg=8.1
  - fmt=12.2
  - glslang=16
  - gtest=1.18
  - libhwy=1.4
  - libopenimageio=3.1
  - libtinyobjloader=2.0.0rc13
  - nlohmann_json=3.12
  - opencolorio=2.5
  - openimagedenoise=2.5
  - pugixml=1.15
  - spirv-headers=1.4
  - spirv-tools=2026
  - tbb-devel=2023.1
