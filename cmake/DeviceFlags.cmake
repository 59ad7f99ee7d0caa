# The flags that compile and link device code. Sets, each as a list:
#   SUMAC_LIBRARY_DEFINITIONS                       for every file of the library
#   SUMAC_LIBRARY_COMPILE_FLAGS, ..._LINK_FLAGS     for the library's own kernels
#   SUMAC_KERNEL_COMPILE_FLAGS, ..._LINK_FLAGS      for users' kernels, through sumac_add_kernels()
#   SUMAC_WRAP_FLAGS                                which send Clang's calls of its runtime to Sumac
# Each element of the users' flags is one word, because pkg-config and CMake would split two.

if(NOT SUMAC_OFFLOAD)
  return()
endif()

execute_process(COMMAND "${CMAKE_C_COMPILER}" -dumpmachine
  OUTPUT_VARIABLE SUMAC_HOST_TRIPLE OUTPUT_STRIP_TRAILING_WHITESPACE)

set(SUMAC_WRAP_FLAGS
  -Wl,--wrap=__tgt_register_lib -Wl,--wrap=__tgt_unregister_lib -Wl,--wrap=__tgt_target_kernel)

# What the library and users' kernels share.
list(JOIN SUMAC_ARCHS , names)
set(SUMAC_LIBRARY_DEFINITIONS -DSUMAC_KERNEL_ARCHS=${names})
set(runtime -L${SUMAC_LLVM_LIBDIR} -Wl,-rpath,${SUMAC_LLVM_LIBDIR})
if(SUMAC_HOST_DEVICES)
  list(APPEND SUMAC_LIBRARY_DEFINITIONS -DSUMAC_EMULATE_LANES)
  set(flags -fopenmp -fopenmp-targets=${SUMAC_HOST_TRIPLE})
else()
  set(flags -fopenmp --offload-arch=${names})
  if(SUMAC_NVIDIA_ARCHS)
    list(APPEND flags --cuda-path=${SUMAC_CUDA} -Wno-unknown-cuda-version)
  endif()
  # -nogpulib also leaves out OpenMP's device runtime, so name it.
  if(SUMAC_CLANG_MAJOR EQUAL 19)
    list(APPEND runtime -nogpulib -lomptarget.devicertl)
  else()
    list(APPEND runtime -nogpulib -Wl,--device-linker=-lompdevice)
  endif()
endif()
foreach(whose LIBRARY KERNEL)
  set(SUMAC_${whose}_COMPILE_FLAGS ${flags} -fopenmp-extensions -fno-math-errno)
  set(SUMAC_${whose}_LINK_FLAGS ${flags} ${runtime})
endforeach()

if(SUMAC_HOST_DEVICES)
  # The image calls the emulation in the library around it, and finds that when it is loaded.
  list(APPEND SUMAC_LIBRARY_LINK_FLAGS "SHELL:-Xoffload-linker -Wl,-z,undefs")
else()
  # No local of the library's is shared between threads, so none need move to the runtime's stack.
  list(APPEND SUMAC_LIBRARY_COMPILE_FLAGS -fopenmp-cuda-mode -DSUMAC_NO_ESCAPING_LOCALS
    -DSUMAC_LIMITS_REGISTERS)
  # That leaves LLVM 19's OpenMP pass nothing to do, and it can miscompile the use of a local
  # through a pointer.
  list(APPEND SUMAC_LIBRARY_COMPILE_FLAGS -mllvm=-openmp-opt-disable)
endif()
if(SUMAC_NVIDIA_ARCHS)
  # Each file takes in the device runtime and is assembled on its own, which keeps all cores busy.
  # With link-time optimisation that work would be one long serial step.
  if(SUMAC_CLANG_MAJOR EQUAL 19)
    list(APPEND SUMAC_LIBRARY_COMPILE_FLAGS --libomptarget-nvptx-bc-path=${SUMAC_LLVM_LIBDIR})
  endif()
  configure_file(cmake/ptxas.in ptxas @ONLY)
  list(APPEND SUMAC_LIBRARY_COMPILE_FLAGS --ptxas-path=${PROJECT_BINARY_DIR}/ptxas)
  # A kernel has the registers of the greediest function that it calls. With 64, four teams fit.
  list(APPEND SUMAC_LIBRARY_COMPILE_FLAGS -Xcuda-ptxas --device-function-maxrregcount=64)
