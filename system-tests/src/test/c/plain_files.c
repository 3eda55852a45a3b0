/* Plain files beside MPI. The first argument names the case. */
#define _GNU_SOURCE
#include "delay.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static int rank;

static int replica(void) { return atoi(getenv("HAWSER_REPLICA")); }

static void append_line(const char *name, int number) {
  FILE *file = fopen(name, "a");
  fprintf(file, "%d\n", number);
  fclose(file);
}

static void write_together(const char *name, double value) {
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, name, MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 8 * rank, &value, 1, MPI_DOUBLE, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

static void append(void) {
  for (int step = 0; step < 20; step++) {
    append_line("energy.txt", step);
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

static void tick(int file) {
  if (write(file, "tick\n", 5) != 5) {
    MPI_Abort(MPI_COMM_WORLD, 3);
  }
}

/* Rank 0's leader dies, and its heir is to append what another writer has just appended. */
static void same_bytes(const char *between) {
  int flags = O_WRONLY | O_CREAT | O_APPEND, file = open("ticks", flags, 0666);
  if (rank == 0) {
    tick(file);
    tick(file);
  }
  if (strcmp(between, "own_write") == 0) {
    int other = open("ticks", O_WRONLY);
    lseek(other, 0, SEEK_END);
    tick(file);
    lseek(other, 0, SEEK_END);
    tick(other);
  } else if (strcmp(between, "child") == 0) {
    tick(file);
    if (system("printf 'tick\\n' | dd of=ticks seek=3 bs=5 conv=notrunc status=none") != 0) {
      MPI_Abort(MPI_COMM_WORLD, 3);
    }
  } else {
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1) {
      tick(file);
      tick(file);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    file = strcmp(between, "reopening") == 0 ? open("ticks", flags, 0666) : file;
  }
  if (rank == 0) {
    if (strcmp(between, "barrier") != 0) {
      mkdir("committed", 0777);
    }
    if (replica() == 0) {
      _exit(137);
    }
    tick(file);
  }
}

static void checkpoint_rename(void) {
  for (int step = 0; step < 10; step++) {
    write_together("ckpt.tmp", step);
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 0 && rename("ckpt.tmp", "ckpt") != 0) {
      perror("rename");
      MPI_Abort(MPI_COMM_WORLD, 3);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
}

/* The followers are late. */
static void unlink_then_mpiio(void) {
  for (int step = 0; step < 10; step++) {
    char name[32];
    sprintf(name, "out.%d.dat", step);
    delay_millis(20 * replica());
    if (rank == 0) {
      unlink(name);
    }
    MPI_Barrier(MPI_COMM_WORLD);
    write_together(name, step + rank);
  }
}

static void add_and_log(void *in, void *in_out, int *count, MPI_Datatype *type) {
  (void)count, (void)type;
  *(int *)in_out += *(int *)in + (time(NULL) < 0);
  append_line(rank == 0 ? "op.0" : "op.1", *(int *)in_out);
}

static void user_operation(void) {
  MPI_Op op;
  MPI_Op_create(add_and_log, 1, &op);
  for (int step = 0; step < 5; step++) {
    int sum;
    MPI_Allreduce(&step, &sum, 1, MPI_INT, op, MPI_COMM_WORLD);
  }
}

/* The leader dies while it holds a lock for which nobody else has asked. */
static void lock(void) {
  int holder = open("lock", O_RDWR | O_CREAT, 0666), other = open("lock", O_RDWR);
  flock(holder, LOCK_EX);
  mkdir("committed", 0777);
  if (replica() == 0) {
    _exit(137);
  }
  printf("still locked: %d\n", flock(other, LOCK_EX | LOCK_NB) != 0);
}

/* Rank 0 waits for its input while it holds the lock that rank 1 wants. */
static void patience(void) {
  int file = open("lock", O_RDWR | O_CREAT, 0666);
  if (rank == 0) {
    flock(file, LOCK_EX);
    puts("locked");
  }
  MPI_Barrier(MPI_COMM_WORLD);
  flock(file, LOCK_EX);
  append_line("lock", getchar());
  close(file);
}

static void renamed_while_open(void) {
  MPI_File file;
  MPI_File_open(MPI_COMM_SELF, "old", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_set_errhandler(file, MPI_ERRORS_RETURN);
  rename("old", "new");
  if (replica() == 0) {
    _exit(137);
  }
  MPI_File_write(file, "lost", 4, MPI_CHAR, MPI_STATUS_IGNORE);
}

static void writable_mapping(void) {
  int file = open("result", O_RDWR | O_CREAT, 0666);
  if (ftruncate(file, 1) == 0) {
    *(char *)mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0) += '1';
  }
}

static void own_socket(void) {
  struct sockaddr_in here = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  int server = socket(AF_INET, SOCK_STREAM, 0);
  if (bind(server, (struct sockaddr *)&here, sizeof here) == 0 && listen(server, 1) == 0) {
    append_line("result", 1);
  }
}

static void datagram(void) {
  struct sockaddr_in here = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
  socklen_t size = sizeof here;
  int own = socket(AF_INET, SOCK_DGRAM, 0);
  if (bind(own, (struct sockaddr *)&here, size) == 0 &&
      getsockname(own, (struct sockaddr *)&here, &size) == 0 &&
      connect(own, (struct sockaddr *)&here, size) == 0) {
    append_line("result", write(own, "x", 1));
  }
}

static void named_pipe(void) {
  mkfifo("pipe", 0666);
  close(open("pipe", O_RDWR));
  append_line("result", 1);
}

static void other_data(void) { append_line("result", 1 + replica()); }

static void other_name(void) { append_line(replica() == 0 ? "result" : "other", 1); }

static void follower_alone(void) {
  if (replica() == 1) {
    append_line("other", 1);
  }
  MPI_Sendrecv_replace(&rank, 1, MPI_INT, 0, 0, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  getchar(); /* The input ends when the follower has been given up. */
  append_line("result", 1);
}

/* One twin stops for good between two file calls, with no MPI call to tell them apart. */
static void stuck(int victim) {
  append_line("steps", 1);
  while (replica() == victim) {
    pause();
  }
  rename("steps", "done");
  append_line("done", 2);
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {{"append", append},
               {"checkpoint_rename", checkpoint_rename},
               {"unlink_then_mpiio", unlink_then_mpiio},
               {"user_operation", user_operation},
               {"lock", lock},
               {"patience", patience},
               {"renamed_while_open", renamed_while_open},
               {"writable_mapping", writable_mapping},
               {"own_socket", own_socket},
               {"datagram", datagram},
               {"named_pipe", named_pipe},
               {"other_data", other_data},
               {"other_name", other_name},
               {"follower_alone", follower_alone}};
  MPI_Init(&count, &arguments);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_File_set_errhandler(MPI_FILE_NULL, MPI_ERRORS_ARE_FATAL);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (strcmp(arguments[1], cases[i].name) == 0) {
      cases[i].run();
    }
  }
  if (strcmp(arguments[1], "stuck") == 0) {
    stuck(atoi(arguments[2]));
  } else if (strcmp(arguments[1], "same_bytes") == 0) {
    same_bytes(arguments[2]);
  }
  return MPI_Finalize();
}
