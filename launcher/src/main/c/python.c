/* CPython reads clocks for its locks a varying number of times, through the same function that
   serves the time module. This tells the two apart. */
#include "callers.h"

#include <link.h>
#include <stdatomic.h>
#include <string.h>

extern int Py_IsInitialized(void) __attribute__((weak));
extern int PyGILState_Check(void) __attribute__((weak));

/* Wide enough for each of the calling conventions. */
typedef void *function(void *module, void *a, void *b, void *c);

/* The beginning of a PyMethodDef, which is part of the stable binary interface. */
struct method {
  const char *name;
  function *body;
};

static THREAD_LOCAL bool is_in_time_module;

/* Those that can read a monotonic clock. */
#define TIME_FUNCTIONS(each)                                                                       \
  each(monotonic) each(monotonic_ns) each(perf_counter) each(perf_counter_ns) each(clock_gettime)  \
      each(clock_gettime_ns)

#define DEFINE_WRAPPER(name)                                                                       \
  static function *original_##name;                                                                \
  static void *wrapped_##name(void *module, void *a, void *b, void *c) {                           \
    is_in_time_module = true;                                                                      \
    void *result = original_##name(module, a, b, c);                                               \
    is_in_time_module = false;                                                                     \
    return result;                                                                                 \
  }
TIME_FUNCTIONS(DEFINE_WRAPPER)

#define LIST_WRAPPER(name) {#name, wrapped_##name, &original_##name},
static const struct {
  const char *name;
  function *body;
  function **original;
} wrappers[] = {TIME_FUNCTIONS(LIST_WRAPPER)};

const void *python_interpreter(void) { return Py_IsInitialized; }

bool python_reads_for_program(clockid_t clock) {
  /* Locks use the time of day too, but only while they wait, which is without the GIL. */
  return is_in_time_module ||
         (clock != CLOCK_MONOTONIC && (PyGILState_Check == NULL || PyGILState_Check()));
}

/* The segment that holds this address, or NULL. */
static const ElfW(Phdr) * segment_at(const struct dl_phdr_info *object, const void *address) {
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD &&
        (uintptr_t)address - (object->dlpi_addr + segment->p_vaddr) < segment->p_filesz) {
      return segment;
    }
  }
  return NULL;
}

static void wrap_if_listed(const struct dl_phdr_info *object, struct method *method) {
  const ElfW(Phdr) *code = segment_at(object, method->body);
  if (code == NULL || !(code->p_flags & PF_X) || segment_at(object, method->name) == NULL) {
    return;
  }
  for (size_t i = 0; i < sizeof wrappers / sizeof *wrappers; i++) {
    if (*wrappers[i].original == NULL && strcmp(method->name, wrappers[i].name) == 0) {
      *wrappers[i].original = method->body;
      method->body = wrappers[i].body;
    }
  }
}

/* The module's table is found in the interpreter's data, because nothing of Python may be called
   here: it may not have started, or be in the middle of anything. */
static int wrap_time_module(struct dl_phdr_info *object, size_t size, void *unused) {
  (void)size;
  (void)unused;
  if (segment_at(object, python_interpreter()) == NULL) {
    return 0;
  }
  uintptr_t read_only_end = 0;
  for (int i = 0; i < object->dlpi_phnum; i++) {
    if (object->dlpi_phdr[i].p_type == PT_GNU_RELRO) {
      read_only_end = object->dlpi_phdr[i].p_vaddr + object->dlpi_phdr[i].p_memsz;
    }
  }
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *data = &object->dlpi_phdr[i];
    if (data->p_type == PT_LOAD && data->p_flags & PF_W) {
      uintptr_t start = data->p_vaddr > read_only_end ? data->p_vaddr : read_only_end;
      for (uintptr_t at = (start + sizeof(void *) - 1) & -sizeof(void *);
           at + sizeof(struct method) <= data->p_vaddr + data->p_filesz; at += sizeof(void *)) {
        wrap_if_listed(object, (struct method *)(object->dlpi_addr + at));
      }
    }
  }
  return 1;
}

void notice_python(void) {
  static atomic_bool has_noticed;
  if (python_interpreter() != NULL && !atomic_exchange(&has_noticed, true)) {
    dl_iterate_phdr(wrap_time_module, NULL);
  }
}
