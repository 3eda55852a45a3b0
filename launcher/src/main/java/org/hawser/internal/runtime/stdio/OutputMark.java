package org.hawser.internal.runtime.stdio;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The place in one stream of a process at which its image was taken. The process writes a text
 * there that no program would, and its pump takes that out. Thread-safe.
 */
final class OutputMark {
  /** What is to happen there. */
  enum Use {
    /** A copy's stream branches off. */
    FORK,
    /** A checkpoint holds once all before it has been shown. */
    NOTE,
    /** The same, and nothing after it is shown unless the job goes on. */
    HOLD
  }

  private final RankOutput output;
  private final RankOutput.Source source;
  private final Use use;
  private final CompletableFuture<Boolean> goesOn = new CompletableFuture<>();
  private final Runnable onSeen;
  private volatile boolean isSeen;
  private boolean isDropped;
  private long position;
  private RankOutput.@Nullable Source branch;

  OutputMark(RankOutput output, RankOutput.Source source, Use use, Runnable onSeen) {
    this.output = output;
    this.source = source;
    this.use = use;
    this.onSeen = onSeen;
  }

  /** For the pump. Returns whether what follows counts. */
  boolean reach() {
    synchronized (this) {
      if (!isDropped) {
        position = output.positionOf(source);
        branch = use == Use.FORK ? output.fork(source) : null;
      }
      isSeen = true;
    }
    onSeen.run();
    return use != Use.HOLD || goesOn.join();
  }

  boolean isSeen() {
    return isSeen;
  }

  boolean isShown() {
    return isSeen && output.hasShown(position);
  }

  RankOutput.Source branch() {
    return requireNonNull(branch);
  }

  /** Its checkpoint holds. */
  void keep() {
    output.onCheckpoint(position);
  }

  void decide(boolean jobGoesOn) {
    goesOn.complete(jobGoesOn);
  }

  /** Nothing comes of the image. It may wait for a reader. */
  void drop() throws IOException, InterruptedException {
    goesOn.complete(true);
    synchronized (this) {
      isDropped = true;
    }
    if (branch != null) {
      output.end(branch, OutputEnd.SUPERSEDED);
    }
  }
}
