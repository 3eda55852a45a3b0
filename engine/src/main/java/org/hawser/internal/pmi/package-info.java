/** Clients of other launchers' process management interfaces: PMI-1 and PMIx. */
@NullMarked
package org.hawser.internal.pmi;

import org.jspecify.annotations.NullMarked;
