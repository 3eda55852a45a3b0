package org.hawser.mpi;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.hawser.internal.core.collective.Collectives;
import org.hawser.internal.core.collective.ObjectPiece;
import org.hawser.internal.core.match.Operation;
import org.hawser.internal.values.Expected;
import org.hawser.internal.values.ValueCodec;
import org.jspecify.annotations.Nullable;

/** The collectives on values of one type. */
record ValueCollectives<T extends @Nullable Object>(
    Collectives run, int rank, int size, Expected expected) {
  @SuppressWarnings("NullAway") // The root gets back what it has given.
  Started<T> broadcast(@Nullable T value, int root) {
    ObjectPiece piece = rank == root ? pieceOf(value) : room();
    return new Started<T>(run.bcast(piece, root), () -> rank == root ? value : valueOf(piece));
  }

  Started<List<T>> gather(T value, int root) {
    ObjectPiece[] all = rooms(rank == root ? size : 0);
    return new Started<>(run.gatherv(pieceOf(value), all, root), () -> valuesOf(all));
  }

  Started<List<T>> allGather(T value) {
    ObjectPiece[] all = rooms(size);
    return new Started<>(run.allgatherv(pieceOf(value), all), () -> valuesOf(all));
  }

  Started<T> scatter(@Nullable List<? extends T> values, int root) {
    ObjectPiece own = room();
    return new Started<T>(
        run.scatterv(rank == root ? oneEach(values) : null, own, root), () -> valueOf(own));
  }

  Started<List<T>> allToAll(List<? extends T> values) {
    ObjectPiece[] all = rooms(size);
    return new Started<>(run.alltoallv(oneEach(values), all), () -> valuesOf(all));
  }

  Started<Optional<T>> reduce(T value, BinaryOperator<T> op, int root) {
    ObjectPiece result = room();
    return resultIf(rank == root, run.reduce(pieceOf(value), result, onPieces(op), root), result);
  }

  Started<T> allReduce(T value, BinaryOperator<T> op) {
    ObjectPiece result = room();
    return new Started<T>(
        run.allreduce(pieceOf(value), result, onPieces(op)), () -> valueOf(result));
  }

  Started<T> scan(T value, BinaryOperator<T> op) {
    ObjectPiece result = room();
    return new Started<T>(run.scan(pieceOf(value), result, onPieces(op)), () -> valueOf(result));
  }

  Started<Optional<T>> exclusiveScan(T value, BinaryOperator<T> op) {
    ObjectPiece result = room();
    return resultIf(rank > 0, run.exscan(pieceOf(value), result, onPieces(op)), result);
  }

  Started<T> reduceScatter(List<? extends T> values, BinaryOperator<T> op) {
    Started<List<T>> shares = allToAll(values);
    return new Started<T>(
        shares.operation(), () -> shares.result().get().stream().reduce(op).orElseThrow());
  }

  private Started<Optional<T>> resultIf(boolean isDue, Operation operation, ObjectPiece result) {
    return new Started<>(
        operation, () -> isDue ? Optional.ofNullable(valueOf(result)) : Optional.empty());
  }

  private BinaryOperator<ObjectPiece> onPieces(BinaryOperator<T> op) {
    return (left, right) -> pieceOf(op.apply(valueOf(left), valueOf(right)));
  }

  private ObjectPiece[] oneEach(@Nullable List<? extends T> values) {
    if (values == null || values.size() != size) {
      throw new IllegalArgumentException(
          "there must be a value for each of "
              + size
              + " ranks, but there are "
              + (values == null ? 0 : values.size()));
    }
    return values.stream().map(ValueCollectives::pieceOf).toArray(ObjectPiece[]::new);
  }

  private static ObjectPiece pieceOf(@Nullable Object value) {
    return ObjectPiece.of(ValueCodec.encode(value), 1);
  }

  private static ObjectPiece room() {
    return ObjectPiece.expecting(1);
  }

  private static ObjectPiece[] rooms(int count) {
    ObjectPiece[] rooms = new ObjectPiece[count];
    Arrays.setAll(rooms, _ -> room());
    return rooms;
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // It is checked, and null if that was sent.
  private T valueOf(ObjectPiece piece) {
    return (T) ValueCodec.decode(piece.serialized(), expected);
  }

  private List<T> valuesOf(ObjectPiece[] pieces) {
    List<T> values = new ArrayList<>(pieces.length);
    for (ObjectPiece piece : pieces) {
      values.add(valueOf(piece));
    }
    return values;
  }
}
