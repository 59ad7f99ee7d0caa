program main
  implicit none
  interface
    subroutine check_kernels() bind(c)
    end subroutine
  end interface
  call check_kernels()
end program
