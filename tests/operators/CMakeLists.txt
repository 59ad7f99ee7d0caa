# sumac_add_kernels() gives its flags to every file of a target, so these have a library.
add_library(operator_trials OBJECT trial.c shapes.c no_kernels.c)
target_link_libraries(operator_trials PUBLIC test_harness)

sumac_test_program(test_operators
  scalars.c structs.c large.c bulky.c expressions.c narrow_expressions.c exact.c functions.c
  predicates.c refusals.c running_sums.c segmented_expressions.c)
target_compile_options(test_operators PRIVATE -O3)
sumac_test_program(test_operators_O0 scalars.c functions.c)
target_compile_options(test_operators_O0 PRIVATE -O0)
foreach(name operators operators_O0)
  sumac_add_kernels(test_${name})
  target_link_libraries(test_${name} PRIVATE operator_trials)
endforeach()
sumac_test(operators COMMAND test_operators ON CPU TUNED ENVIRONMENT ${scale})
# The other shapes do not depend on the engine.
sumac_test(operators COMMAND test_operators checksum_in_reductions histogram_in_reductions
  a_static_* functions_* ON DIRECTIVE)
if("sm_90" IN_LIST SUMAC_NVIDIA_ARCHS)
  sumac_test(operators.captured COMMAND test_operators *captured ENVIRONMENT ${stand_in})
endif()
sumac_test(operators.O0 COMMAND test_operators_O0 ON ANY_CPU TUNED ENVIRONMENT TEST_SCALE=0.5)

sumac_test_program(test_operator_pragmas pragmas.c)
sumac_add_kernels(test_operator_pragmas)
sumac_test(operators.pragmas COMMAND test_operator_pragmas ON ANY_CPU DIRECTIVE)

find_program(SUMAC_GCC gcc)
if(SUMAC_GCC AND CMAKE_C_COMPILER_ID STREQUAL "Clang" AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT no_kernels_gcc.o
    COMMAND ${SUMAC_GCC} -O2 -fPIC -Wall -Wextra -Werror -I${PROJECT_SOURCE_DIR}/include
      -I${PROJECT_SOURCE_DIR}/tests -MD -MF no_kernels_gcc.d
      -c ${CMAKE_CURRENT_SOURCE_DIR}/no_kernels.c -o no_kernels_gcc.o
    DEPENDS no_kernels.c DEPFILE no_kernels_gcc.d)
  sumac_test_program(test_operators_gcc ${CMAKE_CURRENT_BINARY_DIR}/no_kernels_gcc.o)
  set_target_properties(test_operators_gcc PROPERTIES LINKER_LANGUAGE C)
  sumac_test(operators.gcc COMMAND test_operators_gcc ON ANY_CPU TUNED)
endif()

# With this flag, the compiler's first error about mistakes.c must match this pattern.
set(check_syntax ${CMAKE_C_COMPILER} -fsyntax-only -I${PROJECT_SOURCE_DIR}/include
  ${CMAKE_CURRENT_SOURCE_DIR}/mistakes.c)
function(mistake flag pattern)
  string(MAKE_C_IDENTIFIER ${flag} name)
  add_test(NAME operators.mistake${name} COMMAND ${check_syntax} -Wfatal-errors ${flag})
  set_tests_properties(operators.mistake${name}
    PROPERTIES PASS_REGULAR_EXPRESSION "error: [^\n]*${pattern}")
endfunction()

add_test(NAME operators.no_mistake COMMAND ${check_syntax} -Wall -Wextra -Werror)
foreach(parameter NAME INPUT ACCUMULATOR RESULT COMMUTES)
  mistake(-DNO_${parameter} "define SUMAC_OP_${parameter}")
endforeach()
foreach(parameter OP RANK ARGUMENTS)
  mistake(-DNO_${parameter} "define SUMAC_EXPRESSION_${parameter}")
endforeach()
mistake(-DNO_EXPRESSION_NAME "define SUMAC_EXPRESSION_NAME")
mistake(-DCOMMUTES=2 "SUMAC_OP_COMMUTES must")
mistake(-DSUMAC_OP_INPUTS=4 "SUMAC_OP_INPUTS must")
mistake(-DSUMAC_OP_USES_INDEX=2 "SUMAC_OP_USES_INDEX must")
mistake(-DSUMAC_OP_SHAPES=1000 "SUMAC_OP_SHAPES must")
mistake(-DSUMAC_EXPRESSION_SHAPES=1000 "SUMAC_EXPRESSION_SHAPES must")
mistake(-DIDENTITY_TYPE=float "NAME_identity must")
mistake(-DLIFT_TYPE=float "NAME_lift must")
mistake(-DCOMBINE_TYPE=float "NAME_combine must")
mistake(-DFINISH_TYPE=float "NAME_finish must")
mistake(-DAT_TYPE=float "NAME_at must")
mistake(-DTRUTH_TYPE=float "must return bool")
mistake(-DSUMAC_EXPRESSION_IS_PREDICATE "goes with no operator")
mistake(-DPOINTERS=x,array "array is not a pointer")
mistake(-DPOINTERS=number "number is not a pointer")

# Fails if a line of the device code that these targets' objects hold for `arch` matches `pattern`.
function(device_ir_test name arch pattern)
  sumac_ask_clang(-print-prog-name clang-offload-packager packager)
  cmake_path(GET packager PARENT_PATH tools)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
  add_test(NAME ${name} COMMAND_EXPAND_LISTS
    COMMAND "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/device_ir.sh" "${tools}" ${arch} "${pattern}"
      ${objects})
endfunction()

add_subdirectory(fast_math)

if(SUMAC_NVIDIA_ARCHS)
  add_test(NAME operators.pointers_in_memory
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/pointers_in_memory.sh ${CMAKE_C_COMPILER}
      ${SUMAC_KERNEL_COMPILE_FLAGS} -I${PROJECT_SOURCE_DIR}/include -I${PROJECT_SOURCE_DIR}/tests)
endif()

# Clang 19 passes a large struct by casting its address to private memory, wherever the struct is.
# The device's heap never frees. The cure for both is SUMAC_VALUE().
set(miscompiled "addrspacecast ptr %[^ ]+ to ptr addrspace[(]5[)]|call .*@__kmpc_alloc_shared")
set(miscompiled "${miscompiled}" PARENT_SCOPE)
if(SUMAC_AMD_ARCHS)
  list(GET SUMAC_AMD_ARCHS 0 arch)
  device_ir_test(operators.amd_ir.built_in ${arch} "${miscompiled}" sumac_kernels)
endif()
if(SUMAC_AMD_ARCHS)
  device_ir_test(operators.amd_ir.users ${arch} "${miscompiled}" test_operators test_operator_pragmas
    test_own_bins test_warp_collectives test_warp_builtins test_warp_items test_warp_team)
endif()
