find_library(SUMAC_CUDART cudart_static HINTS "${SUMAC_CUDA}" PATH_SUFFIXES lib64 lib
  DOC "CUDA's runtime, for the example")
if(NOT SUMAC_CUDART)
  message(STATUS "Sumac: no CUDA runtime, so its example is skipped")
  return()
endif()
add_executable(example_conjugate_gradient conjugate_gradient.c iteration.c)
set_target_properties(example_conjugate_gradient PROPERTIES OUTPUT_NAME conjugate_gradient)
sumac_add_kernels(example_conjugate_gradient)
target_include_directories(example_conjugate_gradient SYSTEM PRIVATE "${SUMAC_CUDA}/include")
target_link_libraries(example_conjugate_gradient PRIVATE
  "${SUMAC_CUDART}" Threads::Threads rt ${CMAKE_DL_LIBS})
add_test(NAME example.conjugate_gradient COMMAND example_conjugate_gradient)
set_tests_properties(example.conjugate_gradient PROPERTIES LABELS examples SKIP_RETURN_CODE 77)
