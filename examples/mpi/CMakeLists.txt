include(${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake)

add_executable(example_heat heat.c)
set_target_properties(example_heat PROPERTIES OUTPUT_NAME heat)
sumac_add_kernels(example_heat)
target_link_libraries(example_heat PRIVATE sumac::mpi)
target_compile_options(example_heat PRIVATE -ffp-contract=off)
sumac_mpi_test(example.heat
  ${CMAKE_CURRENT_SOURCE_DIR}/same-history.sh ${MPIEXEC_EXECUTABLE} $<TARGET_FILE:example_heat>)
