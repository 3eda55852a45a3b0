/* The variables and the callbacks that programs and libraries expect to find in their MPI. */
#include "hawser.h"

static int copy_attribute(long handle, int keyval, void *state, void *value, void **copy,
                          int *keeps) {
  (void)handle, (void)keyval, (void)state;
  *copy = value;
  *keeps = 1;
  return MPI_SUCCESS;
}

static int drop_attribute(long handle, int keyval, void *state, void *value, void **copy,
                          int *keeps) {
  (void)handle, (void)keyval, (void)state, (void)value, (void)copy;
  *keeps = 0;
  return MPI_SUCCESS;
}

static int succeed(void) { return MPI_SUCCESS; }

#define EXPORT(name, function) extern __typeof__(function) name __attribute__((alias(#function)))

/* MPICH's. The first three have the values that constants.txt gives. */
void *const MPI_UNWEIGHTED = (void *)2;
void *const MPI_WEIGHTS_EMPTY = (void *)3;
void *const MPI_T_PVAR_ALL_HANDLES = (void *)-1;
EXPORT(MPIR_Dup_fn, copy_attribute);

/* MPICH's Fortran library shares these with its C library. */
int *MPI_F_STATUS_IGNORE;
int *MPI_F_STATUSES_IGNORE;
int MPIR_F08_MPI_STATUS_IGNORE_OBJ[5];
int MPIR_F08_MPI_STATUSES_IGNORE_OBJ[5];
int *MPI_F08_STATUS_IGNORE = MPIR_F08_MPI_STATUS_IGNORE_OBJ;
int *MPI_F08_STATUSES_IGNORE = MPIR_F08_MPI_STATUSES_IGNORE_OBJ;
int MPIR_F08_MPI_IN_PLACE;
int MPIR_F08_MPI_BOTTOM;
int MPIR_fortran_true = 1;
int MPIR_fortran_false = 0;

/* Open MPI's. */
#define EXPORT_CALLBACKS(kind)                                                                     \
  EXPORT(OMPI_C_MPI_##kind##DUP_FN, copy_attribute);                                               \
  EXPORT(OMPI_C_MPI_##kind##NULL_COPY_FN, drop_attribute);                                         \
  EXPORT(OMPI_C_MPI_##kind##NULL_DELETE_FN, succeed)
EXPORT_CALLBACKS();
EXPORT_CALLBACKS(COMM_);
EXPORT_CALLBACKS(TYPE_);
EXPORT_CALLBACKS(WIN_);

/* Its C++ classes write into this error handler as they start. */
char ompi_mpi_errors_throw_exceptions[1024] __attribute__((aligned(16)));

/* Without these, its C++ and Fortran libraries and some of its programs would not load. They are
   the handles of nothing. */
long ompi_errcode_intern_lastused, ompi_errcodes_intern, ompi_instance_count, ompi_mpi_2cplex,
    ompi_mpi_2dblcplex, ompi_mpi_c_complex, ompi_mpi_ldblcplex, ompi_mpi_param_check,
    ompi_mpi_state, ompi_mpi_unavailable, ompi_registered_datareps, ompi_status_empty,
    mpi_fortran_argv_null_, mpi_fortran_argvs_null_, mpi_fortran_bottom_,
    mpi_fortran_errcodes_ignore_, mpi_fortran_in_place_, mpi_fortran_status_ignore_,
    mpi_fortran_statuses_ignore_, mpi_fortran_unweighted_, mpi_fortran_weights_empty_;
