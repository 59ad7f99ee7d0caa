# The manual's examples, compiled from the pages themselves. <page>.c includes the code of
# docs/<page>.md as "<page>.inc".
function(sumac_page_program page)
  set(text "${PROJECT_SOURCE_DIR}/docs/${page}.md")
  set(code "${CMAKE_CURRENT_BINARY_DIR}/${page}.inc")
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake")
  set(extract ${CMAKE_COMMAND} "-DPAGE=${text}" "-DOUTPUT=${code}" -P "${script}")
  add_custom_command(OUTPUT "${code}" COMMAND ${extract} DEPENDS "${text}" "${script}" VERBATIM)
  # clang-tidy runs on a tree that is configured and not built.
  if(NOT EXISTS "${code}")
    execute_process(COMMAND ${extract} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  sumac_test_program(docs_${page} ${page}.c "${code}")
  target_include_directories(docs_${page} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  sumac_add_kernels(docs_${page})
endfunction()

foreach(page shapes scans)
  sumac_page_program(${page})
  sumac_test(docs.${page} COMMAND docs_${page} ON ANY_CPU DEVICE)
endforeach()

# The recipes map their data, and so choose their own executor.
sumac_page_program(recipes)
sumac_test(docs.recipes COMMAND docs_recipes)
if(TARGET sumac::mpi)
  include(${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake)
  target_link_libraries(docs_recipes PRIVATE sumac::mpi)
  target_compile_definitions(docs_recipes PRIVATE USE_MPI)
  sumac_mpi_test(docs.recipes.ranks3
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:docs_recipes> layers)
endif()
