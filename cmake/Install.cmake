# What `cmake --install` and `cpack` deliver. All of it can be moved after installing.
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/sumac")
set(pkgconfig_dir "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
set(fortran_dir "${CMAKE_INSTALL_INCLUDEDIR}/sumac")

if(SUMAC_HOST_DEVICES)
  install(CODE [[message(WARNING "This build is for testing: it adds slow, emulated devices.")]])
endif()

file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
set_target_properties(sumac-info PROPERTIES INSTALL_RPATH "$ORIGIN/${bin_to_lib}")
install(TARGETS sumac-info)
install(DIRECTORY include/sumac TYPE INCLUDE)
install(FILES "${SUMAC_FORTRAN_SOURCE}" DESTINATION "${fortran_dir}")
install(FILES README.md CHANGELOG.md TYPE DOC OPTIONAL)
install(DIRECTORY docs TYPE DOC OPTIONAL)

# What the .pc files need.
file(RELATIVE_PATH pc_libdir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_LIBDIR}")
file(RELATIVE_PATH pc_includedir "${CMAKE_INSTALL_PREFIX}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
file(RELATIVE_PATH pc_prefix "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_PREFIX}")
string(REGEX REPLACE "/$" "" pc_prefix "${pc_prefix}")
if(SUMAC_OFFLOAD)
  set(pc_COMPILE_flags ${SUMAC_KERNEL_COMPILE_FLAGS})
  set(pc_LINK_flags ${SUMAC_KERNEL_LINK_FLAGS} "\${libdir}/sumac/anchor.o")
  set(pc_FOREIGN_LINK_flags ${SUMAC_KERNEL_FOREIGN_LINK_FLAGS} "-B\${libdir}/sumac")
else()
  set(pc_COMPILE_flags -fopenmp)
  set(pc_LINK_flags -fopenmp)
  set(pc_FOREIGN_LINK_flags ${OpenMP_C_LIBRARIES})
endif()
foreach(step COMPILE LINK FOREIGN_LINK)
  list(TRANSFORM pc_${step}_flags REPLACE "--cuda-path=.*" "--cuda-path=\${cuda_path}")
  list(JOIN pc_${step}_flags " " pc_${step}_flags)
endforeach()

# Installs a library with its CMake targets file and its .pc file, both called `name`.
function(sumac_install_library target name)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ${target} EXPORT ${name} INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  install(EXPORT ${name} NAMESPACE sumac:: FILE ${name}-targets.cmake DESTINATION "${package_dir}")
  configure_file(cmake/${name}.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${pkgconfig_dir}")
endfunction()

sumac_install_library(sumac sumac)
if(TARGET sumac_mpi)
  set_target_properties(sumac_mpi PROPERTIES INSTALL_RPATH "$ORIGIN")
  sumac_install_library(sumac_mpi sumac-mpi)
endif()

configure_package_config_file(cmake/sumac-config.cmake.in sumac-config.cmake
  INSTALL_DESTINATION "${package_dir}" PATH_VARS fortran_dir)
write_basic_package_version_file(sumac-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES cmake/SumacFortran.cmake cmake/SumacKernels.cmake
  "${PROJECT_BINARY_DIR}/sumac-config.cmake"
  "${PROJECT_BINARY_DIR}/sumac-config-version.cmake" DESTINATION "${package_dir}")

if(PROJECT_IS_TOP_LEVEL AND NOT SUMAC_HOST_DEVICES)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The Sumac developers")
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}")
  set(CPACK_PACKAGE_DESCRIPTION "A C library, with a C++ header and a Fortran module.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
  include(CPack)
endif()
