find_package(assimp REQUIRED)

# Assimp is slow to load, so it lives in a module that only its formats open.
add_library(assimp_reader MODULE reader.cpp)
target_include_directories(assimp_reader PRIVATE ../..)
target_link_libraries(assimp_reader PRIVATE assimp::assimp)
target_link_options(assimp_reader PRIVATE LINKER:--no-undefined)
set_target_properties(assimp_reader PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
add_dependencies(matprev_host assimp_reader)

add_host_sources(. reader.cpp)
