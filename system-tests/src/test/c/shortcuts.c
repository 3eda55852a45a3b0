/* Repeats calls until the library's shortcuts take them, and disturbs them in every way that hands
   one over to Java. The argument "threads" adds a second thread, and "stuck" ends in a deadlock. */
#include "check.h"
#include "delay.h"

#include <fenv.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPEATS = 24, ROUNDS = 150, MOST_RANKS = 8, LONGEST = 40000, MANY = 150, WARM = 600 };

/* The same on all ranks. */
static unsigned seed = 1;
static int *out, *in;

static int draw(int limit) { return rand_r(&seed) % limit; }

static int value(int from, int turn, int index) { return from * 1000003 + turn * 101 + index; }

static void fill(int turn, int count) {
  for (int i = 0; i < count; i++) {
    out[i] = value(rank, turn, i);
    in[i] = -1;
  }
}

static void expect(const int *data, int from, int turn, int first, int count) {
  for (int i = 0; i < count; i++) {
    CHECK(data[i] == value(from, turn, first + i));
  }
}

static void expect_status(const MPI_Status *status, int source, int tag, int count) {
  int received = -1;
  MPI_Get_count(status, MPI_INT, &received);
  CHECK(status->MPI_SOURCE == source && status->MPI_TAG == tag && received == count);
}

/* A long delay outlasts a shortcut's wait, and a probe ends the loan on one rank alone. */
static void disturb(void) {
  int kind = draw(400);
  int flag = 0;
  if (draw(ranks) != rank) {
    return;
  } else if (kind == 0) {
    delay_millis(8);
  } else if (kind < 8) {
    MPI_Iprobe(MPI_ANY_SOURCE, 99, WORLD, &flag, MPI_STATUS_IGNORE);
  }
}

static void finish(MPI_Request *request, int way) {
  disturb();
  for (int is_done = way != 0; !is_done;) {
    MPI_Test(request, &is_done, MPI_STATUS_IGNORE);
  }
  MPI_Wait(request, MPI_STATUS_IGNORE);
  CHECK(*request == MPI_REQUEST_NULL);
}

static void shift(MPI_Comm comm, int turn, int count, int way) {
  MPI_Status statuses[2];
  MPI_Request requests[2];
  fill(turn, count);
  if (way == 0) {
    MPI_Sendrecv(out, count, MPI_INT, next, turn, in, count + 3, MPI_INT, previous, MPI_ANY_TAG,
                 comm, statuses);
  } else if (way == 1) {
    MPI_Isend(out, count, MPI_INT, next, turn, comm, &requests[1]);
    MPI_Recv(in, count, MPI_INT, previous, turn, comm, statuses);
    finish(&requests[1], turn % 2);
  } else {
    MPI_Irecv(in, count, MPI_INT, previous, turn, comm, &requests[0]);
    disturb();
    (way == 2 ? MPI_Isend : MPI_Issend)(out, count, MPI_INT, next, turn, comm, &requests[1]);
    MPI_Waitall(2, requests, statuses);
  }
  expect_status(statuses, previous, turn, count);
  expect(in, previous, turn, 0, count);
}

/* Messages come in the reverse of their tags' order, and a receive for any tag is the oldest. */
static void match_in_order(MPI_Comm comm, int turn, int count, int way) {
  MPI_Request requests[MANY];
  MPI_Status statuses[MANY];
  count = way == 0 ? MANY : 2 + count % 9;
  fill(turn, count);
  for (int i = 0; i < count; i++) {
    MPI_Irecv(&in[i], 1, MPI_INT, previous, i == 0 ? MPI_ANY_TAG : i - 1, comm, &requests[i]);
  }
  for (int i = count - 1; i >= 0; i--) {
    MPI_Send(&out[(i + 1) % count], 1, MPI_INT, next, i, comm);
  }
  disturb();
  MPI_Waitall(count, requests, statuses);
  expect_status(&statuses[0], previous, count - 1, 1);
  expect(in, previous, turn, 0, count);
}

