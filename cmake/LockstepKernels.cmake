# lockstep_add_kernels(<name> <file.cu>...)
#
# Builds the files twice: with nvcc, if there is one, and with the host compiler as the module
# <name>.emulator.so. Link <name> to use them. Give <name>_options any further include directories,
# definitions or options, as INTERFACE properties.
function(lockstep_add_kernels name)
  add_library(${name}_options INTERFACE)
  target_link_libraries(${name}_options INTERFACE lockstep::headers)
  _lockstep_add_emulator_module(${name} ${ARGN})

  add_library(${name} INTERFACE)
  _lockstep_load_modules(${name} ${name}_emulator)
  target_link_libraries(${name} INTERFACE lockstep::runtime)
  get_target_property(has_cuda lockstep::runtime LOCKSTEP_WITH_CUDA)
  if(has_cuda)
    add_library(${name}_cuda STATIC ${ARGN})
    target_link_libraries(${name}_cuda PRIVATE ${name}_options lockstep::runtime)
    set_target_properties(${name}_cuda PROPERTIES UNITY_BUILD OFF)
    target_link_libraries(${name} INTERFACE ${name}_cuda)
  endif()
endfunction()

# The emulator and the module are loaded by name, so what links the target needs their folders on
# its run path. The lockstep program, which is installed, has its own.
function(_lockstep_load_modules target module)
  add_dependencies(${target} ${module})
  set(wanted "$<NOT:$<BOOL:$<TARGET_PROPERTY:LOCKSTEP_HAS_RUN_PATH>>>")
  target_link_options(${target} INTERFACE
    "$<BUILD_INTERFACE:$<${wanted}:LINKER:-rpath,$<TARGET_FILE_DIR:${module}>>>"
    "$<${wanted}:LINKER:-rpath,$<TARGET_FILE_DIR:lockstep::emulator>>")
endfunction()

function(_lockstep_add_emulator_module name)
  # A source file has one language, so each is included from a .cpp file.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.emulator)
  set(sources)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    set(base ${CMAKE_CURRENT_SOURCE_DIR})
    cmake_path(IS_PREFIX CMAKE_CURRENT_BINARY_DIR ${source} is_generated)
    if(is_generated)
      set(base ${CMAKE_CURRENT_BINARY_DIR})
    endif()
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${base} OUTPUT_VARIABLE stem)
    string(MAKE_C_IDENTIFIER ${stem} stem)
    file(CONFIGURE OUTPUT ${folder}/${stem}.cpp CONTENT "#include \"@source@\"  // NOLINT\n" @ONLY)
    list(APPEND sources ${folder}/${stem}.cpp)
  endforeach()

  add_library(${name}_emulated OBJECT ${sources})
  target_link_libraries(${name}_emulated PRIVATE lockstep::emulator_dialect ${name}_options)
  set_target_properties(${name}_emulated PROPERTIES
    POSITION_INDEPENDENT_CODE ON LOCKSTEP_EMULATED ON UNITY_BUILD OFF)

  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/AliasDynamicShared.cmake)
  set(aliases ${folder}/dynamic_shared.options)
  add_custom_command(OUTPUT ${aliases}
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:${name}_emulated>"
            -DOUTPUT=${aliases} -P ${script}
    DEPENDS ${name}_emulated $<TARGET_OBJECTS:${name}_emulated> ${script}
    VERBATIM)

  add_library(${name}_emulator MODULE ${aliases})
  target_link_libraries(${name}_emulator
    PRIVATE ${name}_emulated ${name}_options lockstep::emulator_module)
  target_link_options(${name}_emulator PRIVATE "-Wl,@${aliases}")
  set_target_properties(${name}_emulator PROPERTIES
    PREFIX "" OUTPUT_NAME ${name}.emulator LINK_DEPENDS ${aliases} LINKER_LANGUAGE CXX)
endfunction()
