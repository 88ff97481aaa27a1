cmake_minimum_required(VERSION 3.24)
project(matprev VERSION 0.3.0 LANGUAGES CXX
  DESCRIPTION "Path-traced previews and turntables of materials")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/matprev)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -fno-math-errno)

option(MATPREV_SANITIZE "Stop at memory errors and undefined behaviour" OFF)
if(MATPREV_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -D_GLIBCXX_ASSERTIONS")
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()

option(MATPREV_GROUPED "Compile folders as units, and run each suite of tests in one process" OFF)
include(cmake/grouped.cmake)

find_package(CLI11 REQUIRED)
find_package(embree REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenImageDenoise 2 QUIET)
find_package(OpenImageIO REQUIRED)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(tinyobjloader REQUIRED)

# OpenImageIO asks for fmt as headers alone, which doubles the time to compile every file that
# formats text. fmt's library is linked anyway.
set_target_properties(fmt::fmt-header-only PROPERTIES INTERFACE_COMPILE_DEFINITIONS "")

add_subdirectory(src)

# Only what nearly every file includes: each header here slows the files that do without it.
set(common_headers <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional> <set>
  <span> <string> <vector> <fmt/format.h>)
target_precompile_headers(matprev_host PRIVATE ${common_headers})
target_precompile_headers(matprev PRIVATE ${common_headers} <nlohmann/json.hpp>)

if(MATPREV_GROUPED)
  compile_in_groups(matprev_host "^src/.*/")
  compile_in_groups(matprev "^src/.*/")
endif()

if(MATPREV_SANITIZE)
  # Long functions call their checks instead of repeating them, and so compile a fifth sooner.
  target_compile_options(matprev_host PUBLIC
    $<$<CXX_COMPILER_ID:GNU>:--param=asan-instrumentation-with-call-threshold=50>)
  # Optimising the instrumented command line takes longer than running it.
  target_compile_options(matprev PRIVATE -O0)
  # An instrumented function that has everything inlined into it takes minutes to compile.
  target_compile_definitions(matprev_simd INTERFACE flatten=hot)
  # Marking the scope of every SIMD temporary makes a kernel four times as slow.
  foreach(isa ${MATPREV_KERNELS})
    if(TARGET kernel_${isa})
      target_compile_options(kernel_${isa} PRIVATE -fno-sanitize-address-use-after-scope)
    endif()
  endforeach()
endif()

add_executable(paint_textures tools/paint_textures.cpp)
target_link_libraries(paint_textures PRIVATE matprev_host)

include(cmake/install.cmake)
include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
