# lockstep_add_workloads(<name> KERNELS <file.cu>... ADAPTERS <file.hpp>...
#                        [CORPUS <folder>] [INCLUDE_DIRECTORIES <folder>...]
#                        [DEFINITIONS <definition>...] [LIBRARIES <target>...]
#                        [CUDA_ONLY] [FUSE_MULTIPLY_ADD])
#
# Makes the program <name>, the library <name>_workloads for test suites, and the CTest entries
# <name>.check and <name>.cuda. docs/your-kernel.md describes the options.
#
# It is a macro because a function cannot enable a language.
macro(lockstep_add_workloads name)
  get_target_property(_lockstep_has_cuda lockstep::runtime LOCKSTEP_WITH_CUDA)
  if(_lockstep_has_cuda)
    enable_language(CUDA)
  endif()
  enable_testing()
  _lockstep_add_workloads(${name} ${ARGN})
endmacro()

function(_lockstep_add_workloads name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "CUDA_ONLY;FUSE_MULTIPLY_ADD" "CORPUS"
    "KERNELS;ADAPTERS;INCLUDE_DIRECTORIES;DEFINITIONS;LIBRARIES")
  if(arg_UNPARSED_ARGUMENTS OR NOT arg_ADAPTERS)
    message(FATAL_ERROR "usage: lockstep_add_workloads(NAME KERNELS FILE... ADAPTERS FILE...)")
  endif()
  if(NOT arg_CORPUS)
    set(arg_CORPUS corpora)
  endif()
  cmake_path(ABSOLUTE_PATH arg_CORPUS NORMALIZE)
  _lockstep_include_lines(kernels ${arg_KERNELS})
  _lockstep_include_lines(adapters ${arg_ADAPTERS})
  string(MAKE_C_IDENTIFIER "lockstep_workloads_of_${name}" registry)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.sources)
  foreach(file kernels.cu workloads.cpp main.cpp)
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/templates/${file}.in ${folder}/${file} @ONLY)
  endforeach()

  add_library(${name}_usage INTERFACE)
  target_link_libraries(${name}_usage INTERFACE lockstep::adapter ${arg_LIBRARIES})
  target_include_directories(${name}_usage INTERFACE ${arg_INCLUDE_DIRECTORIES})
  target_compile_definitions(${name}_usage INTERFACE ${arg_DEFINITIONS})

  set(unfused)
  if(NOT arg_FUSE_MULTIPLY_ADD)
    set(unfused "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>"
      "$<$<COMPILE_LANGUAGE:CUDA>:-fmad=false;-Xcompiler=-ffp-contract=off>")
  endif()
  add_library(${name}_kernels_options INTERFACE)
  target_link_libraries(${name}_kernels_options INTERFACE ${name}_usage)
  target_compile_options(${name}_kernels_options INTERFACE "${unfused}")

  # It says what is wrong with an adapter, so it must not wait for the kernels.
  add_library(${name}_adapters OBJECT ${folder}/workloads.cpp)
  target_link_libraries(${name}_adapters PRIVATE ${name}_kernels_options lockstep::runtime)
  target_compile_definitions(${name}_adapters PRIVATE LOCKSTEP_CUDA_ONLY=$<BOOL:${arg_CUDA_ONLY}>)

  add_library(${name}_workloads STATIC $<TARGET_OBJECTS:${name}_adapters>)
  target_link_libraries(${name}_workloads PUBLIC ${name}_usage lockstep::harness)
  if(NOT arg_CUDA_ONLY)
    _lockstep_add_emulator_module(${name}_kernels ${folder}/kernels.cu)
    _lockstep_load_modules(${name}_workloads ${name}_kernels_emulator)
  endif()
  if(_lockstep_has_cuda)
    _lockstep_add_private_card_build(${name} ${folder}/kernels.cu)
  endif()

  add_executable(${name} ${folder}/main.cpp)
  target_link_libraries(${name} PRIVATE ${name}_workloads)

  if(NOT arg_CUDA_ONLY)
    add_test(NAME ${name}.check COMMAND ${name} check --require emulator)
  endif()
  add_test(NAME ${name}.cuda COMMAND ${name} check --backend cuda)
  set_tests_properties(${name}.cuda PROPERTIES
    SKIP_REGULAR_EXPRESSION "cuda is required, but cannot run")
endfunction()

function(_lockstep_include_lines variable)
  set(lines "")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    if(NOT EXISTS "${file}")
      message(FATAL_ERROR "lockstep_add_workloads: there is no file ${file}")
    endif()
    string(APPEND lines "#include \"${file}\"\n")
  endforeach()
  set(${variable} "${lines}" PARENT_SCOPE)
endfunction()

# A test suite may also link the production build of the same kernels. So this one keeps every
# symbol to itself but its tables, and can neither clash nor merge with that.
function(_lockstep_add_private_card_build name source)
  add_library(${name}_kernels_cuda OBJECT ${source})
  target_link_libraries(${name}_kernels_cuda PRIVATE ${name}_kernels_options)
  target_compile_options(${name}_kernels_cuda PRIVATE
    $<$<CXX_COMPILER_ID:GNU>:-Xcompiler=-fno-gnu-unique>)
  set_target_properties(${name}_kernels_cuda PROPERTIES
    POSITION_INDEPENDENT_CODE ON CUDA_SEPARABLE_COMPILATION OFF)
  set(object ${source}.private.o)
  add_custom_command(OUTPUT ${object}
    COMMAND ${CMAKE_LINKER} -r --force-group-allocation $<TARGET_OBJECTS:${name}_kernels_cuda>
            -o ${object}
    COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=_ZN8lockstep3gpu12card_kernels* ${object}
    DEPENDS ${name}_kernels_cuda $<TARGET_OBJECTS:${name}_kernels_cuda>
    VERBATIM)
  target_sources(${name}_workloads PRIVATE ${object})
endfunction()
