/* Communicators, attributes, error handlers, windows and files, for four ranks. With an argument,
   it leaves out what a job with replicas does not have. */
#include "check.h"

static int deletions, last_error;

static int add_one(MPI_Comm comm, int keyval, void *state, void *value, void *copy, int *keeps) {
  (void)comm, (void)keyval, (void)state;
  *(char **)copy = (char *)value + 1;
  *keeps = 1;
  return MPI_SUCCESS;
}

static int count_deletion(MPI_Comm comm, int keyval, void *value, void *state) {
  (void)keyval, (void)value;
  *(int *)state += 1;
  return MPI_Barrier(comm);
}

static void note_error(MPI_Comm *comm, int *code, ...) {
  CHECK(*comm != WORLD);
  last_error = *code;
}

static void callbacks(void) {
  static char values[2];
  char *value;
  int keyval, found, *bound;
  MPI_Comm copy;
  MPI_Comm_create_keyval(add_one, count_deletion, &keyval, &deletions);
  MPI_Comm_set_attr(MPI_COMM_SELF, keyval, values);
  MPI_Comm_dup(MPI_COMM_SELF, &copy);
  MPI_Comm_get_attr(copy, keyval, &value, &found);
  CHECK(found && value == values + 1);
  MPI_Comm_free_keyval(&keyval);
  MPI_Comm_get_attr(WORLD, MPI_TAG_UB, &bound, &found);
  CHECK(found && *bound >= 32767);

  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(note_error, &handler);
  MPI_Comm_set_errhandler(copy, handler);
  MPI_Errhandler_free(&handler);
  int code = MPI_Send(values, 1, MPI_CHAR, 5, 0, copy);
  CHECK(class_of(code) == MPI_ERR_RANK && class_of(last_error) == MPI_ERR_RANK);
  MPI_Request barrier;
  MPI_Ibarrier(copy, &barrier);
  CHECK(class_of(MPI_Cancel(&barrier)) == MPI_ERR_REQUEST);
  CHECK(class_of(last_error) == MPI_ERR_REQUEST);
  MPI_Wait(&barrier, MPI_STATUS_IGNORE);
  MPI_Comm_free(&copy);
  CHECK(deletions == 1 && copy == MPI_COMM_NULL);
}

static void communicators(void) {
  MPI_Comm half, inter, pair, grid;
  int size, other = -1, below, above;
  MPI_Comm_split(WORLD, rank / 2, -rank, &half);
  MPI_Intercomm_create(half, 0, WORLD, rank < 2 ? 3 : 1, 0, &inter);
  MPI_Comm_split(inter, rank == 3 ? MPI_UNDEFINED : rank % 2, 0, &pair);
  CHECK((pair == MPI_COMM_NULL) == (rank % 2 == 1));
  if (pair != MPI_COMM_NULL) {
    MPI_Comm_remote_size(pair, &size);
    MPI_Allgather(&rank, 1, MPI_INT, &other, 1, MPI_INT, pair);
    CHECK(size == 1 && other == 2 - rank);
  }
  MPI_Comm_split_type(inter, rank == 0 ? MPI_UNDEFINED : MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                      &pair);
  if (rank > 0) {
    MPI_Comm_remote_size(pair, &size);
    CHECK(size == (rank == 1 ? 2 : 1));
  }
  MPI_Cart_create(WORLD, 1, &ranks, (int[]){0}, 0, &grid);
  MPI_Cart_shift(grid, 0, 1, &below, &above);
  CHECK(below == (rank == 0 ? MPI_PROC_NULL : previous));
  CHECK(above == (next == 0 ? MPI_PROC_NULL : next));
}

static void windows(void) {
  MPI_Win win;
  int *cell, one = 1, before, found;
  MPI_Aint *size;
  MPI_Win_allocate(2 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cell, &win);
  MPI_Win_get_attr(win, MPI_WIN_SIZE, &size, &found);
  cell[1] = 0;
  MPI_Win_fence(0, win);
  MPI_Put(&rank, 1, MPI_INT, next, 0, 1, MPI_INT, win);
  MPI_Win_fence(MPI_MODE_NOSUCCEED, win);
  CHECK(cell[0] == previous && *size == 2 * sizeof(int));
  MPI_Win_lock(MPI_LOCK_SHARED, 0, 0, win);
  MPI_Fetch_and_op(&one, &before, MPI_INT, 0, 1, MPI_SUM, win);
  MPI_Win_unlock(0, win);
  MPI_Allreduce(MPI_IN_PLACE, &before, 1, MPI_INT, MPI_SUM, WORLD);
  CHECK(before == 0 + 1 + 2 + 3);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  CHECK(class_of(MPI_Win_fence(MPI_MODE_NOCHECK, win)) == MPI_ERR_ASSERT);
  MPI_Win_free(&win);
}

static void shared_window(int expected_sharers) {
  MPI_Comm host;
  MPI_Win win;
  MPI_Aint bytes;
  int sharers, place, unit, *own, *first;
  MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
  MPI_Comm_size(host, &sharers);
  MPI_Comm_rank(host, &place);
  MPI_Win_allocate_shared(sizeof(int), sizeof(int), MPI_INFO_NULL, host, &own, &win);
  MPI_Win_shared_query(win, 0, &bytes, &unit, &first);
  *own = 100 + place;
  MPI_Win_fence(0, win);
  CHECK(sharers == expected_sharers && own == first + place && first[sharers - 1] == 99 + sharers);
  MPI_Win_free(&win);
}

