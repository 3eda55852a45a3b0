/* Gives each thread of a Java program its strand. All of the JVM's threads start as own work. */
#include "java.h"
#include "random.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

enum { HOOK_STRAND = 0x686f6f6b, LENT_STRAND, LARGEST_HOTSPOT_THREAD = 8192, MOST_NAME_CHARS = 32 };

/* ThreadLocalRandom's numbers depend on the thread's id, so twins must hand out the same ones. The
   JVM's collector takes some at any time, and more on a host with more processors. */
enum { FIRST_PROGRAM_ID = 1000, WAITING_IDS = 256 };
static const jlong OWN_ID_BASE = (jlong)1 << 32, JVM_ID_BASE = (jlong)1 << 40;

/* The beginnings of the names of threads that start or work at times that vary. */
static const char *const own_names[] = {
    "hawser-",     "Cleaner-",       "Common-Cleaner",   "process reaper",
    "Keep-Alive-", "VirtualThread-", "FileSystemWatch",  "MasterPoller",
    "Read-Poller", "Write-Poller",   "BootstrapMessage", "Attach Listener",
    NULL};

/* These hand work to the program's pools and handlers, so a thread that they start is the
 * program's. */
static const char *const dispatchers[] = {
    "process reaper", "VirtualThread-", "Signal Dispatcher", "Read-Poller",
    "Write-Poller",   "Cleaner-",       "Finalizer",         NULL};

/* So is one of a pool that everybody shares, whoever starts it. */
static const char *const shared_workers[] = {"ForkJoinPool", NULL};

static void(JNICALL *original_start)(JNIEnv *, jobject);
static jfieldID name_field, id_field, seed_field, probe_field;
static ptrdiff_t env_offset;
static _Atomic jlong *next_id;
static _Atomic uint64_t hooks, lent_threads;

char *hotspot_thread(JNIEnv *env) { return env_offset == 0 ? NULL : (char *)env - env_offset; }

static bool is_named(JNIEnv *env, jthread thread, const char *const *names) {
  jstring name = (*env)->GetObjectField(env, thread, name_field);
  jsize length = (*env)->GetStringLength(env, name);
  char start[3 * MOST_NAME_CHARS + 1] = "";
  (*env)->GetStringUTFRegion(env, name, 0, length < MOST_NAME_CHARS ? length : MOST_NAME_CHARS,
                             start);
  for (; *names != NULL; names++) {
    if (starts_with(start, *names)) {
      return true;
    }
  }
  return false;
}

static bool is_lent_to_program(JNIEnv *env, jthread thread) {
  jthread starter;
  return is_named(env, thread, shared_workers) ||
         ((*jvmti)->GetCurrentThread(jvmti, &starter) == JVMTI_ERROR_NONE &&
          is_named(env, starter, dispatchers));
}

/* Own threads may start in another order than they were made in, so an id can have to wait until
   those after it are back. */
static void give_back_id(JNIEnv *env, jthread thread) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static jlong waiting[WAITING_IDS];
  static jlong own_threads;
  jlong id = (*env)->GetLongField(env, thread, id_field);
  if (next_id == NULL) {
    return;
  }
  pthread_mutex_lock(&lock);
  (*env)->SetLongField(env, thread, id_field, OWN_ID_BASE + ++own_threads);
  waiting[id % WAITING_IDS] = id;
  for (jlong next = *next_id; waiting[(next - 1) % WAITING_IDS] == next - 1 &&
                              atomic_compare_exchange_strong(next_id, &next, next - 1);) {
    waiting[--next % WAITING_IDS] = 0;
  }
  pthread_mutex_unlock(&lock);
}

/* ThreadLocalRandom would take the seed from a sequence that all threads share. */
static void seed_thread(JNIEnv *env, jthread thread, uint64_t seed) {
  (*env)->SetLongField(env, thread, seed_field, (jlong)seed);
  (*env)->SetIntField(env, thread, probe_field, (jint)(seed >> 32) | 1);
}

