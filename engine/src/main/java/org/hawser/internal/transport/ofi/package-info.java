/** Messages and remote reads through the system's libfabric. */
package org.hawser.internal.transport.ofi;
