! Queues, the executor's own memory, and refusals.
subroutine test_queues()
  use, intrinsic :: iso_c_binding
  use checks
  implicit none
  real(real64), target, asynchronous :: x(40, 30), s
  real(real64), pointer :: resident(:, :)
  integer(c_size_t), parameter :: bytes = 8 * size(x)
  type(sumac_queue) :: queue
  type(c_ptr) :: memory
  integer :: cell(2), stat
  logical :: done

  x = reshape(numbers(size(x), 9), shape(x))
  call sumac_queue_create(queue, non_blocking=.true.)
  call sumac_alloc(memory, bytes, queue)
  call sumac_copy(memory, c_loc(x), bytes, queue)
  call c_f_pointer(memory, resident, shape(x))
  call sumac_sum(resident(2:39, 2:29), s, queue=queue)
  call sumac_queue_wait(queue)
  call check(s == sum(x(2:39, 2:29)), 'a non-blocking queue')
  call sumac_queue_poll(queue, done)
  call check(done, 'poll')
  call sumac_argmax(resident, cell, queue=queue)
  call check(cell == maxloc(x), 'a location waits')
  call sumac_free(memory, queue)
  call sumac_queue_destroy(queue)

  ! The default stream is there wherever there is an NVIDIA GPU.
  call sumac_queue_on_stream(queue, 0_c_intptr_t, stat)
  call check(stat == SUMAC_OK .or. stat == SUMAC_ERROR_UNAVAILABLE, 'a queue on a stream')
  if (stat /= SUMAC_OK) return
  call sumac_sum(x, s, queue=queue)
  call sumac_queue_destroy(queue)
  call check(s == sum(x), 'a call on a stream')
end subroutine

subroutine test_refusals()
  use checks
  implicit none
  real(real64) :: x(4, 3), too_deep(1, 1, 1, 1, 1, 1, 1, 1, 2), s, three(3)
  type(sumac_queue) :: queue
  type(sumac_request) :: request
  integer :: stat, cell(2), cells(3)

  x = 1
  too_deep = 1
  s = -1
  three = -1
  cell = -1
  call sumac_sum(x, three, dim=3, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'dim is not between')
  call sumac_argmin(x, cells, dim=0, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'dim is not between')
  call sumac_sum(x, three, dim=2, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'out')
  call sumac_sum(x, s, mask=transpose(x) > 0, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'mask')
  call sumac_sum(too_deep, s, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'rank is above 8')
  call sumac_argmin(x, cell, three, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'wrong shape')
  call sumac_sum(x, s, request=request, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'request needs comm')
  call check(s == -1 .and. all(three == -1) .and. all(cell == -1), 'a refusal changes nothing')

  call sumac_queue_create(queue, device=sumac_device_count(), stat=stat)
  call check_refused(stat, SUMAC_ERROR_UNAVAILABLE, 'device')
  call sumac_queue_create(queue, executor=SUMAC_EXECUTOR_CPU, device=1, stat=stat)
  call check_refused(stat, SUMAC_ERROR_ARGUMENT, 'device')
  call sumac_sum(x, s, queue=queue, stat=stat)
  call check(stat == SUMAC_OK .and. s == 12, 'success after a refusal')
end subroutine
