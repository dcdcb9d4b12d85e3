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
  add_dependencies(${name} ${name}_emulator)
  # The emulator and the module are loaded by name.
  target_link_options(${name} INTERFACE
    "LINKER:-rpath,$<TARGET_FILE_DIR:${name}_emulator>"
    "LINKER:-rpath,$<TARGET_FILE_DIR:lockstep::emulator>")
  target_link_libraries(${name} INTERFACE lockstep::runtime)
  if(CMAKE_CUDA_COMPILER_LOADED)
    add_library(${name}_cuda STATIC ${ARGN})
    target_link_libraries(${name}_cuda PRIVATE ${name}_options lockstep::runtime)
    target_link_libraries(${name} INTERFACE ${name}_cuda)
  endif()
endfunction()

function(_lockstep_add_emulator_module name)
  # A source file has one language, so each is included from a .cpp file.
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.emulator)
  set(sources)
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(RELATIVE_PATH source BASE_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR} OUTPUT_VARIABLE stem)
    string(MAKE_C_IDENTIFIER ${stem} stem)
    file(CONFIGURE OUTPUT ${folder}/${stem}.cpp CONTENT "#include \"@source@\"  // NOLINT\n" @ONLY)
    list(APPEND sources ${folder}/${stem}.cpp)
  endforeach()

  add_library(${name}_emulated OBJECT ${sources})
  target_link_libraries(${name}_emulated PRIVATE ${name}_options lockstep::emulator_dialect)
  set_target_properties(${name}_emulated PROPERTIES
    POSITION_INDEPENDENT_CODE ON LOCKSTEP_EMULATED ON)

  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/AliasDynamicShared.cmake)
  set(aliases ${folder}/dynamic_shared.options)
  add_custom_command(OUTPUT ${aliases}
    COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} "-DOBJECTS=$<TARGET_OBJECTS:${name}_emulated>"
            -DOUTPUT=${aliases} -P ${script}
    DEPENDS ${name}_emulated $<TARGET_OBJECTS:${name}_emulated> ${script}
    VERBATIM)

  add_library(${name}_emulator MODULE ${aliases})
  target_link_libraries(${name}_emulator PRIVATE ${name}_emulated lockstep::emulator_module)
  target_link_options(${name}_emulator PRIVATE "-Wl,@${aliases}")
  set_target_properties(${name}_emulator PROPERTIES
    PREFIX "" OUTPUT_NAME ${name}.emulator LINK_DEPENDS ${aliases} LINKER_LANGUAGE CXX)
endfunction()
