! Each image reads its neighbour's coarray.
program coarrays
  integer :: own[*]
  own = this_image()
  sync all
  print *, own[modulo(this_image(), num_images()) + 1]
end
