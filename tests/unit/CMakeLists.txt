# The library hides its internals, so each program is built with the sources that it tests. The
# linker drops their other functions, and with them the need for the rest of the library.
function(sumac_unit_test name)
  list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
  sumac_test_program(test_${name} test_${name}.c ${ARGN})
  target_include_directories(test_${name} PRIVATE "${PROJECT_SOURCE_DIR}")
  target_compile_options(test_${name} PRIVATE -ffunction-sections)
  target_link_options(test_${name} PRIVATE LINKER:--gc-sections)
  sumac_test(unit.${name} COMMAND test_${name} ENVIRONMENT ${scale})
endfunction()

sumac_unit_test(divide)
sumac_unit_test(planner src/core/planner.c)
sumac_unit_test(overlap src/check/overlap.c src/check/validate.c)
sumac_unit_test(packed_sum src/mpi/packed_sum.c src/mpi/window.c)
sumac_unit_test(stack src/core/stack.c)
sumac_unit_test(geometry offload/reduce/geometry.c offload/runtime/tuning.c src/core/planner.c)
sumac_unit_test(tiling offload/tiles/tiling.c offload/tiles/layout.c offload/runtime/tuning.c
                src/core/planner.c src/core/task.c src/core/types.c src/core/convert.c)

# These need much of the CPU's code. They borrow the library's objects, unless those hold device
# code, which would take minutes to link again.
get_target_property(prebuilt sumac IMPORTED)
foreach(name overrides fetching conversions)
  if(SUMAC_OFFLOAD OR prebuilt)
    add_test(NAME unit.${name} COMMAND ${CMAKE_COMMAND} -E echo "skipped: CPU-only builds run it")
    set_tests_properties(unit.${name} PROPERTIES SKIP_REGULAR_EXPRESSION skipped)
  else()
    sumac_unit_test(${name} tests/unit/runs.c)
    target_link_libraries(test_${name} PRIVATE $<TARGET_OBJECTS:sumac> OpenMP::OpenMP_C
                                               ${CMAKE_DL_LIBS})
  endif()
endforeach()
