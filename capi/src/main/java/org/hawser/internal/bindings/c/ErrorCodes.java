package org.hawser.internal.bindings.c;

import java.util.NavigableMap;
import java.util.TreeMap;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * Error codes and their texts. Where the interface has room below {@code MPI_ERR_LASTCODE}, a code
 * that a call returns holds its class in the lowest byte, and above that a serial number, which
 * leads to the cause for as long as that is remembered. Otherwise it is the class itself, which
 * leads to the latest cause.
 */
final class ErrorCodes {
  private static final int CLASS_BITS = 8;
  private static final int CLASS_MASK = (1 << CLASS_BITS) - 1;
  private static final int SERIALS = (Abi.ERR_LASTCODE >> CLASS_BITS) - 1;
  private static final int REMEMBERED = 256;

  private record Known(int code, int errorClass, String text) {}

  private static final @Nullable Known[] recent = new Known[REMEMBERED];
  private static final @Nullable String[] latestOfClass = new String[CLASS_MASK + 1];
  private static int serial;

  /** The program's own classes and codes, which follow {@code MPI_ERR_LASTCODE}. */
  private static final NavigableMap<Integer, Known> added = new TreeMap<>();

  /** Points to the value of {@code MPI_LASTUSEDCODE}. */
  static final long LAST_USED = Native.constant(Abi.ERR_LASTCODE);

  private ErrorCodes() {}

  static synchronized int record(ErrorClass errorClass, String text) {
    int plain = Abi.codeOf(errorClass);
    String whole = text + " (MPI_ERR_" + errorClass + ")";
    // Programs that were written for Open MPI compare ULFM's codes with the classes.
    if (SERIALS <= 0 || errorClass.isOfUlfm()) {
      latestOfClass[plain] = whole;
      return plain;
    }
    serial = serial % SERIALS + 1;
    int code = serial << CLASS_BITS | plain;
    recent[serial % REMEMBERED] = new Known(code, plain, whole);
    return code;
  }

  static synchronized int classOf(int code) {
    if (code < 0 || code > Abi.ERR_LASTCODE) {
      return addedOne(code).errorClass;
    }
    // The tool interface's codes may have more than a byte.
    return standardClassOf(code) == null ? code : code & CLASS_MASK;
  }

  static synchronized String textOf(int code) {
    if (code < 0 || code > Abi.ERR_LASTCODE) {
      return addedOne(code).text;
    }
    Known known = recent[(code >> CLASS_BITS) % REMEMBERED];
    String text = known != null && known.code == code ? known.text : null;
    text = code <= CLASS_MASK ? latestOfClass[code] : text;
    if (text != null) {
      return text;
    }
    ErrorClass errorClass = standardClassOf(code);
    if (errorClass == null) {
      return code == Abi.SUCCESS ? "MPI_SUCCESS" : "the error " + code;
    }
    return "MPI_ERR_" + errorClass;
  }

  /** The code, and the text that the program has given it. */
  static synchronized String describe(int code) {
    Known own = added.get(code);
    return own == null || own.text.isEmpty() ? Integer.toString(code) : code + ", " + own.text;
  }

  static String suffixOf(int code) {
    ErrorClass errorClass = code > 0 && code < Abi.ERR_LASTCODE ? standardClassOf(code) : null;
    return errorClass == null ? "" : " (MPI_ERR_" + errorClass + ")";
  }

  private static @Nullable ErrorClass standardClassOf(int code) {
    for (ErrorClass errorClass : ErrorClass.values()) {
      if (Abi.codeOf(errorClass) == (code & CLASS_MASK)) {
        return errorClass;
      }
    }
    return null;
  }

  static synchronized int addClass() {
    int code = add(nextCode());
    Native.setInt(LAST_USED, code);
    return code;
  }

  static synchronized int addCode(int errorClass) {
    if (classOf(errorClass) != errorClass) {
      throw new MpiError(ErrorClass.ARG, errorClass + " is an error code, but not a class");
    }
    return add(errorClass);
  }

  static synchronized void addText(int code, String text) {
    added.put(code, new Known(code, addedOne(code).errorClass, text));
  }

  static synchronized void removeText(int code) {
    addText(code, "");
  }

  static synchronized void removeCode(int code) {
    if (addedOne(code).errorClass == code) {
      throw new MpiError(ErrorClass.ARG, code + " is an error class, not a code");
    }
    remove(code);
  }

  static synchronized void removeClass(int errorClass) {
    if (addedOne(errorClass).errorClass != errorClass) {
      throw new MpiError(ErrorClass.ARG, errorClass + " is an error code, but not a class");
    } else if (added.values().stream().filter(each -> each.errorClass == errorClass).count() > 1) {
      throw new MpiError(ErrorClass.ARG, "the error class " + errorClass + " still has codes");
    }
    remove(errorClass);
    Native.setInt(
        LAST_USED,
        added.values().stream().mapToInt(Known::errorClass).reduce(Abi.ERR_LASTCODE, Math::max));
  }

  private static void remove(int code) {
    if (!addedOne(code).text.isEmpty()) {
      throw new MpiError(ErrorClass.ARG, "the error " + code + " still has a string");
    }
    added.remove(code);
  }

  private static int add(int errorClass) {
    int code = nextCode();
    added.put(code, new Known(code, errorClass, ""));
    return code;
  }

  private static int nextCode() {
    return (added.isEmpty() ? Abi.ERR_LASTCODE : added.lastKey()) + 1;
  }

  private static Known addedOne(int code) {
    Known known = added.get(code);
    if (known == null) {
      throw new MpiError(ErrorClass.ARG, code + " is not an error code that the program has added");
    }
    return known;
  }
}
