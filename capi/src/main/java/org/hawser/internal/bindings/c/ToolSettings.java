package org.hawser.internal.bindings.c;

import org.hawser.internal.core.match.Setting;

/** The tool interface's control variables. They are the same for a whole run. */
final class ToolSettings {
  private static final Handles<Setting> HANDLES = new Handles<>(Category.TOOL);

  private ToolSettings() {}

  static void describe(
      int index,
      Pointer name,
      Pointer nameRoom,
      Pointer verbosity,
      Pointer type,
      long enumeration,
      Pointer text,
      Pointer textRoom,
      Pointer binding,
      Pointer scope) {
    Setting setting = Tools.at(Setting.values(), index);
    name.offerText(Tools.nameOf(setting), nameRoom);
    verbosity.offer(Abi.T_VERBOSITY_USER_BASIC);
    type.offer(Abi.INT);
    Tools.handleAt(enumeration).offer(Abi.T_ENUM_NULL);
    text.offerText(setting.description(), textRoom);
    binding.offer(Abi.T_BIND_NO_OBJECT);
    scope.offer(Abi.T_SCOPE_READONLY);
  }

  static void open(int index, long handle, Pointer count) {
    Tools.handleAt(handle).required().set(HANDLES.add(Tools.at(Setting.values(), index)));
    count.set(1);
  }

  static void close(long address) {
    Pointer handle = Tools.handleAt(address);
    Setting _ = of(handle.get());
    HANDLES.remove(handle.get());
    handle.set(Abi.T_CVAR_HANDLE_NULL);
  }

  static void read(long handle, long destination) {
    Setting setting = of(handle);
    new Pointer(destination, Integer.BYTES, "value").set(Tools.engine().read(setting));
  }

  static CodedError readOnly(long handle) {
    Setting _ = of(handle);
    return Tools.error(Abi.T_ERR_CVAR_SET_NEVER);
  }

  private static Setting of(long handle) {
    return Tools.find(HANDLES, handle, Abi.T_ERR_INVALID_HANDLE);
  }
}
