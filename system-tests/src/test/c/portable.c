/* Uses whatever differs between binary interfaces, with no more than MPI 3.1. */
#include "check.h"

static int handled, deleted;

static void on_error(MPI_Comm *comm, int *code, ...) {
  handled = *comm == WORLD && class_of(*code) == MPI_ERR_RANK;
}

static int on_delete(MPI_Comm comm, int key, void *value, void *state) {
  (void)key, (void)state;
  deleted += comm != MPI_COMM_NULL && value == &deleted;
  return MPI_SUCCESS;
}

static void add_scattered(void *in, void *inout, int *count, MPI_Datatype *type) {
  int counts[3], lengths[3];
  MPI_Aint places[2];
  MPI_Datatype parts[2];
  MPI_Type_get_envelope(*type, &counts[0], &counts[1], &counts[2], lengths);
  CHECK(*count == 1 && lengths[0] == MPI_COMBINER_STRUCT);
  MPI_Type_get_contents(*type, 3, 2, 2, lengths, places, parts);
  CHECK(parts[0] == MPI_INT && parts[1] == MPI_DOUBLE);
  *(int *)((char *)inout + places[0]) += *(int *)((char *)in + places[0]);
  *(double *)((char *)inout + places[1]) += *(double *)((char *)in + places[1]);
}

/* The stack lies terabytes above MPI_BOTTOM. */
static void reduce_at_absolute_addresses(void) {
  int whole = 1;
  double half = 0.5;
  MPI_Aint places[2];
  MPI_Get_address(&whole, &places[0]);
  MPI_Get_address(&half, &places[1]);
  MPI_Datatype type;
  MPI_Type_create_struct(2, (int[]){1, 1}, places, (MPI_Datatype[]){MPI_INT, MPI_DOUBLE}, &type);
  MPI_Type_commit(&type);
  MPI_Op op;
  MPI_Op_create(add_scattered, 1, &op);
  MPI_Allreduce(MPI_IN_PLACE, MPI_BOTTOM, 1, type, op, WORLD);
  CHECK(*(volatile int *)&whole == ranks && *(volatile double *)&half == 0.5 * ranks);
  MPI_Op_free(&op);
  MPI_Type_free(&type);
  CHECK(op == MPI_OP_NULL && type == MPI_DATATYPE_NULL);
}

static void statuses(void) {
  int got[4], count, flag;
  MPI_Request requests[3] = {MPI_REQUEST_NULL};
  MPI_Status all[3];
  MPI_Irecv(got, 4, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &requests[1]);
  MPI_Irecv(&flag, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, &requests[2]);
  MPI_Send((int[]){rank, 1, 2}, 3, MPI_INT, next, 7, WORLD);
  MPI_Waitall(3, requests, all);
  MPI_Get_count(&all[1], MPI_INT, &count);
  CHECK(count == 3 && got[0] == previous && all[1].MPI_SOURCE == previous && all[1].MPI_TAG == 7);
  MPI_Get_count(&all[1], MPI_DOUBLE, &count);
  CHECK(count == MPI_UNDEFINED && requests[1] == MPI_REQUEST_NULL);
  CHECK(all[2].MPI_SOURCE == MPI_PROC_NULL && all[2].MPI_TAG == MPI_ANY_TAG);

  MPI_Irecv(got, 4, MPI_INT, previous, 8, WORLD, requests);
  MPI_Cancel(requests);
  MPI_Wait(requests, all);
  MPI_Test_cancelled(all, &flag);
  CHECK(flag);
}

static void callbacks(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(WORLD, handler);
  MPI_Send(&rank, 1, MPI_INT, ranks, 0, WORLD);
  CHECK(handled);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);

  int key, flag, *bound;
  MPI_Comm first, second;
  MPI_Comm_create_keyval(MPI_COMM_DUP_FN, on_delete, &key, NULL);
  MPI_Comm_dup(WORLD, &first);
  MPI_Comm_set_attr(first, key, &deleted);
  MPI_Comm_dup(first, &second);
  MPI_Comm_free(&first);
  MPI_Comm_free(&second);
  MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &bound, &flag);
  CHECK(deleted == 2 && flag && *bound >= 32767);
}

static void window_and_file(void) {
  int *cell, got = -1;
  MPI_Win window;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cell, &window);
  *cell = 0;
  MPI_Win_fence(MPI_MODE_NOPRECEDE, window);
  MPI_Accumulate(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, MPI_SUM, window);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, window);
  CHECK(*cell == previous);
  MPI_Win_free(&window);

  MPI_File file;
  MPI_File_open(WORLD, "ranks", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_seek(file, -(int)sizeof(int), MPI_SEEK_END);
  MPI_File_read(file, &got, 1, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
  CHECK(got == ranks - 1 && file == MPI_FILE_NULL);
}

int main(int argc, char **argv) {
  int level, length;
  char version[MPI_MAX_LIBRARY_VERSION_STRING];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Get_library_version(version, &length);
  CHECK(level >= MPI_THREAD_FUNNELED && strstr(version, "Hawser") != NULL);
  learn_ranks();
  statuses();
  callbacks();
  reduce_at_absolute_addresses();
  window_and_file();
  printf("rank %d passed\n", rank);
  return MPI_Finalize();
}
