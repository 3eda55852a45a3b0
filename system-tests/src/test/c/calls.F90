! Calls with callbacks and special addresses, through the module mpi or, with -DF08, mpi_f08.
module callbacks
#ifdef F08
  use mpi_f08
#define HANDLE(kind) type(kind)
#else
  use mpi
#define HANDLE(kind) integer
#endif
  implicit none
contains
  subroutine multiply(in, inout, count, datatype)
#ifdef F08
    use iso_c_binding
    type(c_ptr), value :: in, inout
    integer, pointer :: left, right
#else
    integer :: in, inout
#endif
    integer :: count
    HANDLE(MPI_Datatype) :: datatype
#ifdef F08
    call c_f_pointer(in, left)
    call c_f_pointer(inout, right)
    right = left * right
#else
    inout = in * inout
#endif
  end subroutine

  subroutine add_state(comm, keyval, state, value, copy, keeps, error)
    HANDLE(MPI_Comm) :: comm
    integer :: keyval, error
    integer(MPI_ADDRESS_KIND) :: state, value, copy
    logical :: keeps
    copy = value + state
    keeps = .true.
    error = MPI_SUCCESS
  end subroutine
end module

program calls
  use callbacks
  implicit none
  HANDLE(MPI_Op) :: op
  HANDLE(MPI_Comm) :: copy
  character(MPI_MAX_LIBRARY_VERSION_STRING) :: library
  integer :: error, rank, length, product, keyval, echo
  integer(MPI_ADDRESS_KIND) :: value, bound
  logical :: found, all_even

  call MPI_Init(error)
  call MPI_Get_library_version(library, length, error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  call MPI_Op_create(multiply, .true., op, error)
  product = rank + 2
  call MPI_Allreduce(MPI_IN_PLACE, product, 1, MPI_INTEGER, op, MPI_COMM_WORLD, error)
  all_even = rank == 0
  call MPI_Allreduce(MPI_IN_PLACE, all_even, 1, MPI_LOGICAL, MPI_LAND, MPI_COMM_WORLD, error)
  call MPI_Sendrecv(rank, 1, MPI_INTEGER, 1 - rank, 0, echo, 1, MPI_INTEGER, 1 - rank, 0, &
                    MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
  call MPI_Comm_create_keyval(add_state, MPI_COMM_NULL_DELETE_FN, keyval, 2_MPI_ADDRESS_KIND, error)
  call MPI_Comm_set_attr(MPI_COMM_WORLD, keyval, 40_MPI_ADDRESS_KIND, error)
  call MPI_Comm_dup(MPI_COMM_WORLD, copy, error)
  call MPI_Comm_get_attr(copy, keyval, value, found, error)
  call MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, bound, found, error)
  print '(a, 4(1x, i0), 1x, l1)', library(1:6), echo + rank, product, value, bound, all_even
  call MPI_Finalize(error)
end program
