/**
 * MPI with Java's own types. Begin with {@link org.hawser.mpi.World} for ranks that talk to each
 * other, or with {@link org.hawser.mpi.RankPool} for tasks that do not.
 *
 * <h2>Values</h2>
 *
 * <p>These travel, nested in any way, and need not be {@code Serializable}:
 *
 * <ul>
 *   <li>null, the boxes of primitives, strings, enums and records;
 *   <li>arrays, lists, sets, maps and {@code Optional};
 *   <li>{@code BigInteger}, {@code BigDecimal}, {@code BitSet}, {@code UUID}, {@code Path}, {@code
 *       URI}, {@code Duration}, {@code Instant}, {@code LocalDate} and {@code LocalDateTime}.
 * </ul>
 *
 * <p>A value may be nested 200 deep and take 1 GiB. What it holds twice arrives as two copies.
 *
 * <p>Any thread may make any call. A future's callbacks run on one thread of Hawser's, so give a
 * long one an executor. The calls that wait, {@code join} and {@code get} among them, cannot be
 * interrupted.
 */
@NullMarked // Kotlin does not see that of the module on a class path.
package org.hawser.mpi;

import org.jspecify.annotations.NullMarked;
