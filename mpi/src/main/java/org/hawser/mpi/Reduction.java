package org.hawser.mpi;

import org.hawser.internal.datatype.PredefinedOp;

/**
 * The quick ways to combine numbers, or arrays of numbers element by element. They follow Java's
 * arithmetic. Give a lambda for any other way, such as {@code Boolean::logicalOr}.
 */
public enum Reduction {
  SUM(PredefinedOp.SUM, 0),
  PRODUCT(PredefinedOp.PROD, 1),
  MIN(PredefinedOp.MIN, Double.POSITIVE_INFINITY),
  MAX(PredefinedOp.MAX, Double.NEGATIVE_INFINITY);

  final PredefinedOp op;

  /** The result for no operands. A conversion makes an infinity the largest or smallest integer. */
  final Double identity;

  Reduction(PredefinedOp op, double identity) {
    this.op = op;
    this.identity = identity;
  }
}
