/* Rank 1 dies, and the others go on. The argument names the scene. */
#include "check.h"

#include <signal.h>

static void lose_rank_1(void) {
  if (rank == 1) {
    raise(SIGKILL);
  }
}

static void calls(void) {
  int value, flag = 1, count, failed_rank;
  MPI_Request any;
  MPI_Group failed, world;
  MPI_Irecv(&value, 1, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, &any);
  lose_rank_1();
  CHECK(class_of(MPI_Recv(&count, 1, MPI_INT, 1, 0, WORLD, MPI_STATUS_IGNORE)) ==
        MPIX_ERR_PROC_FAILED);
  CHECK(class_of(MPI_Ssend(&count, 1, MPI_INT, 1, 0, WORLD)) == MPIX_ERR_PROC_FAILED);
  CHECK(class_of(MPI_Wait(&any, MPI_STATUS_IGNORE)) == MPIX_ERR_PROC_FAILED_PENDING);
  CHECK(class_of(MPIX_Comm_agree(WORLD, &flag)) == MPIX_ERR_PROC_FAILED && flag == 1);

  MPIX_Comm_get_failed(WORLD, &failed);
  MPI_Comm_group(WORLD, &world);
  MPI_Group_translate_ranks(failed, 1, (int[]){0}, world, &failed_rank);
  MPIX_Comm_ack_failed(WORLD, ranks, &count);
  CHECK(failed_rank == 1 && count == 1);
  flag = rank == 0 ? 6 : 3;
  CHECK(MPIX_Comm_agree(WORLD, &flag) == MPI_SUCCESS && flag == 2);
  MPI_Send(&rank, 1, MPI_INT, 2 - rank, 1, WORLD);
  CHECK(MPI_Wait(&any, MPI_STATUS_IGNORE) == MPI_SUCCESS && value == 2 - rank);

  MPIX_Comm_agree(WORLD, &flag);
  if (rank == 0) {
    MPIX_Comm_revoke(WORLD);
  }
  CHECK(class_of(MPI_Recv(&value, 1, MPI_INT, 2 - rank, 2, WORLD, MPI_STATUS_IGNORE)) ==
        MPIX_ERR_REVOKED);
}

static void window_and_file(void) {
  int *cell;
  MPI_Win window;
  MPI_File file;
  MPI_Win_allocate(sizeof(int), sizeof(int), MPI_INFO_NULL, WORLD, &cell, &window);
  MPI_Win_set_errhandler(window, MPI_ERRORS_RETURN);
  MPI_File_open(WORLD, "file", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPIX_Comm_agree(WORLD, (int[]){1});
  lose_rank_1();
  CHECK(class_of(MPI_Win_fence(0, window)) == MPIX_ERR_PROC_FAILED);
  CHECK(class_of(MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE)) ==
        MPIX_ERR_PROC_FAILED);
}

/* Far more than a flow-control window goes to communicators on which nothing is received. */
static void revoked_often(void) {
  static char data[4000];
  lose_rank_1();
  for (int round = 0; round < 300; round++) {
    MPI_Comm comm;
    MPI_Request requests[20];
    MPIX_Comm_shrink(WORLD, &comm);
    for (int i = 0; i < 20; i++) {
      MPI_Isend(data, sizeof data, MPI_BYTE, rank == 0, 0, comm, &requests[i]);
    }
    MPIX_Comm_revoke(comm);
    MPI_Waitall(20, requests, (MPI_Status[20]){0});
    CHECK(MPI_Comm_free(&comm) == MPI_SUCCESS);
  }
}

static void add_up(MPI_Comm comm, int expected) {
  int sum;
  CHECK(MPI_Allreduce((int[]){1}, &sum, 1, MPI_INT, MPI_SUM, comm) == 0 && sum == expected);
}

static void refill(char **argv, MPI_Comm parents) {
  MPI_Comm survivors, both = parents, all;
  if (parents == MPI_COMM_NULL) {
    lose_rank_1();
    MPIX_Comm_shrink(WORLD, &survivors);
    CHECK(MPI_Comm_spawn(argv[0], argv + 1, 1, MPI_INFO_NULL, 0, survivors, &both,
                         MPI_ERRCODES_IGNORE) == MPI_SUCCESS);
  }
  MPI_Intercomm_merge(both, parents != MPI_COMM_NULL, &all);
  MPI_Comm_set_errhandler(all, MPI_ERRORS_RETURN);
  add_up(all, 3);
  /* The newcomer may fail as well. */
  MPIX_Comm_agree(all, (int[]){1});
  if (parents != MPI_COMM_NULL) {
    raise(SIGKILL);
  }
  MPIX_Comm_shrink(all, &survivors);
  add_up(survivors, 2);
}

int main(int argc, char **argv) {
  MPI_Comm parents, survivors;
  MPI_Init(&argc, &argv);
  MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
  MPI_Comm_get_parent(&parents);
  learn_ranks();
  if (strcmp(argv[1], "calls") == 0) {
    calls();
  } else if (strcmp(argv[1], "window") == 0) {
    window_and_file();
  } else if (strcmp(argv[1], "revoked") == 0) {
    revoked_often();
  } else {
    refill(argv, parents);
  }
  MPIX_Comm_shrink(WORLD, &survivors);
  add_up(survivors, 2);
  printf("rank %d passed\n", rank);
  return MPI_Finalize();
}
