! Keys, heads and selection, with no queue and with one that does not block.
subroutine test_lists()
  use checks
  implicit none
  integer, parameter :: x(6) = [5, -1, 4, 2, -3, 9], keys(6) = [7, 7, 0, 0, 0, 7]
  type(sumac_queue) :: queues(2)
  integer, asynchronous :: values(6), run_keys(6)
  integer(int64), asynchronous :: wide(6)
  integer(int64) :: found
  integer :: i, stat

  call sumac_queue_create(queues(2), non_blocking=.true.)
  do i = 1, 2
    call sumac_reduce_by_key(x, keys, values, found, run_keys, queue=queues(i))
    call check(found == 3 .and. values(:3) == [4, 3, 9] .and. run_keys(:3) == [7, 0, 7], 'runs')
    wide = -7
    call sumac_reduce_by_key(x, int(keys, int64), wide, found, op=SUMAC_BUILTIN_ARGMIN, queue=queues(i))
    call check(wide(:4) == [2, 5, 6, -7], 'locations in runs')
    call sumac_select(x, x > 0, values, found, queue=queues(i))
    call check(found == 4 .and. values(:4) == pack(x, x > 0), 'select')
    values = -7
    call sumac_select_locations(reshape(x < 0, [2, 3]), values, found, queue=queues(i))
    call check(found == 2 .and. values(:3) == [2, 5, -7], 'selected locations')
    call sumac_select(x, x > 0, values(:3), found, queue=queues(i), stat=stat)
    call check(stat == SUMAC_ERROR_DATA .and. found == 2, 'too many to select')
  end do
  call sumac_queue_destroy(queues(2))
  call sumac_inclusive_scan(x, values, heads=keys /= 0, queue=sumac_if_target(.false.))
  call check(values == [5, -1, 3, 5, 2, 9], 'heads')
  call sumac_dot(x, x, wide(:2), offsets=[0_int64, 2_int64, 6_int64])
  call check(wide(:2) == [26, 110], 'segments of a dot')
end subroutine
