package mpi;

/** The ranks to receive from and to send to in a shift. */
public final class ShiftParms {
  public int rank_source;
  public int rank_dest;

  ShiftParms(int rankSource, int rankDest) {
    this.rank_source = rankSource;
    this.rank_dest = rankDest;
  }

  public int getRankSource() {
    return rank_source;
  }

  public int getRankDest() {
    return rank_dest;
  }
}
