add_executable(sumac-info check.c compare.c describe.c inputs.c kinds.c main.c report.c trial.c)
set_target_properties(sumac-info PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_include_directories(sumac-info PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(sumac-info PRIVATE sumac::sumac m ${CMAKE_DL_LIBS})

# It lies beside the library, where the program's own search path finds it. On the CPU, users'
# operators have the kernels that the built-in ones have.
set(module "")
if(SUMAC_OFFLOAD)
  add_library(sumac_check MODULE own_kernels.c)
  sumac_add_kernels(sumac_check)
  set_target_properties(sumac_check PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}" INSTALL_RPATH "$ORIGIN")
  target_include_directories(sumac_check PRIVATE "${PROJECT_SOURCE_DIR}")
  install(TARGETS sumac_check LIBRARY DESTINATION "${CMAKE_INSTALL_LIBDIR}")
  add_dependencies(sumac-info sumac_check)
  set(module $<TARGET_FILE_NAME:sumac_check>)
endif()
target_compile_definitions(sumac-info PRIVATE SUMAC_CHECK_MODULE="${module}")