static void reduce(MPI_Comm comm, int turn, int count, int way) {
  MPI_Request request;
  fill(turn, count);
  if (way == 0) {
    memcpy(in, out, count * sizeof *in);
    MPI_Allreduce(MPI_IN_PLACE, in, count, MPI_INT, MPI_SUM, comm);
  } else if (way == 1) {
    MPI_Iallreduce(out, in, count, MPI_INT, MPI_SUM, comm, &request);
    finish(&request, turn % 3);
  } else if (way == 2) {
    MPI_Reduce(out, in, count, MPI_INT, MPI_SUM, ranks - 1, comm);
  } else {
    MPI_Scan(out, in, count, MPI_INT, MPI_SUM, comm);
  }
  int terms = way == 3 ? rank + 1 : ranks;
  for (int i = 0; i < count && (way != 2 || rank == ranks - 1); i++) {
    CHECK(in[i] == terms * value(0, turn, i) + terms * (terms - 1) / 2 * value(1, 0, 0));
  }
}

static void spread(MPI_Comm comm, int turn, int count, int way) {
  MPI_Request requests[2];
  int root = turn / 8 % ranks;
  fill(turn, count * ranks);
  if (way == 0) {
    MPI_Bcast(out, count, MPI_INT, root, comm);
    expect(out, root, turn, 0, count);
  } else if (way == 1) {
    MPI_Scatter(out, count, MPI_INT, in, count, MPI_INT, root, comm);
    expect(in, root, turn, rank * count, count);
  } else {
    MPI_Ibarrier(comm, &requests[0]);
    (way == 2 ? MPI_Ialltoall : MPI_Iallgather)(out, count, MPI_INT, in, count, MPI_INT, comm,
                                                &requests[1]);
    finish(&requests[turn % 2], 1);
    finish(&requests[1 - turn % 2], turn % 5);
    for (int from = 0; from < ranks; from++) {
      expect(&in[from * count], from, turn, way == 2 ? rank * count : 0, count);
    }
  }
}

/* The arguments stay the same, and what their arrays say does not. */
static void gather_unevenly(MPI_Comm comm, int turn, int count, int way) {
  static int counts[MOST_RANKS], starts[MOST_RANKS];
  for (int from = 0; from < ranks; from++) {
    counts[from] = count;
    starts[from] = (from + way + turn / 8) % ranks * count;
  }
  fill(turn, count);
  MPI_Allgatherv(out, count, MPI_INT, in, counts, starts, MPI_INT, comm);
  for (int from = 0; from < ranks; from++) {
    expect(&in[starts[from]], from, turn, 0, count);
  }
}

static void mix(void) {
  static void (*const patterns[])(MPI_Comm, int, int, int) = {
      shift, shift, match_in_order, reduce, spread, reduce, gather_unevenly};
  static const int counts[] = {0, 1, 1, 6, 7, 100, 2048, 2049, 8000, 16384, LONGEST};
  MPI_Comm comm;
  MPI_Comm_dup(WORLD, &comm);
  for (int round = 0; round < ROUNDS; round++) {
    int pattern = draw(sizeof patterns / sizeof *patterns);
    int count = counts[draw(sizeof counts / sizeof *counts)];
    int way = draw(4);
    for (int turn = 0; turn < REPEATS; turn++) {
      disturb();
      patterns[pattern](comm, turn, count, way);
    }
    if (draw(20) == 0) {
      MPI_Comm_free(&comm);
      MPI_Comm_dup(WORLD, &comm);
    }
  }
}

