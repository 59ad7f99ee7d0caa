# The same kernels run in the emulation at both widths and, in a GPU build, on the GPU.
foreach(name collectives builtins items team)
  sumac_test_program(test_warp_${name} ${name}.c)
  sumac_add_kernels(test_warp_${name})
  foreach(lanes 32 64)
    sumac_test(warp.${name}.lanes${lanes} COMMAND test_warp_${name}
      ENVIRONMENT SUMAC_EMULATED_LANES=${lanes})
  endforeach()
  if(SUMAC_OFFLOAD AND NOT SUMAC_HOST_DEVICES)
    sumac_test(warp.${name}.gpu COMMAND test_warp_${name} ENVIRONMENT SUMAC_EXECUTOR=device)
  endif()
endforeach()

sumac_test_program(test_warp_emulation emulation.c)
sumac_add_kernels(test_warp_emulation)
sumac_test(warp.emulation COMMAND test_warp_emulation)
