/* Runs a program that ChoreModel.java has generated and explains. Chores.java does the same. */
#define _GNU_SOURCE
#include <dirent.h>
#include <fcntl.h>
#include <mpi.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { FAILED = -1 };
static int rank;
static uint64_t state;
static FILE *log_file, *held;

static uint64_t mix(uint64_t old, uint64_t value) {
  uint64_t mixed = (old ^ value) * 0x9E3779B97F4A7C15u + 1;
  return mixed ^ (mixed >> 31);
}

static long put(FILE *file, int size) {
  for (int i = 0; i < size; i++) {
    putc((unsigned char)mix(state, i), file);
  }
  return 0;
}

static long put_and_close(FILE *file, int size) {
  return file == NULL ? FAILED : put(file, size) + fclose(file);
}

static long size_of(FILE *file) {
  fseek(file, 0, SEEK_END);
  return ftell(file);
}

static long digest(FILE *file) {
  uint64_t sum = size_of(file);
  rewind(file);
  for (int byte; (byte = getc(file)) != EOF;) {
    sum = mix(sum, byte);
  }
  return sum >> 1;
}

static long list(const char *path) {
  DIR *folder = opendir(path);
  long sum = 0;
  for (struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
    uint64_t name = strlen(entry->d_name);
    for (const char *letter = entry->d_name; *letter; letter++) {
      name = mix(name, *letter);
    }
    sum += strcmp(entry->d_name, ".") && strcmp(entry->d_name, "..") ? name >> 9 : 0;
  }
  return folder == NULL ? FAILED : sum + closedir(folder);
}

static long draw(int way) {
  long value = 0;
  if (way % 3 == 0) {
    srand48(time(NULL) ^ getpid() ^ clock() ^ state);
    return lrand48() << 31 | lrand48();
  } else if (way % 3 == 1) {
    return getrandom(&value, sizeof value, 0) < 0 ? FAILED : value;
  }
  FILE *device = fopen("/dev/urandom", "r");
  size_t got = fread(&value, sizeof value, 1, device);
  fclose(device);
  return got == 1 ? value : FAILED;
}

static long sum(long value) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_LONG, MPI_SUM, MPI_COMM_WORLD);
  return value;
}

static long run_on_file(const char *chore, const char *path, const char *other, int number) {
  struct stat status;
  if (!strcmp(chore, "write") || !strcmp(chore, "append") || !strcmp(chore, "create")) {
    return put_and_close(fopen(path, *chore == 'w' ? "w" : *chore == 'a' ? "a" : "wx"), number);
  } else if (!strcmp(chore, "tick")) {
    FILE *file = fopen(path, "a");
    return file == NULL || fputs("tick\n", file) < 0 ? FAILED : fclose(file);
  } else if (!strcmp(chore, "update")) {
    FILE *file = fopen(path, "r+");
    if (file != NULL) {
      fseek(file, size_of(file) / 2, SEEK_SET);
    }
    return put_and_close(file, number);
  } else if (!strcmp(chore, "replace")) {
    char draft[128];
    snprintf(draft, sizeof draft, "%s/draftXXXXXX", other);
    return put_and_close(fdopen(mkstemp(draft), "w"), number) == 0 ? rename(draft, path) : FAILED;
  } else if (!strcmp(chore, "rename")) {
    return rename(path, other);
  } else if (!strcmp(chore, "remove")) {
    return remove(path);
  } else if (!strcmp(chore, "mkdir")) {
    return mkdir(path, 0777);
  } else if (!strcmp(chore, "size")) {
    return stat(path, &status) == 0 ? status.st_size : FAILED;
  } else if (!strcmp(chore, "read")) {
    FILE *file = fopen(path, "r");
    long result = file == NULL ? FAILED : digest(file);
    return file == NULL ? result : result + fclose(file);
  } else if (!strcmp(chore, "hold")) {
    if (held != NULL) {
      fclose(held);
    }
    held = fopen(path, "w+");
    return unlink(path);
  } else if (!strcmp(chore, "log")) {
    log_file = log_file == NULL ? fopen(path, "a") : log_file;
    fprintf(log_file, "%d %ld\n", rank, (long)state);
    return fflush(log_file);
  } else if (!strcmp(chore, "race")) {
    return sum(0 == (number % 2 ? mkdir(path, 0777) : close(open(path, O_CREAT | O_EXCL, 0666))));
  }
  return list(path);
}

static long run(const char *chore, const char *path, const char *other, int number) {
  if (!strcmp(chore, "init")) {
    return MPI_Init(NULL, NULL);
  } else if (!strcmp(chore, "finalize")) {
    return MPI_Finalize();
  } else if (!strcmp(chore, "clock")) {
    struct timespec now;
    clock_gettime(number % 2 == 0 ? CLOCK_MONOTONIC : CLOCK_REALTIME, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
  } else if (!strcmp(chore, "draw")) {
    return draw(number);
  } else if (!strcmp(chore, "put")) {
    return put(held, number);
  } else if (!strcmp(chore, "get")) {
    return digest(held);
  } else if (!strcmp(chore, "sum")) {
    return sum(state >> 8);
  } else if (!strcmp(chore, "pass")) {
    long got;
    int size;
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Sendrecv(&state, 1, MPI_LONG, (rank + 1) % size, number, &got, 1, MPI_LONG, MPI_ANY_SOURCE,
                 number, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return got;
  }
  return run_on_file(chore, path, other, number);
}

int main(int count, char **arguments) {
  FILE *program = fopen(arguments[count - 1], "r");
  char chore[16], path[64], other[64];
  setvbuf(stdout, NULL, _IOLBF, 0);
  state = rank = atoi(getenv("HAWSER_RANK"));
  for (int who, number, done = 0;
       fscanf(program, "%d %15s %63s %63s %d", &who, chore, path, other, &number) == 5;) {
    if (who == rank) {
      long result = run(chore, path, other, number);
      printf("%d %ld %d\n", rank, result, done++);
      state = mix(state, result);
    }
  }
  return 0;
}