/* Only a program that asks for its errors hears of it. */
static void unreceived_message(MPI_Errhandler handler, int expected) {
  MPI_Comm copy;
  MPI_Comm_dup(WORLD, &copy);
  MPI_Comm_set_errhandler(copy, handler);
  MPI_Send(&rank, 1, MPI_INT, next, 0, copy);
  MPI_Probe(previous, 0, copy, MPI_STATUS_IGNORE);
  CHECK(class_of(MPI_Comm_free(&copy)) == expected && copy == MPI_COMM_NULL);
}

static void dynamic_window(void) {
  MPI_Win win;
  MPI_Aint own, theirs;
  int cell = -1;
  MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &win);
  MPI_Win_attach(win, &cell, sizeof cell);
  MPI_Get_address(&cell, &own);
  MPI_Sendrecv(&own, 1, MPI_AINT, previous, 0, &theirs, 1, MPI_AINT, next, 0, WORLD,
               MPI_STATUS_IGNORE);
  MPI_Win_fence(0, win);
  MPI_Put(&rank, 1, MPI_INT, next, theirs, 1, MPI_INT, win);
  MPI_Win_fence(0, win);
  CHECK(cell == previous);
  MPI_Win_detach(win, &cell);

  /* One access may span regions that touch, and skip what lies between others. */
  int cells[] = {0, 0, 0, 0}, values[] = {1, 2, 4};
  MPI_Datatype gapped;
  MPI_Type_create_indexed_block(3, 1, (int[]){0, 1, 3}, MPI_INT, &gapped);
  MPI_Type_commit(&gapped);
  MPI_Win_attach(win, &cells[0], sizeof(int));
  MPI_Win_attach(win, &cells[1], sizeof(int));
  MPI_Win_attach(win, &cells[3], sizeof(int));
  MPI_Get_address(cells, &own);
  MPI_Sendrecv(&own, 1, MPI_AINT, previous, 0, &theirs, 1, MPI_AINT, next, 0, WORLD,
               MPI_STATUS_IGNORE);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_fence(0, win);
  CHECK(MPI_Accumulate(values, 2, MPI_INT, next, theirs, 2, MPI_INT, MPI_SUM, win) == MPI_SUCCESS);
  CHECK(MPI_Accumulate(values, 3, MPI_INT, next, theirs, 1, gapped, MPI_SUM, win) == MPI_SUCCESS);
  CHECK(class_of(MPI_Put(values, 3, MPI_INT, next, theirs, 3, MPI_INT, win)) == MPI_ERR_RMA_RANGE);
  MPI_Win_fence(0, win);
  CHECK(memcmp(cells, (int[]){2, 4, 0, 4}, sizeof cells) == 0);
  MPI_Type_free(&gapped);
  MPI_Win_free(&win);
}

static void files(void) {
  MPI_File file;
  MPI_Datatype column;
  MPI_Status status;
  int out[] = {rank, 4 + rank}, in[9], count;
  CHECK(class_of(MPI_File_open(WORLD, "absent", MPI_MODE_RDONLY, MPI_INFO_NULL, &file)) ==
        MPI_ERR_NO_SUCH_FILE);
  MPI_File_open(WORLD, "größe", MPI_MODE_CREATE | MPI_MODE_RDWR | MPI_MODE_DELETE_ON_CLOSE,
                MPI_INFO_NULL, &file);
  MPI_Type_create_subarray(2, (int[]){2, 4}, (int[]){2, 1}, (int[]){0, rank}, MPI_ORDER_C, MPI_INT,
                           &column);
  MPI_Type_commit(&column);
  MPI_File_set_view(file, 0, MPI_INT, column, "native", MPI_INFO_NULL);
  MPI_File_write_all(MPI_File_f2c(MPI_File_c2f(file)), out, 2, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "native", MPI_INFO_NULL);
  MPI_File_read_at_all(file, 0, in, 9, MPI_INT, &status);
  MPI_Get_count(&status, MPI_INT, &count);
  CHECK(count == 8 && memcmp(in, (int[]){0, 1, 2, 3, 4, 5, 6, 7}, 8 * sizeof(int)) == 0);

  MPI_Request read;
  MPI_File_iread_at(file, 0, in, 1, MPI_INT, &read);
  CHECK(MPI_Cancel(&read) == MPI_SUCCESS);
  MPI_Wait(&read, MPI_STATUS_IGNORE);
  MPI_File_read_all_begin(file, in, 1, MPI_INT);
  CHECK(class_of(MPI_File_close(&file)) == MPI_ERR_IO);
  CHECK(class_of(MPI_File_write_all_end(file, in, &status)) == MPI_ERR_IO);
  CHECK(MPI_File_read_all_end(file, in, &status) == MPI_SUCCESS);
  CHECK(MPI_File_close(&file) == MPI_SUCCESS && file == MPI_FILE_NULL);
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  learn_ranks();
  callbacks();
  communicators();
  unreceived_message(MPI_ERRORS_ARE_FATAL, MPI_SUCCESS);
#ifndef OPEN_MPI
  unreceived_message(MPI_ERRORS_RETURN, MPI_ERR_OTHER);
#endif
  windows();
  shared_window(argc > 1 ? 1 : ranks);
  if (argc == 1) {
    dynamic_window();
  }
  files();
  MPI_Finalize();
  CHECK(deletions == 2);
  printf("rank %d passed\n", rank);
  return 0;
}
