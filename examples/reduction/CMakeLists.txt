cmake_minimum_required(VERSION 3.25)
project(reduction CXX)

find_package(lockstep REQUIRED)
lockstep_add_workloads(parity KERNELS sum.cu ADAPTERS sum_adapter.hpp)

find_package(GTest REQUIRED)
add_executable(tests sum_test.cpp)
target_link_libraries(tests PRIVATE parity_workloads GTest::gtest_main)
add_test(NAME tests COMMAND tests)

# The production build of the kernel can be in the same suite.
if(CMAKE_CUDA_COMPILER_LOADED)
  target_sources(tests PRIVATE sum.cu)
endif()
