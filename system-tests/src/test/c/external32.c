/* Writes the values of External32Writer to standard output, as MPI_Pack_external packs them. */
#include <float.h>
#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

static void emit(const void *values, int count, MPI_Datatype type) {
  char packed[64];
  MPI_Aint end = 0;
  MPI_Pack_external("external32", values, count, type, packed, sizeof packed, &end);
  fwrite(packed, 1, end, stdout);
}

int main(void) {
  MPI_Init(NULL, NULL);
  emit((int8_t[]){1, -2}, 2, MPI_INT8_T);
  emit((bool[]){true, false}, 2, MPI_C_BOOL);
  emit((uint16_t[]){0x0102, 0xfffe}, 2, MPI_UINT16_T);
  emit((int16_t[]){0x0102, -2}, 2, MPI_INT16_T);
  emit((int32_t[]){0x01020304, -2}, 2, MPI_INT32_T);
  emit((int64_t[]){0x0102030405060708, -2}, 2, MPI_INT64_T);
  emit((float[]){0.1f, -0.0f}, 2, MPI_FLOAT);
  emit((double[]){0.1, DBL_TRUE_MIN}, 2, MPI_DOUBLE);
  emit((float[]){0.1f, -2.5f}, 1, MPI_C_FLOAT_COMPLEX);
  emit((double[]){0.1, -2.5}, 1, MPI_C_DOUBLE_COMPLEX);

  MPI_Datatype every_other;
  MPI_Type_vector(2, 1, 2, MPI_INT32_T, &every_other);
  MPI_Type_commit(&every_other);
  emit((int32_t[]){1, 2, 3}, 1, every_other);
  MPI_Type_free(&every_other);

  /* The members of a struct, one by one: MPICH 4.0 crashes on the whole. */
  emit((int16_t[]){7}, 1, MPI_INT16_T);
  emit((double[]){0.1}, 1, MPI_DOUBLE);
  return MPI_Finalize();
}
