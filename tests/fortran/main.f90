! Linked without libsumac_mpi, as a program that has no use for MPI is.
program main
  use sumac
  implicit none
  external :: test_layouts, test_reductions, test_locations, test_scans, test_queues, test_refusals
  external :: test_assumed_size, test_unset_comm, test_fields, test_lists, test_accumulators
  external :: test_bins, test_partitions, test_quantiles
  real :: s

  ! With any argument: a failure without `stat` stops the program.
  if (command_argument_count() > 0) then
    call sumac_sum([1.0], s, dim=2)
    print '(a)', 'went on'
    stop
  end if

  call test_layouts()
  call test_reductions()
  call test_locations()
  call test_scans()
  call test_queues()
  call test_refusals()
  call test_assumed_size()
  call test_unset_comm()
  call test_fields()
  call test_lists()
  call test_accumulators()
  call test_bins()
  call test_partitions()
  call test_quantiles()
end program
