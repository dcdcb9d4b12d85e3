# cmake --install, and CPack's .deb and .tar.gz.
include(CMakePackageConfigHelpers)

set(package_folder lib/cmake/lockstep)

function(install_exported export)
  foreach(name IN LISTS ARGN)
    set_target_properties(lockstep_${name} PROPERTIES EXPORT_NAME ${name})
    install(TARGETS lockstep_${name} EXPORT lockstep-${export}
      ARCHIVE DESTINATION ${module_folder} LIBRARY DESTINATION ${module_folder})
  endforeach()
endfunction()

function(install_kernels export)
  foreach(name IN LISTS ARGN)
    install_exported(${export} ${name}_kernels ${name}_kernels_options)
    if(LOCKSTEP_WITH_CUDA)
      install_exported(${export} ${name}_kernels_cuda)
    endif()
    # As a file, since even --strip must leave a module its symbols.
    set_target_properties(lockstep_${name}_kernels_emulator PROPERTIES
      BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH $ORIGIN)
    install(FILES $<TARGET_FILE:lockstep_${name}_kernels_emulator> DESTINATION ${module_folder})
  endforeach()
endfunction()

set(workloads directives encoding scan similarity trace)
install_exported(libraries
  headers highway runtime emulator text_file similarity_files trace_files ${workloads})
install_kernels(libraries ${workloads})
install_exported(harness
  adapter benches emulator_dialect emulator_module harness oracles reports runs)
install_kernels(harness ceiling)
foreach(export libraries harness)
  install(EXPORT lockstep-${export} NAMESPACE lockstep:: DESTINATION ${package_folder})
endforeach()

# CMake pads a run path that it is to rewrite with empty entries, and those stand for the working
# directory. So the build has the installed layout and path.
set_target_properties(lockstep PROPERTIES LOCKSTEP_HAS_RUN_PATH ON BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH $ORIGIN/../${module_folder} INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS lockstep RUNTIME DESTINATION bin)
foreach(peer lockstep_clang_scanner lockstep_hyperscan_engine lockstep_re2_engine)
  if(TARGET ${peer})
    install(TARGETS ${peer} LIBRARY DESTINATION ${module_folder})
  endif()
endforeach()
install(DIRECTORY include/ DESTINATION include)
install(DIRECTORY gpu/emulator/include/ DESTINATION include/lockstep-emulator)
install(DIRECTORY corpora DESTINATION share/lockstep)
install(DIRECTORY docs examples DESTINATION share/doc/lockstep
  PATTERN build EXCLUDE PATTERN corpora EXCLUDE PATTERN lockstep-failures EXCLUDE)
install(FILES CHANGELOG.md LICENSE README.md DESTINATION share/doc/lockstep)

configure_file(cmake/lockstepConfig.cmake.in lockstepConfig.cmake @ONLY)
write_basic_package_version_file(lockstepConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY cmake/templates DESTINATION ${package_folder})
install(FILES
  ${PROJECT_BINARY_DIR}/lockstepConfig.cmake ${PROJECT_BINARY_DIR}/lockstepConfigVersion.cmake
  cmake/AliasDynamicShared.cmake cmake/LockstepKernels.cmake cmake/LockstepWorkloads.cmake
  DESTINATION ${package_folder})
install(FILES gpu/emulator/module/exports.map DESTINATION ${module_folder})

file(STRINGS scripts/packages.txt development REGEX "^harness .*-dev$")
list(TRANSFORM development REPLACE "^harness " "")
list(JOIN development ", " development)
set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_CONTACT "The Lockstep project")
set(CPACK_PACKAGE_DESCRIPTION "Holds GPU kernels to a CPU reference, on a card or on an emulator.")
set(CPACK_PACKAGE_VENDOR Lockstep)
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "${development}, libcsv-dev")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "cmake (>= 3.25), g++ (>= 4:12)")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
include(CPack)
