# Static, so that the program can be copied to a GPU node that lacks them.
find_library(MPFR_LIBRARY NAMES libmpfr.a mpfr REQUIRED)
find_library(GMP_LIBRARY NAMES libgmp.a gmp REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
sumac_test_program(conformance ${sources})
target_link_libraries(conformance PRIVATE ${MPFR_LIBRARY} ${GMP_LIBRARY})
# The reference reads one buffer as whichever type a case has.
target_compile_options(conformance PRIVATE -fno-strict-aliasing)
target_compile_definitions(conformance PRIVATE
  TESTS_NIST_DIR="${PROJECT_SOURCE_DIR}/../shared/data/nist-strd")

sumac_test(conformance COMMAND conformance -past_32_bits* ON CPU TUNED ENVIRONMENT ${scale})
# The engines differ only in flat reductions.
sumac_test(conformance COMMAND conformance flat* views* one_liners* examples* accuracy* ON DIRECTIVE)
sumac_test(past_32_bits COMMAND conformance past_32_bits* ENVIRONMENT ${scale})

if(SUMAC_OFFLOAD)
  # With nothing forced, the place of each case's main input decides.
  sumac_test(placement COMMAND conformance placement* *.small *.medium ENVIRONMENT TEST_SCALE=0.1)
  sumac_test(one_small_team COMMAND conformance *.medium *.large ON DEVICE
             ENVIRONMENT TEST_SCALE=0.05 OMP_NUM_TEAMS=1 OMP_TEAMS_THREAD_LIMIT=1)
  sumac_test(odd_teams COMMAND conformance *.medium *.large ON DEVICE
             ENVIRONMENT TEST_SCALE=0.05 OMP_NUM_TEAMS=3 OMP_TEAMS_THREAD_LIMIT=50)
endif()

# On streams. Where kernels are emulated, the stand-in driver runs them; else it takes a GPU.
if(SUMAC_OFFLOAD)
  set(campaigns *.small *.medium *.large *.staged *.resumed)
  set(driver "")
  if(SUMAC_HOST_DEVICES)
    set(driver ${stand_in} TEST_SCALE=0.1)
  endif()
  sumac_test(conformance.stream COMMAND conformance ${campaigns}
             ENVIRONMENT SUMAC_EXECUTOR=device TEST_QUEUE=stream ${driver})
  # Those left out reduce in parts, and wait between them.
  sumac_test(conformance.graph COMMAND conformance ${campaigns} -parts* -exact*
             ENVIRONMENT SUMAC_EXECUTOR=device TEST_QUEUE=graph ${driver})
  if(SUMAC_HOST_DEVICES)
    sumac_test(conformance.driver COMMAND conformance *.small *.medium ENVIRONMENT ${driver})
  endif()
endif()
