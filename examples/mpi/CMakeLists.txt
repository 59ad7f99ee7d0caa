include(${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake)

foreach(name heat deposit)
  add_executable(example_${name} ${name}.c)
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  sumac_add_kernels(example_${name})
  target_link_libraries(example_${name} PRIVATE sumac::mpi)
  target_compile_options(example_${name} PRIVATE -ffp-contract=off)
  sumac_mpi_test(example.${name} ${CMAKE_CURRENT_SOURCE_DIR}/same-history.sh ${MPIEXEC_EXECUTABLE}
    $<TARGET_FILE:example_${name}>)
endforeach()
