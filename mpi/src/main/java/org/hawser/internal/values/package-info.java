/**
 * Turns values and tasks into bytes and back. Equal values give the same bytes in every process,
 * and a reader builds only what its caller has asked for.
 */
package org.hawser.internal.values;
