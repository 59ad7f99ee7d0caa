/* The numbers and the struct that the library has copied from AMD's headers. */
#include "offload/runtime/hsa.h"
#include "support/harness.h"

#ifdef HAS_HEADER
#include <hsa/hsa.h>
#include <hsa/hsa_ext_amd.h>

TEST(the_numbers_are_those_of_hsa_h) {
  assert_int_equal(SUMAC_HSA_AGENT_NAME, HSA_AGENT_INFO_NAME);
  assert_int_equal(SUMAC_HSA_AGENT_DEVICE, HSA_AGENT_INFO_DEVICE);
  assert_int_equal(SUMAC_HSA_AGENT_COMPUTE_UNITS, HSA_AMD_AGENT_INFO_COMPUTE_UNIT_COUNT);
  assert_int_equal(SUMAC_HSA_AGENT_PRODUCT_NAME, HSA_AMD_AGENT_INFO_PRODUCT_NAME);
  assert_int_equal(SUMAC_HSA_DEVICE_GPU, HSA_DEVICE_TYPE_GPU);
  assert_int_equal(SUMAC_HSA_ISA_NAME_LENGTH, HSA_ISA_INFO_NAME_LENGTH);
  assert_int_equal(SUMAC_HSA_ISA_NAME, HSA_ISA_INFO_NAME);
  assert_int_equal(SUMAC_HSA_POINTER_ALLOCATED, HSA_EXT_POINTER_TYPE_HSA);
  assert_int_equal(SUMAC_HSA_POINTER_GRAPHICS, HSA_EXT_POINTER_TYPE_GRAPHICS);
  assert_int_equal(SUMAC_HSA_POINTER_IPC, HSA_EXT_POINTER_TYPE_IPC);
}

TEST(so_is_the_type_of_virtual_memory) {
#if HSA_AMD_INTERFACE_VERSION_MAJOR > 1 || HSA_AMD_INTERFACE_VERSION_MINOR >= 12
  assert_int_equal(SUMAC_HSA_POINTER_VIRTUAL, HSA_EXT_POINTER_TYPE_HSA_VMEM);
#else
  skip_because("these headers are older than HSA_EXT_POINTER_TYPE_HSA_VMEM");
#endif
}

TEST(a_pointers_description_has_their_layout) {
  typedef struct sumac_hsa_pointer_info ours;
  typedef hsa_amd_pointer_info_t theirs;
  assert_int_equal(offsetof(ours, size), offsetof(theirs, size));
  assert_int_equal(offsetof(ours, type), offsetof(theirs, type));
  assert_int_equal(offsetof(ours, owner), offsetof(theirs, agentOwner));
  assert_int_equal(sizeof(ours), offsetof(theirs, agentOwner) + sizeof(hsa_agent_t));
}
#else
TEST(the_numbers_are_those_of_hsa_h) { skip_because("there is no hsa.h; run scripts/setup --all"); }
#endif
