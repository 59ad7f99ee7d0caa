# sumac_add_kernels(<target>)
#
# Links <target> to Sumac, and compiles its C and C++ files with OpenMP for the devices that the
# library was built for, so that its operators and its own `target` regions run there. That takes
# the release of Clang that built the library; with any other compiler the same source runs on the
# CPU. SUMAC_CUDA_PATH, if set, replaces the CUDA toolkit that the library was built with.
function(sumac_add_kernels target)
  if(ARGN)
    message(FATAL_ERROR "sumac_add_kernels() takes one target, but was also given: ${ARGN}")
  endif()
  get_target_property(clang_major sumac::sumac SUMAC_KERNEL_CLANG)
  sumac_kernel_languages("Clang ${clang_major}" languages compiler)
  set(link_options "")
  set(libraries sumac::sumac m)
  set(compile_flags -fopenmp)
  if(compiler STREQUAL "Clang ${clang_major}")
    sumac_kernel_flags(SUMAC_KERNEL_COMPILE_FLAGS compile_flags)
    sumac_device_link_options(${clang_major} link_options)
  elseif(languages)
    if(clang_major)
      message(STATUS "Sumac: ${target}'s operators will run on the CPU only. "
        "To reach the GPU, compile it with Clang ${clang_major}.")
    endif()
    # By path, since -fopenmp would give the runtime of whichever compiler links.
    list(GET languages 0 language)
    find_package(OpenMP REQUIRED COMPONENTS ${language})
    list(APPEND libraries ${OpenMP_${language}_LIBRARIES})
  endif()

  foreach(language C CXX)
    if(language IN_LIST languages)
      target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:${language}>:${compile_flags}>")
    else()
      # Another compiler's regions would need a second runtime, and without one they would vanish.
      target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANG_AND_ID:${language},GNU>:-Werror=unknown-pragmas>"
        "$<$<COMPILE_LANG_AND_ID:${language},Clang,IntelLLVM>:-Werror=source-uses-openmp>")
      if(CMAKE_${language}_COMPILER_LOADED)
        message(STATUS "Sumac: OpenMP pragmas in ${target}'s ${language} files are errors. "
          "To allow them, set CMAKE_${language}_COMPILER to ${compiler}.")
      endif()
    endif()
  endforeach()

  target_link_options(${target} PRIVATE ${link_options})
  # Not target_link_libraries(), whose two signatures cannot be mixed on one target.
  set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES ${libraries})
  # The device code of a static or object library is linked by whatever uses that library.
  get_target_property(type ${target} TYPE)
  if(type MATCHES "^(STATIC|OBJECT)_LIBRARY$")
    target_link_options(${target} INTERFACE ${link_options})
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES ${libraries})
  endif()
endfunction()

# Chooses one of the C and C++ compilers, such as "Clang 19": `wanted` if it can, else the first.
# Gives it, and the languages that it compiles.
function(sumac_kernel_languages wanted languages_variable compiler_variable)
  set(chosen "")
  set(languages "")
  foreach(language C CXX)
    if(CMAKE_${language}_COMPILER_LOADED)
      string(REGEX MATCH "^[0-9]+" major "${CMAKE_${language}_COMPILER_VERSION}")
      set(compiler "${CMAKE_${language}_COMPILER_ID} ${major}")
      if(compiler STREQUAL chosen)
        list(APPEND languages ${language})
      elseif(compiler STREQUAL wanted OR NOT languages)
        set(chosen "${compiler}")
        set(languages ${language})
      endif()
    endif()
  endforeach()
  set(${languages_variable} "${languages}" PARENT_SCOPE)
  set(${compiler_variable} "${chosen}" PARENT_SCOPE)
endfunction()

# One of the library's lists of flags, as options of a target.
function(sumac_kernel_flags property result)
  get_target_property(flags sumac::sumac ${property})
  if(SUMAC_CUDA_PATH)
    list(TRANSFORM flags REPLACE "--cuda-path=.*" "--cuda-path=${SUMAC_CUDA_PATH}")
  endif()
  # CMake drops a word that it has seen before, unless it is joined to its value.
  string(REPLACE "-Xarch_device;" "SHELL:-Xarch_device " flags "${flags}")
  set(${result} "${flags}" PARENT_SCOPE)
endfunction()

# Which compiler links is known only for each target that ends up with the device code, so these
# options choose there. DeviceLink.cmake says what the folder holds.
function(sumac_device_link_options clang_major result)
  set(folder "$<TARGET_FILE_DIR:sumac::sumac>/sumac")
  math(EXPR next_major "${clang_major} + 1")
  set(tests "")
  foreach(language C CXX)
    set(version "$<${language}_COMPILER_VERSION>")
    set(release "$<VERSION_GREATER_EQUAL:${version},${clang_major}>")
    string(APPEND release ",$<VERSION_LESS:${version},${next_major}>")
    list(APPEND tests "$<AND:$<LINK_LANG_AND_ID:${language},Clang>,${release}>")
  endforeach()
  list(JOIN tests , tests)

  sumac_kernel_flags(SUMAC_KERNEL_LINK_FLAGS by_clang)
  sumac_kernel_flags(SUMAC_KERNEL_FOREIGN_LINK_FLAGS by_others)
  list(APPEND by_clang "${folder}/anchor.o")
  list(APPEND by_others "-B${folder}")
  list(TRANSFORM by_clang REPLACE ".+" "$<HOST_LINK:$<$<OR:${tests}>:\\0>>")
  list(TRANSFORM by_others REPLACE ".+" "$<HOST_LINK:$<$<NOT:$<OR:${tests}>>:\\0>>")
  set(${result} ${by_clang} ${by_others} PARENT_SCOPE)
endfunction()
