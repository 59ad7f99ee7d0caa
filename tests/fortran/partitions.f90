! Partition against pack(), with no queue and with one that does not block.
subroutine test_partitions()
  use checks
  implicit none
  real, parameter :: x(3, 3) = reshape([5, -1, 4, 2, -3, 9, -8, 6, 7], [3, 3])
  type(sumac_queue) :: queues(2)
  real, asynchronous :: selected(9), rest(9)
  integer(int64) :: found
  integer :: i, stat

  call sumac_queue_create(queues(2), non_blocking=.true.)
  do i = 1, 2
    selected = 0
    rest = 0
    call sumac_partition(x, x > 0, selected, rest, found, queue=queues(i))
    call check(found == 6 .and. selected(:7) == [pack(x, x > 0), 0.0], 'the selected side')
    call check(rest(:4) == [pack(x, x <= 0), 0.0], 'the other side')
    call sumac_partition(x(::2, :), x(::2, :) > 4, selected(:3), selected(9:4:-2), found, queue=queues(i))
    call check(found == 3 .and. selected(:3) == [5.0, 9.0, 7.0], 'the selected side of a section')
    call check(selected(9:4:-2) == [4.0, 2.0, -8.0], 'the other side, in reverse')
    call sumac_partition(x, x > 0, selected, rest(:2), found, queue=queues(i), stat=stat)
    call check(stat == SUMAC_ERROR_DATA .and. found == 3, 'too many are left')
  end do
  call sumac_queue_destroy(queues(2))
end subroutine
