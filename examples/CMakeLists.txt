# Every example checks its own answers, so each is also a test.
file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(example_${name} "${source}")
  set_target_properties(example_${name} PROPERTIES OUTPUT_NAME ${name})
  sumac_add_kernels(example_${name})
  add_test(NAME example.${name} COMMAND example_${name})
  set_tests_properties(example.${name} PROPERTIES LABELS examples SKIP_RETURN_CODE 77)
endforeach()

if(TARGET sumac::mpi)
  add_subdirectory(mpi)
endif()