static void JNICALL start_thread(JNIEnv *env, jobject thread) {
  if (is_java_live && seed_field != NULL) {
    /* Above this method is Thread.start. Hooks are the program's whichever thread ends the JVM. */
    bool is_hook = role_at(env, 2) == HOOK_STARTING_METHOD;
    bool is_lent = !is_programs() && is_lent_to_program(env, thread);
    if (is_named(env, thread, own_names) || !(is_hook || is_lent || is_programs())) {
      give_back_id(env, thread);
      uint64_t seed;
      draw_entropy(&seed, sizeof seed);
      seed_thread(env, thread, seed);
    } else {
      uint64_t strand = is_hook   ? mix(mix(java_strand, HOOK_STRAND), ++hooks)
                        : is_lent ? mix(mix(java_strand, LENT_STRAND), ++lent_threads)
                                  : mix(this_thread.strand, ++this_thread.children);
      if (this_thread.is_main && is_programs()) {
        has_threads = true;
      }
      /* The field carries the strand to the new thread, which is not seeded yet. */
      (*env)->SetLongField(env, thread, seed_field, (jlong)(strand | 1));
    }
  }
  this_thread.own_work++;
  original_start(env, thread);
  this_thread.own_work--;
}

void JNICALL enter_java_thread(jvmtiEnv *unused, JNIEnv *env, jthread thread) {
  (void)unused;
  /* A thread that attaches itself, or the main one, has its strand already. */
  if (!is_java_live || seed_field == NULL || this_thread.is_main) {
    return;
  }
  uint64_t strand = (uint64_t)(*env)->GetLongField(env, thread, seed_field);
  if (strand != 0 && (*env)->GetIntField(env, thread, probe_field) == 0) {
    this_thread.strand = strand;
    this_thread.children = 0;
    this_thread.own_work = 0;
    seed_thread(env, thread, derive_random(strand));
  }
}

const struct replacement thread_replacements[] = {
    {"JVM_StartThread", start_thread, &original_start}, {0}};

/* Java's threads get a counter of their own, and the JVM's moves out of its way. */
static void separate_ids(JNIEnv *env) {
  static _Atomic jlong counter;
  jclass class = find_class(env, "java/lang/Thread$ThreadIdentifiers");
  jfieldID address =
      class == NULL ? NULL : (*env)->GetStaticFieldID(env, class, "NEXT_TID_OFFSET", "J");
  (*env)->ExceptionClear(env);
  if (address != NULL) {
    _Atomic jlong *shared = (_Atomic jlong *)(*env)->GetStaticLongField(env, class, address);
    jlong unused = atomic_exchange(shared, JVM_ID_BASE);
    counter = unused > FIRST_PROGRAM_ID ? unused : FIRST_PROGRAM_ID;
    next_id = &counter;
    (*env)->SetStaticLongField(env, class, address, (jlong)next_id);
  }
}

void start_java_threads(JNIEnv *env, jthread main) {
  jclass class = find_class(env, "java/lang/Thread");
  jfieldID record_field = find_field(env, class, "eetop", "J");
  if (record_field != NULL) {
    uintptr_t offset = (uintptr_t)env - (uintptr_t)(*env)->GetLongField(env, main, record_field);
    env_offset = offset < LARGEST_HOTSPOT_THREAD ? (ptrdiff_t)offset : 0;
  }
  name_field = find_field(env, class, "name", "Ljava/lang/String;");
  id_field = find_field(env, class, "tid", "J");
  probe_field = find_field(env, class, "threadLocalRandomProbe", "I");
  if (name_field != NULL && id_field != NULL && probe_field != NULL) {
    seed_field = find_field(env, class, "threadLocalRandomSeed", "J");
  }
  if (seed_field != NULL) {
    seed_thread(env, main, derive_random(java_strand));
    separate_ids(env);
  }
}
