package org.hawser.internal.collective;

/** Each rank passes the whole message to its children. Cost: ⌈log p⌉ rounds, n log p bytes. */
final class BinomialBcast {
  private BinomialBcast() {}

  static void write(Schedule s, Piece data, int root) {
    s.follow(Algorithm.BCAST_BINOMIAL, root);
    BinomialTree tree = BinomialTree.of(s, root);
    if (!tree.isRoot()) {
      // Programs broadcast a string into a longer buffer, which other MPIs let pass.
      s.receiveAndAwait(tree.parent(), data.orLess());
    }
    for (int child = tree.lastChild(); child > 0; child /= 2) {
      s.send(tree.rankAt(child), data);
    }
    s.await();
  }
}
