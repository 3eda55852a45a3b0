package org.hawser.internal.values;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value cannot be written or read. It gathers the way to that value as it is thrown outwards. */
public final class ValueError extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int MOST_STEPS_SHOWN = 4;

  /** The innermost first. */
  private final transient List<String> steps = new ArrayList<>();

  public ValueError(String problem) {
    super(problem);
  }

  ValueError(String problem, @Nullable Throwable cause) {
    super(problem, cause);
  }

  static ValueError damaged(String sign) {
    return new ValueError("the message is damaged, or not from the typed API: " + sign);
  }

  ValueError within(String step) {
    steps.add(step);
    return this;
  }

  @Override
  public String getMessage() {
    StringBuilder text = new StringBuilder(String.valueOf(super.getMessage()));
    steps.stream().limit(MOST_STEPS_SHOWN).forEach(step -> text.append(", in ").append(step));
    return steps.size() > MOST_STEPS_SHOWN ? text + ", and so on" : text.toString();
  }
}
