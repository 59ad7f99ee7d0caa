# Finds a CUDA toolkit that this LLVM can use. scripts/setup asks too, with `cmake -P`.

set(SUMAC_CUDA_CURE "Run `scripts/setup --cuda` to get CUDA 12's assembler, or set \
SUMAC_CUDA_PATH to a CUDA 12 toolkit. The driver may be newer. For sm_100 and sm_120, use Clang 22 \
and CUDA 13.")

# Sets `problem` to why the toolkit at `path` will not do, or to nothing.
function(sumac_check_cuda path problem)
  execute_process(COMMAND "${path}/bin/ptxas" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  set(why "")
  # Clang passes over a folder that lacks one of these, and may then take another ptxas unasked.
  if(NOT EXISTS "${path}/include" OR NOT EXISTS "${path}/nvvm/libdevice"
      OR NOT EXISTS "${path}/bin/nvlink" OR NOT banner MATCHES "release ([0-9]+)")
    set(why "${path} lacks one of bin/ptxas, bin/nvlink, include and nvvm/libdevice.")
  elseif(CMAKE_MATCH_1 GREATER 12 AND CMAKE_C_COMPILER_VERSION VERSION_LESS 22)
    set(why "${path} is CUDA ${CMAKE_MATCH_1}. LLVM ${CMAKE_C_COMPILER_VERSION} cannot load what \
it assembles: programs would build and then see no GPU.")
  else()
    execute_process(COMMAND "${path}/bin/ptxas" --help OUTPUT_VARIABLE known ERROR_QUIET)
    foreach(arch IN LISTS SUMAC_NVIDIA_ARCHS)
      if(NOT known MATCHES "'${arch}'")
        set(why "${path} does not know ${arch}.")
      endif()
    endforeach()
  endif()
  set(${problem} "${why}" PARENT_SCOPE)
endfunction()

# Sets `result` to the first toolkit that will do, or else `problem` to why none will and the cure.
function(sumac_find_cuda result problem)
  set(candidates "${SUMAC_CUDA_PATH}")
  if(NOT candidates)
    find_program(ptxas_on_path ptxas NO_CACHE)
    string(REGEX REPLACE "/bin/ptxas$" "" on_path "${ptxas_on_path}")
    file(GLOB usual /usr/local/cuda /usr/local/cuda-12* /opt/cuda /usr/lib/cuda)
    set(candidates $ENV{CUDA_PATH} $ENV{CUDA_HOME} "${SUMAC_CACHE_DIR}/cuda-12.6" ${on_path} ${usual})
    list(REMOVE_DUPLICATES candidates)
  endif()
  set(reasons "")
  foreach(path IN LISTS candidates)
    if(SUMAC_CUDA_PATH OR IS_DIRECTORY "${path}")
      sumac_check_cuda("${path}" why)
      if(NOT why)
        set(${result} "${path}" PARENT_SCOPE)
        set(${problem} "" PARENT_SCOPE)
        return()
      endif()
      string(APPEND reasons "${why}\n")
    endif()
  endforeach()
  set(${problem} "There is no suitable CUDA toolkit.\n${reasons}${SUMAC_CUDA_CURE}" PARENT_SCOPE)
endfunction()

if(CMAKE_SCRIPT_MODE_FILE STREQUAL CMAKE_CURRENT_LIST_FILE)
  sumac_find_cuda(toolkit problem)
  if(problem)
    message(FATAL_ERROR "${problem}")
  endif()
endif()
