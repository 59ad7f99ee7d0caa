# sumac::fortran: the module, compiled once by the project's own compiler for all that use it.
if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET sumac_fortran)
  add_library(sumac_fortran STATIC EXCLUDE_FROM_ALL "${SUMAC_FORTRAN_SOURCE}")
  add_library(sumac::fortran ALIAS sumac_fortran)
  set_target_properties(sumac_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/sumac_fortran"
    Fortran_PREPROCESS OFF
    POSITION_INDEPENDENT_CODE ON)
  target_include_directories(sumac_fortran PUBLIC "${CMAKE_CURRENT_BINARY_DIR}/sumac_fortran")
  target_link_libraries(sumac_fortran PUBLIC sumac::sumac)
endif()
