/** Turns the tables of the C interface into its header, its entry points and its dispatcher. */
@NullMarked
package org.hawser.internal.capi.generator;

import org.jspecify.annotations.NullMarked;
