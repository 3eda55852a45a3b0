package org.hawser.internal.core.dynamic;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Supplier;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;

/** The result or the error of what one process does for several, as text. */
final class SharedOutcome {
  private SharedOutcome() {}

  /** The leader runs {@code action}, and all twins return or throw alike. */
  static String ofLeader(Engine engine, Supplier<String> action) {
    return engine.hasTwins()
        ? open(new String(engine.once(() -> of(action).getBytes(UTF_8)), UTF_8))
        : action.get();
  }

  static void onLeader(Engine engine, Runnable action) {
    String _ =
        ofLeader(
            engine,
            () -> {
              action.run();
              return "";
            });
  }

  /** The class of the error, if there is one, then a blank, then the message or the result. */
  static String of(Supplier<String> action) {
    try {
      return " " + action.get();
    } catch (MpiError e) {
      return e.errorClass() + " " + e.getMessage();
    }
  }

  static String open(String outcome) {
    int blank = outcome.indexOf(' ');
    String text = outcome.substring(blank + 1);
    if (blank > 0) {
      throw new MpiError(ErrorClass.valueOf(outcome.substring(0, blank)), text);
    }
    return text;
  }
}
