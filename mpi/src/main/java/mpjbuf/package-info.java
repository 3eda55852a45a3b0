/** The part of MPJ Express's buffer package that {@code Pack} and {@code Unpack} need. */
@NullMarked
package mpjbuf;

import org.jspecify.annotations.NullMarked;
