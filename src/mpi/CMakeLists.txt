add_library(sumac_mpi SHARED
  exchange.c many.c message.c packed_sum.c ranks.c reduce.c scan.c steps.c typed.c window.c)
sumac_configure_library(sumac_mpi mpi)
target_link_libraries(sumac_mpi PUBLIC sumac::sumac MPI::MPI_C PRIVATE Threads::Threads)
