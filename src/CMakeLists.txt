# One target for each folder. docs/architecture.md says which may include which.

function(add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "PUBLIC;PRIVATE")
  file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${name}/*.cpp)
  if(sources)
    add_library(matprev_${name} STATIC ${sources})
    target_link_libraries(matprev_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  else()
    add_library(matprev_${name} INTERFACE)
    target_link_libraries(matprev_${name} INTERFACE ${arg_PUBLIC})
  endif()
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
set_source_files_properties(module/kernel.cpp render/kernel.cpp
  PROPERTIES COMPILE_DEFINITIONS MATPREV_BUILD_ID="${build_id}")

add_layer(contract PUBLIC embree)
target_include_directories(matprev_contract INTERFACE .)
target_compile_definitions(matprev_contract INTERFACE
  MATPREV_VERSION="${PROJECT_VERSION}" MATPREV_EMBREE_VERSION=${embree_VERSION_MAJOR})

# Kernel: compiled once for each instruction set.

add_layer(simd PUBLIC matprev_contract hwy::hwy)
add_layer(sampling PUBLIC matprev_simd)
add_layer(models PUBLIC matprev_sampling)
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
  file(GLOB sources CONFIGURE_DEPENDS flip/*.cpp integrator/*.cpp interpreter/*.cpp module/*.cpp)
  add_library(kernel_${isa} MODULE ${sources})
  target_compile_options(kernel_${isa} PRIVATE ${ARGN})
  target_link_libraries(kernel_${isa} PRIVATE matprev_models)
  # Inline functions must stay private to a module, or one ISA could end up running another's.
  target_link_options(kernel_${isa} PRIVATE
    LINKER:--no-undefined LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/module/exports.map)
  set_target_properties(kernel_${isa} PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
  add_dependencies(matprev kernel_${isa})
endfunction()

# Host: compiled once.

add_layer(base PUBLIC fmt::fmt PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_include_directories(matprev_base PUBLIC .)
add_layer(image PUBLIC matprev_base TBB::tbb PRIVATE OpenImageIO::OpenImageIO)
add_subdirectory(shader)
add_layer(config PUBLIC matprev_shader PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
add_layer(mesh PUBLIC matprev_config matprev_image PRIVATE tinyobjloader::tinyobjloader)
add_layer(scene PUBLIC matprev_mesh matprev_image)
add_layer(compare PUBLIC matprev_image matprev_contract)
add_layer(report PUBLIC matprev_compare PRIVATE nlohmann_json::nlohmann_json pugixml::pugixml)
add_layer(render PUBLIC matprev_scene matprev_compare)
add_subdirectory(look)
add_layer(jobs PUBLIC matprev_look matprev_report)
add_subdirectory(batch)

embed_text(matprev_report report/page.html report_page)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(matprev ${cli_sources})
target_link_libraries(matprev PRIVATE matprev_batch CLI11::CLI11 nlohmann_json::nlohmann_json)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(baseline_flags -march=x86-64-v2)
  add_kernel(avx2 -march=x86-64-v3)
  add_kernel(avx512 -march=x86-64-v4)
endif()
add_kernel(baseline ${baseline_flags})
set(MATPREV_BASELINE_FLAGS ${baseline_flags} PARENT_SCOPE)

add_executable(export_ball ${PROJECT_SOURCE_DIR}/tools/export_ball.cpp)
target_link_libraries(export_ball PRIVATE matprev_mesh)
