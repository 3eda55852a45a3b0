package org.hawser.internal.runtime.stdio;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hawser.internal.wire.ImageReport;
import org.jspecify.annotations.Nullable;

/** Where a process's standard streams were when its image was taken. The job's thread drives it. */
public final class ImagePlace {
  /** For its output and its errors. */
  final List<OutputMark> marks = new ArrayList<>();

  /** The share of the input that is set aside for a copy, or -1. */
  int inputShare = -1;

  private final List<OutputPump> pumps;
  private final Consumer<JobStreams.Task> background;
  private final @Nullable InputFanOut input;
  private boolean isReported;

  ImagePlace(
      List<OutputPump> pumps,
      OutputMark.Use use,
      @Nullable InputFanOut input,
      Consumer<JobStreams.Task> background,
      Runnable wake) {
    this.pumps = pumps;
    this.input = input;
    this.background = background;
    for (OutputPump pump : pumps) {
      marks.add(new OutputMark(pump.output, pump.source, use, wake));
      pump.expect(marks.getLast());
    }
  }

  /** A stream that the program has closed has no mark, and is at its place already. */
  public void onReport(ImageReport report) {
    for (int i = 0; i < marks.size() && !isReported; i++) {
      OutputMark mark = marks.get(i);
      if ((report.markedOutputs() >> i & 1) == 0) {
        pumps.get(i).forget(mark);
        background.accept(mark::reach);
      }
    }
    isReported = true;
  }

  /** Whether all that the process printed before its image has come. */
  public boolean isReached() {
    return marks.stream().allMatch(OutputMark::isSeen);
  }

  /** Whether all of that has been shown. */
  public boolean isShown() {
    return marks.stream().allMatch(OutputMark::isShown);
  }

  /** Its checkpoint holds. Unless the job {@code goesOn}, no more is shown. */
  public void keep(boolean goesOn) {
    for (OutputMark mark : marks) {
      mark.keep();
      mark.decide(goesOn);
    }
  }

  /** Nothing comes of the image. */
  public void drop() {
    marks.forEach(mark -> background.accept(mark::drop));
    if (input != null && inputShare >= 0) {
      int share = inputShare;
      background.accept(() -> input.forget(share));
    }
  }
}
