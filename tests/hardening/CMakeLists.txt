add_library(hardening_requests OBJECT request.c refusal.c)
target_link_libraries(hardening_requests PUBLIC test_harness)

sumac_test_program(hardening
  test_bad_arguments.c test_bad_views.c test_caller.c test_process.c test_queues.c
  test_flat.c test_threads.c)
target_link_libraries(hardening PRIVATE hardening_requests OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
target_compile_definitions(hardening PRIVATE TESTS_EMULATOR="${emulator}")

sumac_test_program(hardening_probe probe.c request.c)
add_executable(hardening_loader loader.c)
target_include_directories(hardening_loader PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hardening_loader PRIVATE ${CMAKE_DL_LIBS})
add_executable(hardening_late_loader loader.c)
target_compile_definitions(hardening_late_loader PRIVATE FORKS_FIRST)
target_include_directories(hardening_late_loader PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(hardening_late_loader PRIVATE OpenMP::OpenMP_C ${CMAKE_DL_LIBS})
add_dependencies(hardening hardening_probe hardening_loader hardening_late_loader)

# A test asks for more memory than there is, which ASan would otherwise treat as a fault.
sumac_test(refusals COMMAND hardening -process* -queue* -threads* -soak* ON ANY_CPU TUNED
           ENVIRONMENT ASAN_OPTIONS=allocator_may_return_null=1)
sumac_test(queues COMMAND hardening queue* threads* ON ANY_CPU DEVICE LABELS threads)
sumac_test(process COMMAND hardening process*)

# A sanitizer has its own malloc().
if(NOT SUMAC_SANITIZE)
  sumac_test_program(allocation allocator.c test_memory.c)
  target_link_libraries(allocation PRIVATE hardening_requests ${CMAKE_DL_LIBS})
  sumac_test(allocation COMMAND allocation memory* ON ANY_CPU TUNED ENVIRONMENT ${scale})
endif()
