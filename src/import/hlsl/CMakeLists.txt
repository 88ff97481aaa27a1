find_package(Threads REQUIRED)
find_package(SPIRV-Headers REQUIRED GLOBAL)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)
find_package(glslang REQUIRED)

# glslang is slow to load, so it lives in a module that only renders with a shader open.
add_library(shader_compiler MODULE compiler.cpp)
target_include_directories(shader_compiler PRIVATE ../..)
target_compile_options(shader_compiler PRIVATE -fno-rtti)  # As glslang is built.
target_link_libraries(shader_compiler PRIVATE
  glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits
  $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
target_link_options(shader_compiler PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(shader_compiler PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)

add_host_sources(. compiler.cpp)
target_include_directories(matprev_host SYSTEM PRIVATE
  $<TARGET_PROPERTY:SPIRV-Headers::SPIRV-Headers,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(matprev_host PRIVATE SPV_ENABLE_UTILITY_CODE)

set(stand_ins "")
foreach(name HLSLSupport UnityShaderVariables UnityCG AutoLight Lighting UnityPBSLighting)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS include/${name}.cginc)
  file(READ include/${name}.cginc text)
  string(APPEND stand_ins "${text}")
endforeach()
file(CONFIGURE OUTPUT stand_ins.cginc CONTENT "@stand_ins@" @ONLY)
embed_text(matprev_host ${CMAKE_CURRENT_BINARY_DIR}/stand_ins.cginc stand_ins)
embed_text(matprev_host ${CMAKE_CURRENT_SOURCE_DIR}/include/Universal.hlsl universal_stand_in)