endif()
if(SUMAC_AMD_ARCHS)
  # The library calls no vendor's maths library, so its AMD images need no ROCm.
  list(APPEND SUMAC_LIBRARY_COMPILE_FLAGS -Xopenmp-target=amdgcn-amd-amdhsa -nogpulib)
  # Arrays would become vectors before their loops are unrolled, and LLVM 19 crashes on some of those.
  list(APPEND SUMAC_LIBRARY_COMPILE_FLAGS -mllvm=-disable-promote-alloca-to-vector)
endif()
list(APPEND SUMAC_LIBRARY_LINK_FLAGS -O3)

# Users' kernels have every architecture of the library's, since libomptarget aborts on a GPU that
# only some of a program's code has an image for. On AMD, <math.h> takes ROCm's device libraries.
set(math_flags "")
if(SUMAC_AMD_ARCHS)
  find_path(SUMAC_ROCM_DEVICE_LIBS ocml.bc
    HINTS ENV ROCM_PATH PATHS /opt/rocm /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}
    PATH_SUFFIXES amdgcn/bitcode DOC "Folder of ROCm's device libraries, for users' kernels")
  set(math_flags --rocm-device-lib-path=${SUMAC_ROCM_DEVICE_LIBS})
  foreach(arch IN LISTS SUMAC_AMD_ARCHS)
    # Clang compiles nothing with libraries that are older than the architecture.
    string(REPLACE gfx oclc_isa_version_ bitcode ${arch})
    if(NOT EXISTS "${SUMAC_ROCM_DEVICE_LIBS}/${bitcode}.bc")
      message(WARNING "There are no ROCm device libraries for ${arch}, so a kernel of yours that "
        "calls <math.h> will not link. Set SUMAC_ROCM_DEVICE_LIBS to the folder of ${bitcode}.bc.")
      set(math_flags -Xopenmp-target=amdgcn-amd-amdhsa -nogpulib)
      break()
    endif()
  endforeach()
endif()
list(APPEND SUMAC_KERNEL_COMPILE_FLAGS ${math_flags} ${SUMAC_LIBRARY_DEFINITIONS})
list(APPEND SUMAC_KERNEL_LINK_FLAGS ${SUMAC_WRAP_FLAGS})
if(NOT SUMAC_HOST_DEVICES)
  # Unoptimised device code crashes both GPU back ends, and takes minutes to optimise at the link.
  # Clang forwards only this spelling of -O3 to the device. A later -O0 overrides it.
  list(APPEND SUMAC_KERNEL_COMPILE_FLAGS -foffload-lto -Xarch_device --optimize=3
    -Xclang=-disable-O0-optnone)
  list(APPEND SUMAC_KERNEL_LINK_FLAGS -foffload-lto -O2)
  if(SUMAC_NVIDIA_ARCHS AND SUMAC_CLANG_MAJOR EQUAL 19)
    # This keeps the PTX in the image, for newer GPUs. 22's link passes its assembler no option.
    list(APPEND SUMAC_KERNEL_LINK_FLAGS -Wl,--ptxas-arg=-lineinfo)
  endif()
  # This makes Clang heed the pragmas of <sumac/detail/ieee.h> on a GPU. It would then heed
  # -frounding-math and -ftrapping-math there too, which crash its back ends.
  list(APPEND SUMAC_KERNEL_COMPILE_FLAGS
    -DSUMAC_DEVICE_FLOAT_CONTROL -Xclang=-fexperimental-strict-floating-point
    -Xarch_device -fno-rounding-math -Xarch_device -fno-trapping-math)
endif()
