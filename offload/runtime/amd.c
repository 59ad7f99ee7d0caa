/* The HSA runtime, as far as Sumac needs it. The numbers are those of hsa.h and hsa_ext_amd.h. */
#include "offload/runtime/vendor.h"
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

enum {
  AGENT_NAME = 0,
  AGENT_DEVICE = 17,
  AGENT_COMPUTE_UNITS = 0xA002,
  AGENT_PRODUCT_NAME = 0xA009,
  DEVICE_TYPE_GPU = 1,
  POINTER_TYPE_HSA = 1
};

/* The start of hsa_amd_pointer_info_t; `size` tells the runtime how much of it to fill. */
struct pointer_info {
  uint32_t size, type;
  void *agent_base, *host_base;
  size_t bytes;
  void *user_data;
  uint64_t owner;
};

static struct {
  int (*pointer_info)(const void *address, struct pointer_info *info, void *allocate, void *count,
                      void *agents);
  int (*agent_info)(uint64_t agent, int attribute, void *value);
  int (*for_each_agent)(int (*visit)(uint64_t agent, void *data), void *data);
  int (*init)(void);
} hsa;

static void open_runtime(void) {
  void *library = dlopen(sumac_amd.library, RTLD_NOW);
  if (!library)
    return;
  *(void **)&hsa.pointer_info = dlsym(library, "hsa_amd_pointer_info");
  *(void **)&hsa.init = dlsym(library, "hsa_init");
  *(void **)&hsa.agent_info = dlsym(library, "hsa_agent_get_info");
  *(void **)&hsa.for_each_agent = dlsym(library, "hsa_iterate_agents");
}

static bool has_runtime(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_runtime);
  return hsa.pointer_info != NULL;
}

static bool is_gpu(uint64_t agent) {
  int type = 0;
  return hsa.agent_info(agent, AGENT_DEVICE, &type) == 0 && type == DEVICE_TYPE_GPU;
}

static bool find_holder(const void *address, struct sumac_holder *holder) {
  struct pointer_info info = {.size = sizeof info};
  if (hsa.pointer_info(address, &info, NULL, NULL, NULL) != 0 || info.type != POINTER_TYPE_HSA)
    return false;
  holder->gpu = info.owner;
  return is_gpu(info.owner);
}

static void identify(uint64_t handle, struct sumac_gpu *gpu) {
  hsa.agent_info(handle, AGENT_NAME, gpu->architecture);
  hsa.agent_info(handle, AGENT_PRODUCT_NAME, gpu->name);
  hsa.agent_info(handle, AGENT_COMPUTE_UNITS, &gpu->multiprocessors);
  /* OpenMP shares the host's memory with such a GPU only where it can. */
  gpu->reads_any_memory = true;
}

struct report {
  FILE *text;
  const char *built;
  int gpus;
};

static int explain_agent(uint64_t agent, void *data) {
  struct report *report = data;
  if (is_gpu(agent)) {
    struct sumac_gpu gpu = {0};
    identify(agent, &gpu);
    sumac_explain_gpu(report->text, &gpu, report->built,
                      "libomptarget refused the image. Check that ROCm is as new as the LLVM");
    report->gpus++;
  }
  return 0;
}

static void explain_absence(FILE *text, const char *built) {
  struct report report = {text, built, 0};
  if (has_runtime() && hsa.init() == 0)
    hsa.for_each_agent(explain_agent, &report);
  if (report.gpus == 0 && access("/dev/kfd", F_OK) == 0)
    (void)fputs("An AMD GPU is present, but the HSA runtime offers none. Check that "
                "libhsa-runtime64.so is on LD_LIBRARY_PATH and that you may open /dev/kfd.\n",
                text);
}

const struct sumac_vendor sumac_amd = {"libhsa-runtime64.so.1", has_runtime, find_holder, identify,
                                       explain_absence};
