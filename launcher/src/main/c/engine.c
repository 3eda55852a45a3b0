/* The native methods of TwinCalls.java, by which the engine carries the journal. */
#include "java.h"
#include "journal.h"
#include <jni.h>
#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>

EXPORT jobject METHOD(journal)(JNIEnv *env, UNUSED jclass type) {
  this_thread.calls_mpi = this_thread.is_main;
  return is_twin ? (*env)->NewDirectByteBuffer(env, journal, sizeof *journal) : NULL;
}

EXPORT jboolean METHOD(doze)(UNUSED JNIEnv *env, UNUSED jclass type, jlong nanos) {
  struct timespec pause = {nanos / NANOS_PER_SECOND, nanos % NANOS_PER_SECOND};
  KERNEL(SYS_futex, &journal->bell, FUTEX_WAIT, 0, &pause);
  return atomic_exchange(&journal->bell, 0) != 0;
}

EXPORT void METHOD(ring)(UNUSED JNIEnv *env, UNUSED jclass type) {
  journal->bell = 1;
  KERNEL(SYS_futex, &journal->bell, FUTEX_WAKE, 1);
}

EXPORT jboolean METHOD(hasThreads)(UNUSED JNIEnv *env, UNUSED jclass type) { return has_threads; }

EXPORT jlong METHOD(strand)(UNUSED JNIEnv *env, UNUSED jclass type) {
  return (jlong)this_thread.strand;
}

EXPORT void METHOD(wake)(UNUSED JNIEnv *env, UNUSED jobject calls) {
  journal->gate++;
  KERNEL(SYS_futex, &journal->gate, FUTEX_WAKE, INT_MAX);
}

typedef long nine_words(long, long, long, long, long, long, long, long, long);

/* libfabric opens files, reads clocks and makes connections, on whichever thread is in MPI. */
static long call_as_own_work(long a, long b, long c, long d, long e, long f, long g, long h, long i,
                             nine_words *function) {
  this_thread.own_work++;
  long result = function(a, b, c, d, e, f, g, h, i);
  this_thread.own_work--;
  return result;
}

EXPORT jlong METHOD(ownWorkTrampoline)(UNUSED JNIEnv *env, UNUSED jclass type) {
  return (jlong)(uintptr_t)call_as_own_work;
}

/* This frame also keeps a virtual thread on its carrier, whose flag it sets. */
EXPORT void METHOD(runAsOwnWork)(JNIEnv *env, UNUSED jobject calls, jobject work) {
  jmethodID run = (*env)->GetMethodID(env, (*env)->GetObjectClass(env, work), "run", "()V");
  this_thread.own_work++;
  this_thread.acts_for_program = true;
  begin_fenced();
  (*env)->CallVoidMethod(env, work, run);
  end_fenced();
  this_thread.acts_for_program = false;
  this_thread.own_work--;
}
