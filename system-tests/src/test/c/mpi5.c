/* What MPI 4 and 5 have added, and the tool interface. */
#include "check.h"

#include <arpa/inet.h>
#include <unistd.h>

/* It comes before MPI_Init, and lasts beyond it. */
static MPI_Comm open_session(MPI_Session *session) {
  MPI_Group group;
  MPI_Comm comm;
  int sets, size;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_RETURN, session);
  MPI_Session_get_num_psets(*session, MPI_INFO_NULL, &sets);
  CHECK(sets == 2);
  CHECK(class_of(MPI_Group_from_session_pset(*session, "mpi://NONE", &group)) == MPI_ERR_ARG);
  MPI_Group_from_session_pset(*session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "all", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Group_free(&group);
  MPI_Allreduce((int[]){1}, &ranks, 1, MPI_INT, MPI_SUM, comm);
  MPI_Comm_size(comm, &size);
  CHECK(ranks == size);
  return comm;
}

static void partitions(void) {
  int sent[12] = {0}, got[12], arrived = 0;
  MPI_Request requests[2];
  MPI_Psend_init(sent, 4, 3, MPI_INT, next, 1, WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Precv_init(got, 2, 6, MPI_INT, previous, 1, WORLD, MPI_INFO_NULL, &requests[1]);
  for (int round = 0; round < 3; round++) {
    MPI_Startall(2, requests);
    for (int i = 0; i < 12; i++) {
      sent[i] = rank + round * i;
    }
    MPI_Pready(3, requests[0]);
    MPI_Pready_range(0, 1, requests[0]);
    MPI_Pready_list(1, (int[]){2}, requests[0]);
    for (arrived = 0; !arrived;) {
      MPI_Parrived(requests[1], 1, &arrived);
    }
    CHECK(got[11] == previous + round * 11);
    MPI_Waitall(2, requests, (MPI_Status[2]){0});
    CHECK(got[1] == previous + round);
  }
  MPI_Request_free(&requests[0]);
  MPI_Request_free(&requests[1]);
}

static void exchange_and_look(void) {
  int value = rank, done = 0, index;
  MPI_Request request;
  MPI_Status status;
  MPI_Isendrecv_replace(&value, 1, MPI_INT, next, 2, previous, 2, WORLD, &request);
  while (!done) {
    MPI_Request_get_status_any(1, &request, &index, &done, &status);
  }
  CHECK(index == 0 && status.MPI_SOURCE == previous && request != MPI_REQUEST_NULL);
  MPI_Wait(&request, &status);
  CHECK(value == previous);
}

static void buffers(void) {
  enum { LONG = 1 << 18 };
  static int data[LONG];
  void *buffer;
  int size;
  MPI_Request flushed;
  MPI_Comm_attach_buffer(WORLD, MPI_BUFFER_AUTOMATIC, 0);
  data[LONG - 1] = rank;
  MPI_Bsend(data, LONG, MPI_INT, next, 3, WORLD);
  MPI_Comm_iflush_buffer(WORLD, &flushed);
  MPI_Recv(data, LONG, MPI_INT, previous, 3, WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&flushed, MPI_STATUS_IGNORE);
  MPI_Comm_detach_buffer(WORLD, &buffer, &size);
  CHECK(data[LONG - 1] == previous && buffer == MPI_BUFFER_AUTOMATIC);
}

static void errors(void) {
  int error_class, code;
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  MPI_Add_error_class(&error_class);
  MPI_Add_error_code(error_class, &code);
  CHECK(MPI_Remove_error_class(error_class) != MPI_SUCCESS);
  CHECK(MPI_Remove_error_code(code) == MPI_SUCCESS);
  CHECK(MPI_Remove_error_class(error_class) == MPI_SUCCESS);
}

static void tools(int replicas) {
  int level, index, count, value;
  MPI_T_cvar_handle setting;
  MPI_T_init_thread(MPI_THREAD_SINGLE, &level);
  CHECK(MPI_T_cvar_get_index("hawser_replicas", &index) == MPI_SUCCESS);
  MPI_T_cvar_handle_alloc(index, NULL, &setting, &count);
  MPI_T_cvar_read(setting, &value);
  CHECK(count == 1 && value == replicas);
  CHECK(MPI_T_cvar_write(setting, &value) == MPI_T_ERR_CVAR_SET_NEVER);

  MPI_T_pvar_session session;
  MPI_T_pvar_handle counter;
  unsigned long long before, after;
  MPI_T_pvar_session_create(&session);
  CHECK(MPI_T_pvar_get_index("hawser_messages_sent", MPI_T_PVAR_CLASS_COUNTER, &index) == 0);
  MPI_T_pvar_handle_alloc(session, index, NULL, &counter, &count);
  MPI_T_pvar_start(session, counter);
  MPI_T_pvar_read(session, counter, &before);
  for (int i = 0; i < 5; i++) {
    MPI_Sendrecv(&rank, 1, MPI_INT, next, 4, &value, 1, MPI_INT, previous, 4, WORLD,
                 MPI_STATUS_IGNORE);
  }
  MPI_T_pvar_read(session, counter, &after);
  CHECK(after == before + 5);
  MPI_T_finalize();
}

/* A representation in which an int takes one byte. */
static int one_byte(MPI_Datatype type, MPI_Aint *extent, void *state) {
  (void)type, (void)state;
  *extent = 1;
  return MPI_SUCCESS;
}

static int narrow(void *user, MPI_Datatype type, int count, void *file, MPI_Offset at,
                  void *state) {
  (void)type, (void)state;
  for (int i = 0; i < count; i++) {
    ((char *)file)[i] = (char)((int *)user)[at + i];
  }
  return MPI_SUCCESS;
}

static int widen(void *user, MPI_Datatype type, int count, void *file, MPI_Offset at, void *state) {
  (void)type, (void)state;
  for (int i = 0; i < count; i++) {
    ((int *)user)[at + i] = ((char *)file)[i];
  }
  return MPI_SUCCESS;
}

static void own_representation(void) {
  MPI_File file;
  MPI_Offset size;
  int got[2];
  MPI_Register_datarep("bytes", widen, narrow, one_byte, NULL);
  MPI_File_open(WORLD, "narrow", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_set_errhandler(file, MPI_ERRORS_ARE_FATAL);
  MPI_File_set_view(file, 0, MPI_INT, MPI_INT, "bytes", MPI_INFO_NULL);
  MPI_File_write_at_all(file, 2 * rank, (int[]){rank, 99}, 2, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_sync(file);
  MPI_Barrier(WORLD);
  MPI_File_read_at(file, 2 * next, got, 2, MPI_INT, MPI_STATUS_IGNORE);
  MPI_File_get_size(file, &size);
  CHECK(got[0] == next && got[1] == 99 && size == 2 * ranks);
  MPI_File_close(&file);
}

static void join_over_a_socket(void) {
  struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t length = sizeof address;
  int end = socket(AF_INET, SOCK_STREAM, 0), other = -1;
  if (rank == 0) {
    CHECK(bind(end, (void *)&address, length) == 0 && listen(end, 1) == 0);
    getsockname(end, (void *)&address, &length);
    MPI_Send(&address, sizeof address, MPI_BYTE, 1, 5, WORLD);
    end = accept(end, NULL, NULL);
  } else {
    MPI_Recv(&address, sizeof address, MPI_BYTE, 0, 5, WORLD, MPI_STATUS_IGNORE);
    CHECK(connect(end, (void *)&address, length) == 0);
  }
  MPI_Comm both;
  MPI_Comm_join(end, &both);
  MPI_Sendrecv(&rank, 1, MPI_INT, 0, 0, &other, 1, MPI_INT, 0, 0, both, MPI_STATUS_IGNORE);
  CHECK(other == 1 - rank);
  MPI_Comm_disconnect(&both);
  close(end);
}

static void kinds_of_collectives_interleave(void) {
  for (int turn = 0; turn < 8; turn++) {
    int sum = 0;
    MPI_Request request;
    if (rank == 0) {
      MPI_Barrier(WORLD);
    }
    MPI_Iallreduce(&turn, &sum, 1, MPI_INT, MPI_SUM, WORLD, &request);
    if (rank != 0) {
      MPI_Barrier(WORLD);
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK(sum == turn * ranks);
  }
}

int main(int argc, char **argv) {
  MPI_Session session;
  MPI_Comm comm = open_session(&session);
  MPI_Init(&argc, &argv);
  learn_ranks();
  partitions();
  kinds_of_collectives_interleave();
  exchange_and_look();
  buffers();
  errors();
  tools(argc > 1 ? 2 : 1);
  own_representation();
  if (argc == 1 && rank < 2) {
    join_over_a_socket();
  }
#ifndef MPI_ABI_VERSION
  CHECK(MPIX_Query_cuda_support() == 0);
#endif
  MPI_Finalize();
  MPI_Barrier(comm);
  MPI_Comm_free(&comm);
  printf("rank %d passed\n", rank);
  return MPI_Session_finalize(&session);
}
