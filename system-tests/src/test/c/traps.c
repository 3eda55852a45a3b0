/* What a JVM in the process could spoil for a program. The argument names a scene. */
#define _GNU_SOURCE
#include "check.h"
#include "delay.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile sig_atomic_t signals;
static sigjmp_buf recovery;
static int *volatile nowhere;

static void count_signal(int number) { signals += number != 0; }

static void recover(int number) { siglongjmp(recovery, number); }

static int fill_stack(void) {
  volatile char frame[6 << 20];
  for (size_t at = sizeof frame; at > 0; at -= 1024) {
    frame[at - 1] = 1;
  }
  return frame[1023];
}

static void *ask_rank(void *answer) {
  MPI_Comm_rank(WORLD, answer);
  return NULL;
}

static int rank_on_thread(size_t stack_kib) {
  pthread_attr_t attributes;
  pthread_t thread;
  int answer = -1;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_kib * 1024);
  pthread_create(&thread, &attributes, ask_rank, &answer);
  pthread_join(thread, NULL);
  return answer;
}

static int has_jvm(void) {
  char line[1024];
  int found = 0;
  FILE *maps = fopen("/proc/self/maps", "r");
  while (maps != NULL && fgets(line, sizeof line, maps) != NULL) {
    found |= strstr(line, "libjvm") != NULL;
  }
  CHECK(maps != NULL && fclose(maps) == 0);
  return found;
}

static void state_survives(void) {
  char library[MPI_MAX_LIBRARY_VERSION_STRING];
  int flag, length, version, subversion;
  MPI_Initialized(&flag);
  MPI_Get_version(&version, &subversion);
  MPI_Get_library_version(library, &length);
  CHECK(!flag && version == 5 && subversion == 0 && !has_jvm());
  printf("%.6s\n", library);

  struct rlimit files;
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = 500;
  setrlimit(RLIMIT_NOFILE, &files);
  const int taken[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR2};
  for (int i = 0; i < 5; i++) {
    signal(taken[i], count_signal);
  }
  feclearexcept(FE_ALL_EXCEPT);
  feenableexcept(FE_INVALID | FE_DIVBYZERO);
  fesetround(FE_UPWARD);

  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &flag);
  double zero = 0, product;
  MPI_Allreduce(&zero, &product, 1, MPI_DOUBLE, MPI_PROD, WORLD);
  CHECK(fetestexcept(FE_ALL_EXCEPT) == 0 && fegetround() == FE_UPWARD);
  CHECK(flag == MPI_THREAD_MULTIPLE && has_jvm());
  CHECK(strcmp(setlocale(LC_ALL, NULL), "C") == 0);
  getrlimit(RLIMIT_NOFILE, &files);
  CHECK(files.rlim_cur == 500);
  CHECK(fill_stack() == 1);
  for (int i = 0; i < 5; i++) {
    raise(taken[i]);
  }
  CHECK(signals == 5);
  CHECK(rank_on_thread(256) >= 0);

  /* The program gets its own fault, and none of those that compiled Java code provokes. */
  struct sigaction installed;
  signal(SIGSEGV, recover);
  sigaction(SIGSEGV, NULL, &installed);
  CHECK(installed.sa_handler == recover);
  volatile int faults = 0;
  if (sigsetjmp(recovery, 1) == 0) {
    for (int i = 0; i < 20000; i++) {
      MPI_Comm copy;
      MPI_Comm_dup(MPI_COMM_SELF, &copy);
      MPI_Comm_free(&copy);
    }
    faults = 1;
    *nowhere = 1;
  }
  CHECK(faults == 1);

  int status;
  if (fork() == 0) {
    MPI_Barrier(WORLD);
  }
  wait(&status);
  CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 1);
  if (fork() == 0) {
    exit(0);
  }
  wait(&status);
  CHECK(status == 0);
  MPI_Finalize();
}

static void finalize(void) { MPI_Finalize(); }

/* If rank 0 fails, rank 1 never receives, and is in no call that could be found stuck. */
static int leave_buffered(int fails) {
  static char buffer[1 << 21], data[1 << 20];
  if (rank == 0) {
    MPI_Buffer_attach(buffer, sizeof buffer);
    data[sizeof data - 1] = 7;
    MPI_Bsend(data, sizeof data, MPI_CHAR, 1, 0, WORLD);
  } else {
    while (fails) {
      pause();
    }
    delay_millis(1000);
    MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK(data[sizeof data - 1] == 7);
  }
  printf("rank %d is done\n", rank);
  return fails ? 3 : 0;
}

int main(int argc, char **argv) {
  const char *scene = argc > 1 ? argv[1] : "state";
  if (strcmp(scene, "state") == 0) {
    state_survives();
    return 0;
  } else if (strcmp(scene, "atexit") == 0) {
    atexit(finalize);
  }
  MPI_Init(&argc, &argv);
  learn_ranks();
  if (strcmp(scene, "segv") == 0) {
    *nowhere = 1;
  } else if (strcmp(scene, "buffer") == 0) {
    MPI_Send((void *)8192, 1000, MPI_INT, rank, 0, WORLD);
  } else if (strcmp(scene, "thread") == 0) {
    rank_on_thread(64);
  }
  if (strncmp(scene, "bsend", 5) == 0) {
    return leave_buffered(strcmp(scene, "bsend-fail") == 0);
  }
  /* More than a ring holds, so rank 0 still owes some when it exits. */
  static char data[100000];
  for (int i = 0; i < 4; i++) {
    if (rank == 0) {
      MPI_Send(data, sizeof data, MPI_CHAR, 1, 0, WORLD);
    } else {
      delay_millis(50);
      MPI_Recv(data, sizeof data, MPI_CHAR, 0, 0, WORLD, MPI_STATUS_IGNORE);
    }
  }
  printf("rank %d is done\n", rank);
  return 0;
}
