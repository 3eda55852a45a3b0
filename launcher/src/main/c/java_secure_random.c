/* Makes twins agree on SecureRandom, and so on UUIDs and the names of temporary files. The JDK's
   NativePRNG mixes and buffers in one state for the whole JVM, which Hawser's own keys would
   disturb. When its provider first asks for that class, it gets one that has no state. */
#include "java.h"
#include "random.h"

#include <pthread.h>
#include <string.h>

#define REPLACED "sun.security.provider.NativePRNG"
#define SUBSTITUTE "sun/security/provider/TwinPRNG"

enum { PIECE_BYTES = 512 };

static void fill(JNIEnv *env, jbyteArray array) {
  bool is_agreed = is_programs() && runs_for_program(env);
  jbyte piece[PIECE_BYTES];
  jsize length = (*env)->GetArrayLength(env, array);
  for (jsize done = 0, count; done < length; done += count) {
    count = length - done < PIECE_BYTES ? length - done : PIECE_BYTES;
    (is_agreed ? draw_random : draw_entropy)(piece, (size_t)count);
    (*env)->SetByteArrayRegion(env, array, done, count, piece);
  }
}

static void JNICALL next_bytes(JNIEnv *env, jobject self, jbyteArray array) {
  (void)self;
  if (array == NULL) {
    (*env)->ThrowNew(env, find_class(env, "java/lang/NullPointerException"), "bytes");
  } else {
    fill(env, array);
  }
}

static jbyteArray JNICALL generate_seed(JNIEnv *env, jobject self, jint length) {
  (void)self;
  jbyteArray array = (*env)->NewByteArray(env, length);
  if (array != NULL) {
    fill(env, array);
  }
  return array;
}

/* A seed only adds to the entropy, of which there is enough. */
static void JNICALL set_seed(JNIEnv *env, jobject self, jbyteArray seed) {
  (void)env, (void)self, (void)seed;
}

static const JNINativeMethod natives[] = {{"engineNextBytes", "([B)V", next_bytes},
                                          {"engineGenerateSeed", "(I)[B", generate_seed},
                                          {"engineSetSeed", "([B)V", set_seed}};
enum { NATIVES = sizeof natives / sizeof *natives };

struct class_file {
  jbyte bytes[512];
  jsize size;
};

#define PUT(file, ...)                                                                             \
  put_shorts(file, (const uint16_t[]){__VA_ARGS__}, sizeof(uint16_t[]){__VA_ARGS__} / 2)

static void put_shorts(struct class_file *file, const uint16_t *shorts, size_t count) {
  for (size_t i = 0; i < count; i++) {
    file->bytes[file->size++] = (jbyte)(shorts[i] >> 8);
    file->bytes[file->size++] = (jbyte)shorts[i];
  }
}

static void put_tag(struct class_file *file, jbyte tag) { file->bytes[file->size++] = tag; }

static void put_text(struct class_file *file, const char *text) {
  enum { UTF8 = 1 };
  put_tag(file, UTF8);
  PUT(file, (uint16_t)strlen(text));
  memcpy(file->bytes + file->size, text, strlen(text));
  file->size += (jsize)strlen(text);
}

/* A public subclass of SecureRandomSpi with a default constructor and `natives`. It is written here
   because a JVM that a script starts has none of Hawser's jars. */
static void write_substitute(struct class_file *file) {
  enum { JAVA_8 = 52, PUBLIC = 1, NATIVE = 0x100, CLASS = 7, METHOD = 10, NAME_AND_TYPE = 12 };
  enum { NAME = 1, BASE_NAME, INIT, VOID, CODE, SELF, BASE, INIT_VOID, BASE_INIT, FIRST_NATIVE };
  enum { ALOAD_0 = 0x2a, INVOKESPECIAL = 0xb7, RETURN = 0xb1, CODE_BYTES = 5 };
  PUT(file, 0xCAFE, 0xBABE, 0, JAVA_8, FIRST_NATIVE + 2 * NATIVES);
  put_text(file, SUBSTITUTE);
  put_text(file, "java/security/SecureRandomSpi");
  put_text(file, "<init>");
  put_text(file, "()V");
  put_text(file, "Code");
  put_tag(file, CLASS), PUT(file, NAME);
  put_tag(file, CLASS), PUT(file, BASE_NAME);
  put_tag(file, NAME_AND_TYPE), PUT(file, INIT, VOID);
  put_tag(file, METHOD), PUT(file, BASE, INIT_VOID);
  for (int i = 0; i < NATIVES; i++) {
    put_text(file, natives[i].name);
    put_text(file, natives[i].signature);
  }
  PUT(file, PUBLIC, SELF, BASE, /* interfaces */ 0, /* fields */ 0, /* methods */ 1 + NATIVES);
  PUT(file, PUBLIC, INIT, VOID, /* attributes */ 1, CODE, 0, 12 + CODE_BYTES);
  PUT(file, /* stack */ 1, /* locals */ 1, 0, CODE_BYTES, ALOAD_0 << 8 | INVOKESPECIAL, BASE_INIT);
  put_tag(file, (jbyte)RETURN);
  PUT(file, /* handlers */ 0, /* attributes */ 0);
  for (int i = 0; i < NATIVES; i++) {
    PUT(file, PUBLIC | NATIVE, FIRST_NATIVE + 2 * i, FIRST_NATIVE + 2 * i + 1, /* attributes */ 0);
  }
  PUT(file, /* attributes */ 0);
}

static jclass substitute(JNIEnv *env) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static jclass defined;
  pthread_mutex_lock(&lock);
  if (defined == NULL) {
    struct class_file file = {.size = 0};
    write_substitute(&file);
    jclass class = (*env)->DefineClass(env, SUBSTITUTE, NULL, file.bytes, file.size);
    if (class != NULL && (*env)->RegisterNatives(env, class, natives, NATIVES) == JNI_OK) {
      defined = (*env)->NewGlobalRef(env, class);
    }
  }
  pthread_mutex_unlock(&lock);
  return defined;
}

/* Its nested classes, Blocking and NonBlocking, too. */
static bool is_replaced(JNIEnv *env, jstring name) {
  static const char *const names[] = {REPLACED, REPLACED "$Blocking", REPLACED "$NonBlocking"};
  enum { LONGEST = sizeof REPLACED "$NonBlocking" - 1 };
  jsize length = (*env)->GetStringLength(env, name);
  char text[3 * LONGEST + 1] = "";
  if (length <= LONGEST) {
    (*env)->GetStringUTFRegion(env, name, 0, length, text);
  }
  return strcmp(text, names[0]) == 0 || strcmp(text, names[1]) == 0 || strcmp(text, names[2]) == 0;
}

static jclass(JNICALL *original_for_name)(JNIEnv *, jclass, jstring, jboolean, jobject, jclass);

static jclass JNICALL for_name(JNIEnv *env, jclass class, jstring name, jboolean initializes,
                               jobject loader, jclass caller) {
  return loader == NULL && name != NULL && is_replaced(env, name)
             ? substitute(env)
             : original_for_name(env, class, name, initializes, loader, caller);
}

const struct replacement secure_random_replacements[] = {
    {"Java_java_lang_Class_forName0", for_name, &original_for_name}, {0}};
