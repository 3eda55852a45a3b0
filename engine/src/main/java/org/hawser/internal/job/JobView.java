package org.hawser.internal.job;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.function.IntPredicate;

/**
 * Who is in a job from one cut to the next. Within a view processes only leave. A process number
 * that is in two views may name two incarnations.
 *
 * @param number 0 for the first view of a job that starts from its beginning
 * @param seniority by process; the lowest live one of a rank leads, and the next is its heir
 * @param origins by process, the one of the view before whose state it has
 * @param copies the processes that start from an image of their origin
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared or hashed.
public record JobView(int number, JobShape shape, int[] seniority, int[] origins, BitSet copies) {
  /** In place of the seniority of a process that is not in the view. */
  public static final int ABSENT = -1;

  public JobView {
    if (seniority.length != shape.processLimit() || origins.length != seniority.length) {
      throw new IllegalArgumentException("a view's size is not that of its job");
    }
  }

  public static JobView first(JobShape shape) {
    int[] seniority = new int[shape.processLimit()];
    int[] origins = new int[seniority.length];
    for (int process = 0; process < seniority.length; process++) {
      seniority[process] = shape.exists(process) ? shape.replicaOf(process) : ABSENT;
      origins[process] = process;
    }
    return new JobView(0, shape, seniority, origins, new BitSet());
  }

  /** The first view after a checkpoint, which has an image of one process of each rank. */
  public static JobView resumed(JobShape shape, int[] imagedByRank) {
    JobView first = first(shape);
    for (int process : shape.processes()) {
      first.origins[process] = imagedByRank[shape.rankOf(process)];
      first.copies.set(process);
    }
    return new JobView(1, shape, first.seniority, first.origins, first.copies);
  }

  /** The view of those that stay, and of the copies, which come last in their ranks. */
  public JobView next(IntPredicate stays, Map<Integer, Integer> originByCopy) {
    JobView first = first(shape);
    int youngest = Arrays.stream(seniority).max().orElseThrow();
    for (int process : shape.processes()) {
      Integer origin = originByCopy.get(process);
      first.seniority[process] =
          origin != null ? youngest + 1 : stays.test(process) ? seniority[process] : ABSENT;
      first.origins[process] = origin != null ? origin : process;
      first.copies.set(process, origin != null);
    }
    return new JobView(number + 1, shape, first.seniority, first.origins, first.copies);
  }

  public boolean has(int process) {
    return shape.exists(process) && seniority[process] != ABSENT;
  }

  /** The processes of a rank, its leader first. */
  public int[] chainOf(int rank) {
    int[] chain = new int[shape.replicas(rank)];
    int length = 0;
    for (int replica = 0; replica < chain.length; replica++) {
      int process = shape.process(rank, replica);
      if (has(process)) {
        int place = length++;
        for (; place > 0 && seniority[chain[place - 1]] > seniority[process]; place--) {
          chain[place] = chain[place - 1];
        }
        chain[place] = process;
      }
    }
    return Arrays.copyOf(chain, length);
  }
}