/* Ends when each rank has had a request from a shortcut, whose handles Java never gives. */
static void warm_up(void) {
  enum { HELD = 0xf4 >> 2 };
  for (int turn = 0, seen = 0, all = 0; turn < WARM || all != 3; turn++) {
    MPI_Request requests[2];
    MPI_Irecv(in, 1, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Ibarrier(WORLD, &requests[1]);
    seen |= ((unsigned)requests[0] >> 26 == HELD) | ((unsigned)requests[1] >> 26 == HELD) << 1;
    MPI_Send(out, 1, MPI_INT, next, 0, WORLD);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
    MPI_Allreduce(&seen, &all, 1, MPI_INT, MPI_BAND, WORLD);
    CHECK(turn < 100 * WARM);
  }
}

/* More than a window's worth each way, with no call between that would enter Java. */
static void acknowledge(void) {
  for (int turn = 0; turn < 1500; turn++) {
    MPI_Sendrecv(out, 4000, MPI_INT, next, 0, in, 4000, MPI_INT, previous, 0, WORLD,
                 MPI_STATUS_IGNORE);
  }
  shift(WORLD, 1, 10, 3);
}

/* One number at a time is combined by Java, and a vector by the library. */
static void combine_as_java_does(void) {
  enum { KINDS = 8, COUNT = KINDS * KINDS };
  static const double numbers[KINDS] = {0, -0.0, 1, -7.1, 1e-310, 3e9, INFINITY, NAN};
  static const MPI_Datatype types[] = {MPI_FLOAT, MPI_DOUBLE, MPI_INT, MPI_UNSIGNED, MPI_LONG};
  static const MPI_Op ops[] = {MPI_SUM, MPI_PROD, MPI_MAX,  MPI_MIN, MPI_BAND,
                               MPI_BOR, MPI_BXOR, MPI_LAND, MPI_LOR};
  for (int type = 0; type < 5; type++) {
    char left[8 * COUNT + 1], right[8 * COUNT + 1], single[8 * COUNT + 1];
    int size = type == 1 || type == 4 ? 8 : 4;
    for (int op = 0; op < (type < 2 ? 4 : 9); op++) {
      for (int i = 0; i < 2 * COUNT; i++) {
        double number = numbers[i < COUNT ? i / KINDS : i % KINDS];
        float narrow = (float)number;
        memcpy((i < COUNT ? left : right) + 1 + i % COUNT * size,
               size == 8 ? (void *)&number : (void *)&narrow, size);
      }
      memcpy(single + 1, right + 1, COUNT * size);
      for (int at = 1; at < COUNT * size; at += size) {
        MPI_Reduce_local(left + at, single + at, 1, types[type], ops[op]);
      }
      MPI_Reduce_local(left + 1, right + 1, COUNT, types[type], ops[op]);
      CHECK(memcmp(single + 1, right + 1, COUNT * size) == 0);
    }
  }
  double term = rank == 0 ? 1 : 1e-30;
  fesetround(FE_UPWARD);
  for (int turn = 0; turn < WARM; turn++) {
    double sum = 0;
    MPI_Allreduce(&term, &sum, 1, MPI_DOUBLE, MPI_SUM, WORLD);
    CHECK(sum == 1 && fegetround() == FE_UPWARD);
  }
  fesetround(FE_TONEAREST);
}

/* Java makes a type's first call, and the library the later ones. */
static void check_packs_of(MPI_Datatype type) {
  enum { BYTES = 4096, MIDDLE = 1024, START = 3 };
  char items[BYTES], packed[3][BYTES] = {0}, unpacked[3][BYTES] = {0};
  int ends[3] = {START, START, START}, end = START;
  for (int i = 0; i < BYTES; i++) {
    items[i] = (char)(1 + i % 251);
  }
  MPI_Type_commit(&type);
  MPI_Unpack(items, BYTES, &end, unpacked[0] + MIDDLE, 3, type, MPI_COMM_SELF);
  for (int i = 0; i < 3; i++) {
    MPI_Pack(items + MIDDLE, 3, type, packed[i], BYTES, &ends[i], WORLD);
    CHECK(ends[i] == end && memcmp(packed[i], packed[0], BYTES) == 0);
  }
  ends[1] = ends[2] = START;
  MPI_Unpack(items, BYTES, &ends[1], unpacked[1] + MIDDLE, 3, type, WORLD);
  CHECK(ends[1] == end && memcmp(unpacked[1], unpacked[0], BYTES) == 0);
  CHECK(class_of(MPI_Pack(items + MIDDLE, 3, type, packed[0], end - 1, &ends[2], WORLD)) ==
        MPI_ERR_TRUNCATE);
  CHECK(class_of(MPI_Pack(NULL, 3, type, packed[0], BYTES, &ends[2], WORLD)) == MPI_ERR_BUFFER);
  MPI_Datatype stale = type;
  MPI_Type_free(&type);
  CHECK(class_of(MPI_Pack(items + MIDDLE, 3, stale, packed[0], BYTES, &ends[2], WORLD)) ==
        MPI_ERR_TYPE);
  CHECK(ends[2] == START);
}

static void pack_as_java_does(void) {
  MPI_Datatype types[5];
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Type_vector(9, 1, -3, MPI_DOUBLE, &types[0]);
  MPI_Type_indexed(6, (int[]){1, 1, 0, 3, 3, 1}, (int[]){9, 2, 0, 4, 20, -5}, MPI_INT, &types[1]);
  MPI_Type_create_hindexed_block(1, 5, (MPI_Aint[]){24}, MPI_SHORT, &types[2]);
  MPI_Type_create_struct(3, (int[]){1, 2, 1}, (MPI_Aint[]){0, 16, 400},
                         (MPI_Datatype[]){MPI_CHAR, types[1], types[0]}, &types[3]);
  MPI_Type_create_resized(MPI_INT, 0, 12, &types[4]);
  for (int i = 0; i < 5; i++) {
    check_packs_of(types[i]);
  }
}

/* A derived type's handle comes back with another size. */
static void size_as_java_does(void) {
  for (int length = 1; length < REPEATS; length++) {
    MPI_Datatype derived;
    MPI_Count wide = -1;
    int sizes[] = {-1, -1};
    MPI_Type_contiguous(length, MPI_SHORT, &derived);
    MPI_Type_size(derived, &sizes[0]);
    CHECK(sizes[0] == length * (int)sizeof(short));
    MPI_Type_free(&derived);
    MPI_Type_size(MPI_DOUBLE_INT, &sizes[0]);
    MPI_Type_size_c(MPI_DOUBLE, &wide);
    CHECK(sizes[0] == sizeof(double) + sizeof(int) && sizes[1] == -1 && wide == sizeof(double));
  }
}

static void fail_as_java_does(void) {
  MPI_Request request;
  MPI_Status status;
  int was_cancelled = 0;
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  warm_up();
  MPI_Irecv(in, 1, MPI_INT, previous, 0, WORLD, &request);
  MPI_Send(out, 2, MPI_INT, next, 0, WORLD);
  CHECK(class_of(MPI_Wait(&request, &status)) == MPI_ERR_TRUNCATE);
  warm_up();
  MPI_Irecv(in, 1, MPI_INT, previous, 5, WORLD, &request);
  MPI_Request stale = request;
  MPI_Cancel(&request);
  MPI_Wait(&request, &status);
  MPI_Test_cancelled(&status, &was_cancelled);
  CHECK(was_cancelled && class_of(MPI_Wait(&stale, &status)) == MPI_ERR_REQUEST);
  warm_up();
  CHECK(class_of(MPI_Send(out, 1, MPI_INT, ranks, 0, WORLD)) == MPI_ERR_RANK);
  CHECK(class_of(MPI_Send(out, 1, MPI_INT, next, -1, WORLD)) == MPI_ERR_TAG);
  CHECK(class_of(MPI_Send(out, -1, MPI_INT, next, 0, WORLD)) == MPI_ERR_COUNT);
  CHECK(class_of(MPI_Send(NULL, 1, MPI_INT, next, 0, WORLD)) == MPI_ERR_BUFFER);
  MPI_Datatype pair;
  MPI_Type_contiguous(2, MPI_INT, &pair);
  MPI_Type_commit(&pair);
  MPI_Datatype freed = pair;
  MPI_Sendrecv(out, 1, pair, next, 0, in, 1, pair, previous, 0, WORLD, &status);
  MPI_Type_free(&pair);
  CHECK(class_of(MPI_Send(out, 1, freed, next, 0, WORLD)) == MPI_ERR_TYPE);
  for (int turn = 0; turn <= WARM; turn++) {
    int count = turn == WARM && rank == 0 ? 2 : 1;
    int code = MPI_Allreduce(out, in, count, MPI_INT, MPI_MAX, WORLD);
    CHECK((code == MPI_SUCCESS) == (turn < WARM));
  }
}

static void reach_a_window(void) {
  volatile int *cells;
  MPI_Win win;
  MPI_Win_allocate(4 * sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cells, &win);
  MPI_Win_set_errhandler(win, MPI_ERRORS_RETURN);
  MPI_Win_lock(MPI_LOCK_SHARED, next, 0, win);
  for (int turn = 1; turn <= WARM; turn++) {
    int back = 0;
    MPI_Put(&turn, 1, MPI_INT, next, 3, 1, MPI_INT, win);
    MPI_Win_flush(next, win);
    MPI_Get(&back, 1, MPI_INT, next, 3, 1, MPI_INT, win);
    MPI_Win_flush_local(next, win);
    CHECK(back == turn);
  }
  CHECK(class_of(MPI_Put(out, 2, MPI_INT, next, 3, 2, MPI_INT, win)) == MPI_ERR_RMA_RANGE);
  CHECK(class_of(MPI_Get(in, 1, MPI_INT, next, -1, 1, MPI_INT, win)) == MPI_ERR_DISP);
  MPI_Win_unlock(next, win);
  CHECK(class_of(MPI_Put(out, 1, MPI_INT, next, 0, 1, MPI_INT, win)) == MPI_ERR_RMA_SYNC);
  CHECK(class_of(MPI_Win_flush(next, win)) == MPI_ERR_RMA_SYNC);
  while (cells[3] != WARM) {
    delay_millis(1); /* The origin needs no call of its target's. */
  }
  MPI_Win_free(&win);
}

static void fork_a_copy(void) {
  int pipes[2];
  int status = -1;
  char signal = 0;
  out[0] = 1;
  CHECK(pipe(pipes) == 0);
  pid_t child = fork();
  if (child == 0) {
    int is_unchanged = read(pipes[0], &signal, 1) == 1 && out[0] == 1;
    out[0] = 3;
    _exit(is_unchanged ? 0 : 1);
  }
  out[0] = 2;
  CHECK(write(pipes[1], &signal, 1) == 1 && waitpid(child, &status, 0) == child);
  CHECK(status == 0 && out[0] == 2);
}

static void *pass_tokens(void *comm) {
  for (int turn = 0; turn < 300; turn++) {
    int token = -1;
    MPI_Sendrecv(&turn, 1, MPI_INT, next, 0, &token, 1, MPI_INT, previous, 0, *(MPI_Comm *)comm,
                 MPI_STATUS_IGNORE);
    CHECK(token == turn);
    delay_millis(2);
  }
  return NULL;
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "";
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  learn_ranks();
  MPI_Alloc_mem((LONGEST + 3) * MOST_RANKS * sizeof *out, MPI_INFO_NULL, &out);
  in = calloc((LONGEST + 3) * MOST_RANKS, sizeof *in);
  warm_up();
  if (strcmp(scene, "stuck") == 0) {
    for (int turn = 0; turn < WARM + (rank == 0); turn++) {
      MPI_Allreduce(out, in, 1, MPI_INT, MPI_SUM, WORLD);
    }
    MPI_Sendrecv(out, 1, MPI_INT, next, 1, in, 1, MPI_INT, previous, 2, WORLD, MPI_STATUS_IGNORE);
  } else if (strcmp(scene, "threads") == 0) {
    MPI_Comm side;
    pthread_t thread;
    MPI_Comm_dup(WORLD, &side);
    pthread_create(&thread, NULL, pass_tokens, &side);
    mix();
    pthread_join(thread, NULL);
  } else {
    mix();
    acknowledge();
    combine_as_java_does();
    reach_a_window();
    fork_a_copy();
    fail_as_java_does();
    pack_as_java_does();
    size_as_java_does();
  }
  printf("passed\n");
  return MPI_Finalize();
}
