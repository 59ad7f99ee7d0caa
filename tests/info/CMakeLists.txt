# sumac-info --check. These tests preload a library, which a sanitizer and qemu do not allow.
if(CMAKE_CROSSCOMPILING OR SUMAC_SANITIZE)
  return()
endif()

add_library(info_faults MODULE faults.c)
target_link_libraries(info_faults PRIVATE sumac::sumac ${CMAKE_DL_LIBS})
sumac_test(info.check COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/check.sh" $<TARGET_FILE:sumac-info>
  $<TARGET_FILE:info_faults> ${emulated_devices})
