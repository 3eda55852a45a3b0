package org.hawser.internal.capi;

import org.hawser.internal.collective.Span;

/** A collective's buffer that holds a block for each of several ranks. */
interface Pieces {
  boolean isInPlace();

  Span[] spans(int ranks);
}
