# The folder `sumac` beside the library, which links users' device code. It holds:
#   anchor.o    offload/anchor/anchor.c, with empty code for each architecture. Clang's linker wrapper
#               takes device code from a static library only for those that some object has
#   ld, ld.*    that wrapper under the linkers' names, for a link that another compiler drives
# Sets SUMAC_KERNEL_FOREIGN_LINK_FLAGS, which such a compiler needs beside -B and the folder.
if(NOT SUMAC_OFFLOAD)
  return()
endif()

set(folder "$<TARGET_FILE_DIR:sumac>/sumac")

# A real linker refuses these, so a link that goes round the wrapper fails.
set(SUMAC_KERNEL_FOREIGN_LINK_FLAGS -Wl,--host-triple=${SUMAC_HOST_TRIPLE} ${SUMAC_WRAP_FLAGS})
set(anchor "${PROJECT_SOURCE_DIR}/offload/anchor/anchor.c")
set(anchor_flags ${SUMAC_KERNEL_COMPILE_FLAGS} -fPIC)
if(SUMAC_NVIDIA_ARCHS)
  list(APPEND SUMAC_KERNEL_FOREIGN_LINK_FLAGS -Wl,--cuda-path=${SUMAC_CUDA})
  # The link takes the newest PTX of its inputs, and a user's toolkit may be older than ours.
  if(SUMAC_CLANG_MAJOR EQUAL 19)
    list(APPEND anchor_flags --cuda-feature=+ptx63)
  endif()
endif()
add_custom_command(TARGET sumac POST_BUILD VERBATIM
  COMMAND "${CMAKE_C_COMPILER}" ${anchor_flags} -O2 "-I${PROJECT_SOURCE_DIR}"
    "-I${PROJECT_SOURCE_DIR}/include" -c "${anchor}" -o "${folder}/anchor.o")
set_property(TARGET sumac APPEND PROPERTY LINK_DEPENDS "${anchor}")

sumac_ask_clang(-print-prog-name clang-linker-wrapper linker_wrapper)
set(device_runtime "")
set(device_optimiser --opt-level=O2)
if(NOT SUMAC_CLANG_MAJOR EQUAL 19)
  set(device_optimiser --device-compiler=-O2)
endif()
if(NOT SUMAC_HOST_DEVICES)
  set(device_runtime ${SUMAC_KERNEL_LINK_FLAGS})
  list(FILTER device_runtime INCLUDE REGEX "devicertl|ompdevice|lineinfo")
  list(TRANSFORM device_runtime REPLACE ^-Wl, "")
  list(JOIN device_runtime " " device_runtime)
endif()
configure_file(cmake/ld.in ld.in @ONLY)
foreach(linker ld ld.bfd ld.gold ld.lld ld.mold)
  file(GENERATE OUTPUT "${folder}/${linker}" INPUT "${PROJECT_BINARY_DIR}/ld.in"
    USE_SOURCE_PERMISSIONS)
endforeach()
install(DIRECTORY "${folder}" TYPE LIB USE_SOURCE_PERMISSIONS)

# sumac_add_kernels() reads these, in this tree and from the installed package alike.
set(SUMAC_KERNEL_CLANG ${SUMAC_CLANG_MAJOR})
foreach(name CLANG COMPILE_FLAGS LINK_FLAGS FOREIGN_LINK_FLAGS)
  set_property(TARGET sumac PROPERTY SUMAC_KERNEL_${name} ${SUMAC_KERNEL_${name}})
  set_property(TARGET sumac APPEND PROPERTY EXPORT_PROPERTIES SUMAC_KERNEL_${name})
endforeach()
