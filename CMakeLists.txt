cmake_minimum_required(VERSION 3.25)
project(lockstep VERSION 0.1.0
  DESCRIPTION "Conformance and benchmarking harness for CUDA kernels" LANGUAGES CXX)

option(LOCKSTEP_CUDA "Build the cuda back end if nvcc is found" ON)
option(LOCKSTEP_PROGRAM "Build the lockstep program and its install rules" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_TESTS "Build the test suite" ${PROJECT_IS_TOP_LEVEL})
option(LOCKSTEP_FUZZ "Build the libFuzzer targets, and all that they link, with sanitizers (clang)" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_COMPILE_WARNING_AS_ERROR ON)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
elseif(NOT LOCKSTEP_PROGRAM)
  set_directory_properties(PROPERTIES EXCLUDE_FROM_ALL ON)  # only what the project links is built
endif()
# Most of a file's time goes to the templates that its neighbours instantiate too.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(module_folder lib/lockstep)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${module_folder})

if(LOCKSTEP_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
endif()
if(LOCKSTEP_CUDA AND CMAKE_CUDA_COMPILER)
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
    # The last also as PTX, for newer cards. A project that fetches this one needs a value too.
    set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "CUDA architectures")
  endif()
  enable_language(CUDA)
  find_package(CUDAToolkit 12.0 REQUIRED)
  set(LOCKSTEP_WITH_CUDA ON)
else()
  message(STATUS "Building without the cuda back end")
  set(LOCKSTEP_WITH_CUDA OFF)
endif()

find_package(benchmark REQUIRED)
find_package(Boost REQUIRED CONFIG COMPONENTS context)
find_package(CLI11 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(pugixml REQUIRED)
find_package(TBB REQUIRED)
find_package(ZLIB REQUIRED)

include(cmake/LockstepKernels.cmake)
include(cmake/LockstepWorkloads.cmake)
include(cmake/UnityGroups.cmake)

add_compile_options(
  $<$<CONFIG:>:-O2>  # in a project with no build type
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow>"
  # GCC takes the files of a unity build for headers.
  $<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-Wall,-Wextra>")
if(LOCKSTEP_FUZZ)
  # Kernels have the emulator's own checks, which cannot share a module with ASan's, and the emulator
  # itself changes stacks and is no part of what is being explored.
  add_compile_options(-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS
    "$<$<NOT:$<BOOL:$<TARGET_PROPERTY:LOCKSTEP_EMULATED>>>:-fsanitize=fuzzer-no-link,address,undefined>")
endif()
include_directories(${PROJECT_SOURCE_DIR})
# For code that is never timed, on which -O3 would spend minutes.
set(lightly_optimised $<$<CONFIG:Release>:-O1>)

add_subdirectory(gpu)
add_subdirectory(workloads)
add_subdirectory(oracles)
add_subdirectory(benches)
add_subdirectory(reports)
add_subdirectory(cli)
if(LOCKSTEP_PROGRAM AND NOT LOCKSTEP_FUZZ)
  include(cmake/Install.cmake)
endif()
if(LOCKSTEP_TESTS)
  enable_testing()
  add_subdirectory(properties)
endif()
if(LOCKSTEP_TESTS OR LOCKSTEP_FUZZ)
  add_subdirectory(properties/fuzz)
endif()
