package org.hawser.internal.core.window;

import static java.util.Objects.requireNonNull;

import org.hawser.internal.core.comm.SharingGroup;
import org.hawser.internal.core.match.Continuation;
import org.hawser.internal.core.match.Engine;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.datatype.BasicType;
import org.hawser.internal.datatype.PredefinedOp;
import org.hawser.internal.datatype.ReductionOp;
import org.hawser.internal.datatype.Representation;
import org.hawser.internal.datatype.TypeMap;
import org.hawser.internal.datatype.TypedItems;
import org.hawser.internal.error.ErrorClass;
import org.hawser.internal.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * The calls that move data through a window. The caller has checked its own buffers.
 *
 * <p>With {@code asRequest}, an access leaves at once and the result completes when its buffers are
 * free. Otherwise it may wait in a batch for the next synchronization, and the result means
 * nothing.
 */
public final class Accessor {
  private final Engine engine;
  private final SharingGroup members;
  private final Origin origin;
  private final WindowDirectory directory;

  private final LateFault fault;
  private final int rank;

  private final Representation own;

  Accessor(SharingGroup members, Origin origin, WindowDirectory directory, LateFault fault) {
    this.engine = members.engine();
    this.members = members;
    this.fault = fault;
    this.rank = members.rank();
    this.own = members.world().representation();
    this.origin = origin;
    this.directory = directory;
  }

  public Operation put(TypedItems data, Target target, boolean asRequest) {
    Translation to = translationFor(target);
    return to == null
        ? putAlike(data, target, asRequest)
        : putAlike(to.outgoing(data), to.of(target), asRequest);
  }

  private Operation putAlike(TypedItems data, Target target, boolean asRequest) {
    long bytes = fit(data.bytes(), "origin", bytesOf(target), "target");
    return access(
        target, bytes, asRequest, (way, access) -> way.put(access, data, bytes, asRequest));
  }

  public Operation get(TypedItems into, Target target, boolean asRequest) {
    Translation to = translationFor(target);
    if (to == null || !into.type().differsIn(to.theirs())) {
      return getAlike(into, to == null ? target : to.of(target), asRequest);
    }
    TypedItems room = to.roomFor(into);
    return convertAfter(getAlike(room, to.of(target), true), target, room, into, asRequest);
  }

  private Operation getAlike(TypedItems into, Target target, boolean asRequest) {
    long bytes = fit(bytesOf(target), "target", into.bytes(), "origin");
    return access(
        target, bytes, asRequest, (way, access) -> way.get(access, into, bytes, asRequest));
  }

  public Operation accumulate(
      TypedItems data, Target target, ReductionOp reduction, boolean asRequest) {
    PredefinedOp operation = predefined(reduction, target.type());
    if (operation == PredefinedOp.NO_OP) {
      throw new MpiError(ErrorClass.OP, "NO_OP is only for the calls that also fetch");
    }
    checkSameElements(data, "origin", target);
    Translation to = translationFor(target);
    return to == null
        ? accumulateAlike(data, target, operation, asRequest)
        : accumulateAlike(to.outgoing(data), to.of(target), operation, asRequest);
  }

  private Operation accumulateAlike(
      TypedItems data, Target target, PredefinedOp operation, boolean asRequest) {
    long bytes = fit(data.bytes(), "origin", bytesOf(target), "target");
    return access(
        target,
        bytes,
        asRequest,
        (way, access) -> way.combine(access, operation, data, bytes, null, 0, asRequest));
  }

  /** Accumulates, and fetches what was there before. {@code NO_OP} ignores {@code data}. */
  public Operation getAccumulate(
      TypedItems data, TypedItems result, Target target, ReductionOp reduction, boolean asRequest) {
    PredefinedOp operation = predefined(reduction, target.type());
    checkSameElements(result, "result", target);
    if (operation != PredefinedOp.NO_OP) {
      checkSameElements(data, "origin", target);
    }
    Translation to = translationFor(target);
    if (to == null || !result.type().differsIn(to.theirs())) {
      return getAccumulateAlike(
          data, result, to == null ? target : to.of(target), operation, asRequest);
    }
    TypedItems operand = operation == PredefinedOp.NO_OP ? data : to.outgoing(data);
    TypedItems room = to.roomFor(result);
    Operation fetch = getAccumulateAlike(operand, room, to.of(target), operation, true);
    return convertAfter(fetch, target, room, result, asRequest);
  }

  private Operation getAccumulateAlike(
      TypedItems data,
      TypedItems result,
      Target target,
      PredefinedOp operation,
      boolean asRequest) {
    long bytes = fit(bytesOf(target), "target", result.bytes(), "result");
    long combined =
        operation == PredefinedOp.NO_OP ? 0 : fit(data.bytes(), "origin", bytes, "target");
    return access(
        target,
        bytes,
        asRequest,
        (way, access) -> way.combine(access, operation, data, combined, result, bytes, asRequest));
  }

