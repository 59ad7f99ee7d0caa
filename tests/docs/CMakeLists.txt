# The manual's examples, compiled from the pages themselves. <page>.c includes the code of
# docs/<page>.md as "<page>.inc".

# Sets `code` to that file, or for "<page>.cpp" to one of its C++. Further arguments go to
# extract.cmake.
function(extract_page name)
  cmake_path(GET name STEM page)
  set(text "${PROJECT_SOURCE_DIR}/docs/${page}.md")
  set(code "${CMAKE_CURRENT_BINARY_DIR}/${name}.inc")
  set(script "${CMAKE_CURRENT_SOURCE_DIR}/extract.cmake")
  set(extract ${CMAKE_COMMAND} "-DPAGE=${text}" "-DOUTPUT=${code}" ${ARGN} -P "${script}")
  add_custom_command(OUTPUT "${code}" COMMAND ${extract} DEPENDS "${text}" "${script}" VERBATIM)
  # clang-tidy runs on a tree that is configured and not built.
  if(NOT EXISTS "${code}")
    execute_process(COMMAND ${extract} COMMAND_ERROR_IS_FATAL ANY)
  endif()
  return(PROPAGATE code)
endfunction()

function(sumac_page_program page)
  extract_page(${page})
  sumac_test_program(docs_${page} ${page}.c "${code}")
  target_include_directories(docs_${page} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
  sumac_add_kernels(docs_${page})
endfunction()

foreach(page shapes scans by-index statistics quantiles)
  sumac_page_program(${page})
  sumac_test(docs.${page} COMMAND docs_${page} ON ANY_CPU DEVICE)
endforeach()

target_link_libraries(docs_by-index PRIVATE OpenMP::OpenMP_C)

# The recipes map their data, and so choose their own executor.
sumac_page_program(recipes)
if(CMAKE_CXX_COMPILER_LOADED)
  extract_page(recipes.cpp -DLANGUAGE=cpp)
  target_sources(docs_recipes PRIVATE recipes.cpp "${code}")
  target_compile_definitions(docs_recipes PRIVATE WITH_CPP OMPI_SKIP_MPICXX)
endif()
sumac_test(docs.recipes COMMAND docs_recipes)
if(TARGET sumac::mpi)
  include(${PROJECT_SOURCE_DIR}/cmake/MpiTests.cmake)
  target_link_libraries(docs_recipes PRIVATE sumac::mpi)
  target_compile_definitions(docs_recipes PRIVATE USE_MPI)
  sumac_mpi_test(docs.recipes.ranks3
    ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:docs_recipes> layers)
endif()

# These pages show fragments, which are only checked for syntax and types, behind the names that
# preludes/<page>.h declares. One has a pragma that only Clang knows.
if(CMAKE_C_COMPILER_ID STREQUAL "Clang")
  set(pages custom-operators queues reproducibility warp)
  set(library sumac::sumac)
  if(TARGET sumac::mpi)
    list(APPEND pages mpi)
    set(library sumac::mpi)
  endif()
  foreach(page IN LISTS pages)
    extract_page(${page} -DFRAGMENTS=ON)
    add_custom_target(docs_${page} ALL DEPENDS "${code}")
    add_test(NAME docs.${page} COMMAND_EXPAND_LISTS
      COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -fopenmp -fopenmp-extensions -Wall -Werror
        -Wno-unused "-I$<JOIN:$<TARGET_PROPERTY:${library},INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
        -include "${CMAKE_CURRENT_SOURCE_DIR}/preludes/${page}.h" -x c "${code}")
  endforeach()
endif()
