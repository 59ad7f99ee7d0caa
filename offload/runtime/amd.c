#include "offload/runtime/hsa.h"
#include "offload/runtime/vendor.h"
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

static struct {
  int (*pointer_info)(const void *address, struct sumac_hsa_pointer_info *info, void *allocate,
                      void *count, void *agents);
  int (*agent_info)(uint64_t agent, int attribute, void *value);
  int (*for_each_agent)(int (*visit)(uint64_t agent, void *data), void *data);
  int (*for_each_isa)(uint64_t agent, int (*visit)(uint64_t isa, void *data), void *data);
  int (*isa_info)(uint64_t isa, int attribute, void *value);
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
  *(void **)&hsa.for_each_isa = dlsym(library, "hsa_agent_iterate_isas");
  *(void **)&hsa.isa_info = dlsym(library, "hsa_isa_get_info_alt");
}

static bool has_runtime(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, open_runtime);
  return hsa.pointer_info != NULL;
}

static bool is_gpu(uint64_t agent) {
  int type = 0;
  return hsa.agent_info(agent, SUMAC_HSA_AGENT_DEVICE, &type) == 0 && type == SUMAC_HSA_DEVICE_GPU;
}

static bool find_holder(const void *address, struct sumac_holder *holder) {
  struct sumac_hsa_pointer_info info = {.size = sizeof info};
  if (hsa.pointer_info(address, &info, NULL, NULL, NULL) != 0 ||
      (info.type != SUMAC_HSA_POINTER_ALLOCATED && info.type != SUMAC_HSA_POINTER_GRAPHICS &&
       info.type != SUMAC_HSA_POINTER_IPC && info.type != SUMAC_HSA_POINTER_VIRTUAL))
    return false;
  holder->gpu = info.owner;
  /* Memory from another process has no owner if its GPU is hidden from this one. */
  return !info.owner || is_gpu(info.owner);
}

/* What the names of a GPU's ISAs say. One is "amdgcn-amd-amdhsa--gfx942:sramecc+:xnack-". */
struct isas {
  bool has_xnack, has_generic;
};

static int read_isa(uint64_t isa, void *data) {
  struct isas *isas = data;
  char name[256] = "";
  uint32_t length = 0;
  if (hsa.isa_info(isa, SUMAC_HSA_ISA_NAME_LENGTH, &length) == 0 && length < sizeof name)
    hsa.isa_info(isa, SUMAC_HSA_ISA_NAME, name);
  isas->has_xnack |= strstr(name, ":xnack+") != NULL;
  isas->has_generic |= strstr(name, "-generic") != NULL;
  return 0;
}

static struct isas isas_of(uint64_t agent) {
  struct isas isas = {0};
  hsa.for_each_isa(agent, read_isa, &isas);
  return isas;
}

static void identify(uint64_t handle, struct sumac_gpu *gpu) {
  hsa.agent_info(handle, SUMAC_HSA_AGENT_NAME, gpu->architecture);
  hsa.agent_info(handle, SUMAC_HSA_AGENT_PRODUCT_NAME, gpu->name);
  hsa.agent_info(handle, SUMAC_HSA_AGENT_COMPUTE_UNITS, &gpu->multiprocessors);
  /* Without XNACK a page fault is fatal, yet libomptarget still grants unified_shared_memory. */
  gpu->reads_any_memory = isas_of(handle).has_xnack;
}

static const char *likely_cause(uint64_t agent, const char *obstacle) {
#if __clang_major__ == 19
  if (isas_of(agent).has_generic)
    return "this ROCm lists a generic ISA after the GPU's own, and LLVM 19's libomptarget looks "
           "only at the last. Use ROCm 6.2 or build with a newer LLVM; a newer ROCm will not help";
#else
  (void)agent;
#endif
  if (!dlopen("libhsa-runtime64.so", RTLD_NOW))
    return "libomptarget opens libhsa-runtime64.so, and only libhsa-runtime64.so.1 is found. Add "
           "ROCm's lib folder to LD_LIBRARY_PATH, or install its development package";
  return obstacle ? obstacle
                  : "libomptarget refused the image. docs/gpus.md lists the versions of ROCm "
                    "and LLVM that go together";
}

struct report {
  FILE *text;
  const char *built, *obstacle;
  int gpus;
};

static int explain_agent(uint64_t agent, void *data) {
  struct report *report = data;
  if (is_gpu(agent)) {
    struct sumac_gpu gpu = {0};
    identify(agent, &gpu);
    sumac_explain_gpu(report->text, &gpu, report->built, likely_cause(agent, report->obstacle));
    report->gpus++;
  }
  return 0;
}

static void explain_absence(FILE *text, const char *built, const char *obstacle) {
  struct report report = {text, built, obstacle, 0};
  if (has_runtime() && hsa.init() == 0)
    hsa.for_each_agent(explain_agent, &report);
  if (report.gpus == 0 && access("/dev/kfd", F_OK) == 0)
    (void)fputs("An AMD GPU is present, but the HSA runtime offers none. Check that "
                "libhsa-runtime64.so is on LD_LIBRARY_PATH and that you may open /dev/kfd.\n",
                text);
}

const struct sumac_vendor sumac_amd = {"libhsa-runtime64.so.1", has_runtime, find_holder, identify,
                                       explain_absence};
