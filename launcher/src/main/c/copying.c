/* The order of things in taking an image and in coming back from one, for ProcessImages.java. */
#include "copying.h"
#include "java.h"
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

#define IMAGES(name) JNICALL Java_org_hawser_internal_process_ProcessImages_##name

enum { BLOCK_BYTES = 1 << 20 };

/* As in ProcessImages.java. */
enum fact {
  IS_COPY,
  MAY_PASS,
  MARKED_OUTPUTS,
  INPUT_BYTES,
  JOURNAL_HEAD,
  JOURNAL_TAIL,
  IMAGE_BYTES,
  WRITER,
  FACTS
};

static struct block {
  struct block *next;
  size_t size, used, padding;
} * blocks;

static char refusal[PATH_MAX + 128];
static int64_t facts[FACTS];

bool refuse(const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(refusal, sizeof refusal, format, values);
  va_end(values);
  return false;
}

bool put_off(const char *format, ...) {
  va_list values;
  va_start(values, format);
  vsnprintf(refusal, sizeof refusal, format, values);
  va_end(values);
  facts[MAY_PASS] = true;
  return false;
}

void *scratch(size_t size) {
  size = (size + 15) & -16;
  if (blocks == NULL || blocks->size - blocks->used < size) {
    size_t whole = size + BLOCK_BYTES;
    long made =
        KERNEL(SYS_mmap, NULL, whole, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
    if (made <= 0) {
      put_off("has too little memory left to be copied");
      return NULL;
    }
    *(struct block *)made = (struct block){.next = blocks, .size = whole, .used = sizeof *blocks};
    blocks = (struct block *)made;
  }
  blocks->used += size;
  return (char *)blocks + blocks->used - size;
}

char *read_report(const char *path) {
  for (size_t room = 1 << 12;; room *= 16) {
    char *text = scratch(room);
    long file = KERNEL(SYS_openat, AT_FDCWD, path, O_RDONLY), got = 1;
    size_t size = 0;
    while (text != NULL && size < room - 1 &&
           (got = KERNEL(SYS_read, file, text + size, room - 1 - size)) > 0) {
      size += got;
    }
    KERNEL(SYS_close, file);
    if (got < 0) {
      refuse("may not read %s", path);
    }
    if (text == NULL || got <= 0) {
      return got < 0 ? NULL : text;
    }
  }
}

#ifdef __x86_64__
static struct destination destination;

char *in_this_copy(char *variable) {
  const char *newer =
      starts_with(variable, "HAWSER_") ? variable_of_copy(variable, strcspn(variable, "=")) : NULL;
  return newer == NULL ? variable : (char *)newer;
}

static void come_back(const void *arrival) {
  keeps_changes = false;
  restore_process(arrival, destination.purpose);
  restore_open_files(destination.purpose);
  inherit_locks();
  renew_fence();
  renew_held_signals();
  forget_kept_changes();
  keeps_changes = *journal->checkpoint_folder != '\0';
  revive_threads();
}

/* With no signal at its end, the writer is no child that the program's wait would see. */
static void start_writer(void) {
  facts[WRITER] = KERNEL(SYS_clone, 0);
  if (facts[WRITER] == 0) {
    KERNEL(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
    KERNEL(SYS_prctl, PR_SET_NAME, "hawser-image");
    hide_command_line();
    KERNEL(SYS_exit_group, write_image(&destination));
  } else if (facts[WRITER] < 0) {
    put_off("cannot fork to be copied (error %ld)", (long)-facts[WRITER]);
  }
}

static bool listen_for_copy(void) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  snprintf(address.sun_path, sizeof address.sun_path, "%s", destination.name);
  destination.listener = KERNEL(SYS_socket, AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC);
  return (KERNEL(SYS_bind, destination.listener, &address, sizeof address) == 0 &&
          KERNEL(SYS_listen, destination.listener, 1) == 0) ||
         put_off("cannot offer its image at %s", destination.name);
}

static void take_image(enum purpose purpose, const char *name, const char *mark,
                       const char *class_path) {
  static _Alignas(16) char stack[1 << 16];
  uint64_t all = -1, old;
  destination =
      (struct destination){purpose, -1, name, class_path, come_back, stack + sizeof stack};
  KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &all, &old, sizeof all);
  if (park_threads() && (facts[IMAGE_BYTES] = check_memory()) >= 0 && save_process(purpose) &&
      save_open_files() && purpose != TRIAL && (purpose != REPLACEMENT || listen_for_copy())) {
    facts[MARKED_OUTPUTS] = mark_outputs(mark);
    facts[INPUT_BYTES] = journal->input_bytes;
    journal_bounds(&facts[JOURNAL_HEAD], &facts[JOURNAL_TAIL]);
    facts[IS_COPY] = park_self(start_writer);
  }
  if (!facts[IS_COPY]) {
    KERNEL(SYS_close, destination.listener);
  }
  release_threads();
  KERNEL(SYS_rt_sigprocmask, SIG_SETMASK, &old, NULL, sizeof old);
}
#else
char *in_this_copy(char *variable) { return variable; }

static void take_image(UNUSED enum purpose purpose, UNUSED const char *name,
                       UNUSED const char *mark, UNUSED const char *class_path) {
  refuse("does not run on x86-64");
}
#endif

static char *text_of(JNIEnv *env, jbyteArray bytes) {
  jsize length = (*env)->GetArrayLength(env, bytes);
  char *text = scratch(length + 1);
  if (text != NULL) {
    (*env)->GetByteArrayRegion(env, bytes, 0, length, (jbyte *)text);
  }
  return text;
}

static jbyteArray bytes_of(JNIEnv *env, const char *text) {
  jbyteArray bytes = (*env)->NewByteArray(env, strlen(text));
  if (bytes != NULL) {
    (*env)->SetByteArrayRegion(env, bytes, 0, strlen(text), (const jbyte *)text);
  }
  return bytes;
}

EXPORT jbyteArray IMAGES(takeImage)(JNIEnv *env, UNUSED jclass type, jint purpose, jbyteArray name,
                                    jbyteArray mark, jbyteArray class_path, jlongArray results) {
  *refusal = '\0';
  memset(facts, 0, sizeof facts);
  const char *texts[] = {text_of(env, name), text_of(env, mark), text_of(env, class_path)};
  if (*refusal == '\0') {
    take_image(purpose, texts[0], texts[1], texts[2]);
  }
  for (struct block *next; blocks != NULL; blocks = next) {
    next = blocks->next;
    KERNEL(SYS_munmap, blocks, blocks->size);
  }
  (*env)->SetLongArrayRegion(env, results, 0, FACTS, (const jlong *)facts);
  return bytes_of(env, refusal);
}

EXPORT jbyteArray IMAGES(failureOf)(JNIEnv *env, UNUSED jclass type, jlong writer) {
  int status = 0;
  long result;
  while ((result = KERNEL(SYS_wait4, writer, &status, __WALL)) == -EINTR) {
  }
  return bytes_of(env, result < 0 || !WIFEXITED(status) ? "its writer was killed"
                       : WEXITSTATUS(status) == 0       ? ""
                                                        : strerror(WEXITSTATUS(status)));
}

EXPORT jbyteArray IMAGES(variableOfCopy)(JNIEnv *env, UNUSED jclass type, jbyteArray name) {
  char wanted[64] = "";
  jsize length = (*env)->GetArrayLength(env, name);
  (*env)->GetByteArrayRegion(env, name, 0, length < (jsize)sizeof wanted ? length : 0,
                             (jbyte *)wanted);
  const char *found = in_this_copy(wanted);
  return found == wanted ? NULL : bytes_of(env, found + length + 1);
}
