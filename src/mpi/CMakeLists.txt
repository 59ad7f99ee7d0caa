add_library(sumac_mpi SHARED
  bins.c boxes.c exchange.c fortran.c initial.c many.c merge.c message.c packed_sum.c quantiles.c
  ranks.c reduce.c scan.c signature.c steps.c tiles.c typed.c window.c ../ops/rows.c)
sumac_configure_library(sumac_mpi mpi)
target_link_libraries(sumac_mpi PUBLIC sumac::sumac MPI::MPI_C PRIVATE Threads::Threads m)
