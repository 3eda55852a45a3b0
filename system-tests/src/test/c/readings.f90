program readings
  real(8) :: numbers(2), used
  integer(8) :: ticks
  integer :: date(8)
  call random_number(numbers)
  call cpu_time(used)
  call system_clock(ticks)
  call date_and_time(values=date)
  print '(a, 2f19.16)', 'random', numbers
  print '(a, f12.6, 9(1x, i0))', 'clock', used, ticks, date
end program
