include_guard(GLOBAL)

# sumac_mpi_test(<name> <command>...): a test whose command starts MPI jobs. They stay on this
# machine, and may have more ranks than it has cores.
function(sumac_mpi_test name)
  set(environment
    OMP_NUM_THREADS=1
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none
    OMPI_MCA_mpi_yield_when_idle=1
    OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
    OMPI_MCA_oob_tcp_if_include=lo
    # Open MPI does not free all that it allocates.
    ASAN_OPTIONS=detect_leaks=0)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS mpi TIMEOUT 300
                                          RESOURCE_LOCK mpi)
endfunction()
