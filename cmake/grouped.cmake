# MATPREV_GROUPED: for one pass from a clean checkout, where nothing is ever rebuilt or run alone.

# These define a macro for a header, or a private name that another file of their folder has too.
set(compiled_alone
  src/import/hlsl/operations.cpp src/import/hlsl/shaderlab.cpp src/import/hlsl/terms.cpp
  src/import/materialx/document.cpp src/import/obj/tinyobj.cpp src/import/unity/binary.cpp
  src/import/unity/serialized.cpp src/regression/significance.cpp src/render/fireflies.cpp
  tests/import/gltf/gltf_test.cpp)

# A unity build, in which the files of a folder instantiate their templates once between them.
# `pattern` matches the start of a file's path that is its group's name.
function(compile_in_groups target pattern)
  # .ci/run lists here the groups that have a clash which `compiled_alone` does not know yet.
  set(listed ${PROJECT_BINARY_DIR}/ungrouped)
  file(APPEND ${listed} "")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${listed})
  file(STRINGS ${listed} ungrouped)

  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  # GCC would otherwise collect its garbage many times over in each group.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:--param=ggc-min-heapsize=600000>)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(NORMAL_PATH source OUTPUT_VARIABLE path)
    cmake_path(RELATIVE_PATH path BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REGEX MATCH ${pattern} folder ${path})
    string(MAKE_C_IDENTIFIER "${folder}" group)
    if(group AND NOT group IN_LIST ungrouped AND NOT path IN_LIST compiled_alone)
      set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# A process for each suite instead of each test, as loading the libraries takes longer than most
# tests do. The last process takes whatever the pattern missed.
function(add_test_suites target)
  get_target_property(sources ${target} SOURCES)
  set(suites "")
  foreach(source ${sources})
    file(STRINGS ${source} lines REGEX "^TEST(_F)?\\([A-Za-z0-9]+,")
    list(TRANSFORM lines REPLACE "^TEST(_F)?\\(([A-Za-z0-9]+),.*" "\\2.*")
    list(APPEND suites ${lines})
  endforeach()
  list(REMOVE_DUPLICATES suites)
  # A process's peak of memory never falls, so a test that reads it must not follow others.
  set(alone *.Memory*)
  foreach(suite ${suites})
    add_test(NAME ${suite} COMMAND ${target} --gtest_filter=${suite}-${alone})
  endforeach()
  add_test(NAME ${target}.memory COMMAND ${target} --gtest_filter=${alone})
  list(JOIN suites : named)
  add_test(NAME ${target}.others COMMAND ${target} --gtest_filter=-${named}:${alone})
endfunction()
