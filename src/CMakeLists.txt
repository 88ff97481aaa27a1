# docs/architecture.md says which folder may include which.

# Adds the sources of a folder to the host, apart from those named after it.
function(add_host_sources folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  foreach(name ${ARGN})
    list(FILTER sources EXCLUDE REGEX "/${name}$")
  endforeach()
  target_sources(matprev_host PRIVATE ${sources})
endfunction()

# Compiles a text file in as the string NAME of <NAME.h>, so that the program needs no data files.
function(embed_text target file name)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT generated/${name}.h @ONLY
    CONTENT "inline constexpr const char* ${name} = R\"embedded(@text@)embedded\";\n")
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
endfunction()

# The host refuses a kernel that was built against other shared headers.
file(GLOB shared_headers CONFIGURE_DEPENDS base/*.h contract/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shared_headers})
set(build_id ${PROJECT_VERSION})
foreach(header ${shared_headers})
  file(READ ${header} text)
  string(SHA256 build_id "${build_id}${text}")
endforeach()
set_source_files_properties(kernel/module/kernel.cpp render/kernel.cpp
  PROPERTIES COMPILE_DEFINITIONS MATPREV_BUILD_ID="${build_id}")

add_library(matprev_contract INTERFACE)
target_link_libraries(matprev_contract INTERFACE embree)
target_include_directories(matprev_contract INTERFACE .)
target_compile_definitions(matprev_contract INTERFACE
  MATPREV_VERSION="${PROJECT_VERSION}" MATPREV_EMBREE_VERSION=${embree_VERSION_MAJOR})

# Kernel: compiled once for each instruction set.

add_library(matprev_simd INTERFACE)
target_link_libraries(matprev_simd INTERFACE matprev_contract hwy::hwy)
# Without this, Highway stays at its narrowest target unless AES is enabled too.
target_compile_definitions(matprev_simd INTERFACE HWY_DISABLE_PCLMUL_AES)
target_compile_options(matprev_simd INTERFACE -ffp-contract=fast)

set(MATPREV_KERNELS baseline avx2 avx512 CACHE STRING "The instruction sets to build kernels for")

string(JOIN " " built_kernels ${MATPREV_KERNELS})
set_property(SOURCE render/kernel.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  MATPREV_KERNELS="${built_kernels}")

function(add_kernel isa)
  if(NOT isa IN_LIST MATPREV_KERNELS)
    return()
  endif()
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS kernel/*.cpp)
  add_library(kernel_${isa} MODULE ${sources})
  target_compile_options(kernel_${isa} PRIVATE ${ARGN})
  target_link_libraries(kernel_${isa} PRIVATE matprev_simd)
  # Inline functions must stay private to a module, or one ISA could end up running another's.
  target_link_options(kernel_${isa} PRIVATE
    LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/kernel/module/exports.map)
  set_target_properties(kernel_${isa} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  add_dependencies(matprev kernel_${isa})
endfunction()

# Host: compiled once.

add_library(matprev_host STATIC)
target_link_libraries(matprev_host
  PUBLIC matprev_contract fmt::fmt TBB::tbb
  PRIVATE nlohmann_json::nlohmann_json OpenImageIO::OpenImageIO pugixml::pugixml
          tinyobjloader::tinyobjloader ${CMAKE_DL_LIBS})

# A folder that needs more than its sources compiled has a CMakeLists.txt, which adds them too.
file(GLOB folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} * import/*)
list(FILTER folders EXCLUDE REGEX "\\.|^(cli|kernel)$")
foreach(folder ${folders})
  file(GLOB recipe CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
  if(recipe)
    add_subdirectory(${folder})
  else()
    add_host_sources(${folder})
  endif()
endforeach()

embed_text(matprev_host regression/report.html report_page)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(matprev ${cli_sources})
target_link_libraries(matprev PRIVATE matprev_host CLI11::CLI11 nlohmann_json::nlohmann_json)
add_dependencies(matprev shader_compiler)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(baseline_flags -march=x86-64-v2)
  add_kernel(avx2 -march=x86-64-v3)
  add_kernel(avx512 -march=x86-64-v4)
endif()
add_kernel(baseline ${baseline_flags})
set(MATPREV_BASELINE_FLAGS ${baseline_flags} PARENT_SCOPE)
