find_package(GTest REQUIRED)
include(GoogleTest)

# These include kernel headers, so they are compiled as the baseline kernel is.
file(GLOB kernel_sources CONFIGURE_DEPENDS kernel/models/*.cpp kernel/sampling/*.cpp)
add_executable(kernel_tests ${kernel_sources})
target_compile_options(kernel_tests PRIVATE ${MATPREV_BASELINE_FLAGS})
target_link_libraries(kernel_tests PRIVATE matprev_simd matprev_host GTest::gtest_main)
target_include_directories(kernel_tests PRIVATE .)

file(GLOB_RECURSE host_sources CONFIGURE_DEPENDS *.cpp)
list(REMOVE_ITEM host_sources ${kernel_sources})
add_executable(host_tests ${host_sources})
target_include_directories(host_tests PRIVATE .)
# Optimising these takes longer than running them.
target_compile_options(host_tests PRIVATE -O0)
target_precompile_headers(host_tests PRIVATE ${common_headers} <gtest/gtest.h> <nlohmann/json.hpp>)
target_compile_definitions(host_tests PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BINARY_DIR="${PROJECT_BINARY_DIR}" NM="${CMAKE_NM}")
target_link_libraries(host_tests PRIVATE
  matprev_host OpenImageIO::OpenImageIO nlohmann_json::nlohmann_json pugixml::pugixml
  GTest::gtest_main)
add_dependencies(host_tests matprev)

# The example materials still look as they did. docs/regression-testing.md says how to approve.
add_test(NAME Examples.MatchTheirReferences WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND matprev test materials --references renders/references --size 48x48 --seed 1
          --report ${PROJECT_BINARY_DIR}/report)

if(MATPREV_GROUPED)
  compile_in_groups(host_tests "^tests/[^/]*/")
endif()

foreach(target kernel_tests host_tests)
  if(MATPREV_GROUPED)
    add_test_suites(${target})
  else()
    gtest_discover_tests(${target} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
  endif()
endforeach()