  /** Swaps one item, of the type of {@code target}, if it equals {@code expected}. */
  public Operation compareAndSwap(
      TypedItems replacement, TypedItems expected, TypedItems result, Target target) {
    TypeMap type = target.type();
    checkPredefined(type);
    if (type.elements() != 1 || requireNonNull(type.basic()).isFloating()) {
      throw new MpiError(
          ErrorClass.TYPE,
          "only integers, bytes and booleans can be compared and swapped, not " + type);
    }
    Translation to = translationFor(target);
    if (to == null || !type.differsIn(to.theirs())) {
      return swapAlike(replacement, expected, result, target, false);
    }
    TypedItems room = to.roomFor(result);
    Operation fetch =
        swapAlike(to.outgoing(replacement), to.outgoing(expected), room, to.of(target), true);
    return convertAfter(fetch, target, room, result, false);
  }

  private Operation swapAlike(
      TypedItems replacement,
      TypedItems expected,
      TypedItems result,
      Target target,
      boolean asRequest) {
    int size = (int) target.type().size();
    return access(
        target,
        size,
        asRequest,
        (way, access) -> way.swap(access, replacement, expected, result, asRequest));
  }

  /** {@link #getAccumulate} for one item of a predefined type. */
  public Operation fetchAndOp(
      TypedItems data, TypedItems result, Target target, ReductionOp reduction) {
    checkPredefined(target.type());
    return getAccumulate(data, result, target, reduction, false);
  }

  /** Null if the target's machine is like this one. */
  private @Nullable Translation translationFor(Target target) {
    origin.checkRank(target.rank());
    int word = directory.machineWordOf(target.rank());
    return word == own.word()
        ? null
        : new Translation(Representation.of(word, target.rank()), rank, target.rank());
  }

  /**
   * Converts {@code room} once it is fetched. Without a request, the next synchronization throws an
   * overflow.
   */
  private Operation convertAfter(
      Operation fetch, Target target, TypedItems room, TypedItems result, boolean asRequest) {
    Translation to = requireNonNull(translationFor(target));
    Continuation conversion =
        new Continuation(
            new Operation[] {fetch},
            () -> {
              try {
                to.deliver(room, bytesOf(to.of(target)), result);
              } catch (MpiError e) {
                if (asRequest) {
                  throw e;
                }
                fault.note(e);
              }
            });
    engine.exclusively(() -> {
      engine.start(conversion);
      origin.way(target.rank()).accesses().track(conversion);
    });
    return conversion;
  }

  private interface Issue {
    Operation on(Accesses way, Access access);
  }

  private Operation access(Target target, long bytes, boolean asRequest, Issue issue) {
    origin.checkRank(target.rank());
    if (target.displacement() < 0) {
      throw new MpiError(
          ErrorClass.DISP, "the target displacement " + target.displacement() + " is negative");
    }
    Access access = bytes == 0 ? null : directory.locate(target);
    Operation[] issued = {Operation.COMPLETE};
    engine.exclusively(() -> {
      members.checkWhole();
      Accesses way = origin.admit(target.rank()).accesses();
      if (access != null) {
        way.awaitTurn(access, target, bytes, asRequest);
        issued[0] = issue.on(way, access);
      }
    });
    if (!asRequest || !engine.incidents().survivesRanks()) {
      return issued[0];
    }
    Continuation checked = new Continuation(issued, members::checkWhole);
    engine.start(checked);
    return checked;
  }

  private static long bytesOf(Target target) {
    return target.type().packedSize(target.count());
  }

  private static long fit(long bytes, String from, long room, String to) {
    if (bytes > room) {
      throw new MpiError(
          ErrorClass.TRUNCATE,
          "the "
              + from
              + " has "
              + bytes
              + " bytes of data, but the "
              + to
              + " takes only "
              + room);
    }
    return bytes;
  }

  private static PredefinedOp predefined(ReductionOp reduction, TypeMap type) {
    if (!(reduction instanceof PredefinedOp operation)) {
      throw new MpiError(ErrorClass.OP, "a window accumulates with predefined operations only");
    }
    operation.check(type);
    return operation;
  }

  private static void checkPredefined(TypeMap type) {
    if (!type.isPredefined()) {
      throw new MpiError(ErrorClass.TYPE, "this call needs a predefined datatype, not " + type);
    }
  }

  private static void checkSameElements(TypedItems items, String role, Target target) {
    BasicType local = items.type().basic();
    if (items.bytes() > 0 && bytesOf(target) > 0 && local != target.type().basic()) {
      throw new MpiError(
          ErrorClass.TYPE,
          ("the " + role + " type is made of " + (local == null ? "several types" : local))
              + (", but the target type of " + target.type().basic()));
    }
  }
}
