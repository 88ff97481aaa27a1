find_package(draco REQUIRED)

# Few files need Draco, so it lives in a module that only they open.
add_library(draco_decoder MODULE draco_decoder.cpp)
target_include_directories(draco_decoder PRIVATE ../..)
target_link_libraries(draco_decoder PRIVATE draco::draco)
target_link_options(draco_decoder PRIVATE LINKER:--no-undefined LINKER:--exclude-libs,ALL)
set_target_properties(draco_decoder PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
add_dependencies(matprev_host draco_decoder)

add_host_sources(. draco_decoder.cpp)
