/** Decides which CPUs of its host each process may use. */
package org.hawser.internal.runtime.cpus;
