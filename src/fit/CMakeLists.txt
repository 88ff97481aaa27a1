# Ceres's own CMake package looks for all that its sparse solvers use, down to a C compiler.
find_library(CERES_LIBRARY ceres REQUIRED)
find_library(GLOG_LIBRARY glog REQUIRED)
find_path(CERES_INCLUDE_DIR ceres/solver.h REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)

# Ceres brings BLAS and SuiteSparse with it, so it lives in a module that only a fit opens.
add_library(ceres_solver MODULE ceres_solver.cpp)
target_include_directories(ceres_solver PRIVATE ..)
target_include_directories(ceres_solver SYSTEM PRIVATE ${CERES_INCLUDE_DIR})
target_compile_definitions(ceres_solver PRIVATE GLOG_USE_GLOG_EXPORT)
target_link_libraries(ceres_solver PRIVATE ${CERES_LIBRARY} ${GLOG_LIBRARY} Eigen3::Eigen)
target_link_options(ceres_solver PRIVATE LINKER:--no-undefined)
set_target_properties(ceres_solver PROPERTIES PREFIX "" CXX_VISIBILITY_PRESET hidden)
add_dependencies(matprev_host ceres_solver)

add_host_sources(. ceres_solver.cpp)
