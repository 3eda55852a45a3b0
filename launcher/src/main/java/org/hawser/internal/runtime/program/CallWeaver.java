package org.hawser.internal.runtime.program;

import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.regex.Pattern;
import org.hawser.internal.recording.CallKind;
import org.hawser.internal.recording.Calls;
import org.jspecify.annotations.Nullable;

/** Makes the public methods of the Java APIs report their start and end to {@link Calls}. */
final class CallWeaver {
  private static final ClassDesc CALLS = ClassDesc.of(Calls.class.getName());
  private static final Pattern CALLED =
      Pattern.compile(
          "(mpi/(\\w*[Cc]omm\\w*|Request|Prequest|Message|MPI|Win|File)|org/hawser/mpi/(Channel|Communicator|Grid))\\.class");

  private final ClassFile format;

  /** {@code jars} finds the classes that package {@code mpi} uses. */
  CallWeaver(ClassLoader jars) {
    ClassHierarchyResolver resolver = ClassHierarchyResolver.ofResourceParsing(jars).cached();
    format = ClassFile.of(ClassFile.ClassHierarchyResolverOption.of(resolver));
  }

  /** Returns the new content of that entry of the jar. */
  byte[] weave(String entry, byte[] content) {
    if (!CALLED.matcher(entry).matches()) {
      return content;
    }
    return format.transformClass(
        format.parse(content),
        (builder, element) -> {
          if (element instanceof MethodModel method && isTimed(entry, method)) {
            Timing timing =
                new Timing(nameOf(entry, method), method.methodName().equalsString(INIT_NAME));
            builder.transformMethod(method, MethodTransform.transformingCode(timing));
          } else {
            builder.with(element);
          }
        });
  }

  /** Of a chain of constructors the last one does the work, whether or not it is public. */
  private static boolean isTimed(String entry, MethodModel method) {
    if (CallKind.of(nameOf(entry, method)) == null) {
      return false;
    } else if (method.methodName().equalsString(INIT_NAME)) {
      return method.methodTypeSymbol().parameterCount() > 0
          && method
              .code()
              .orElseThrow()
              .elementStream()
              .filter(CallWeaver::isConstructorCall)
              .limit(1)
              .anyMatch(first -> ((InvokeInstruction) first).typeSymbol().equals(MTD_void));
    }
    return method.flags().has(AccessFlag.PUBLIC) && !method.flags().has(AccessFlag.SYNTHETIC);
  }

  private static boolean isConstructorCall(CodeElement element) {
    return element instanceof InvokeInstruction call && call.name().equalsString(INIT_NAME);
  }

  private static String nameOf(String entry, MethodModel method) {
    String name = method.methodName().stringValue();
    if (entry.startsWith("mpi/Win")) {
      return "Win." + (name.equals(INIT_NAME) ? "create" : name);
    } else if (entry.startsWith("mpi/File")) {
      return "File." + (name.equals(INIT_NAME) ? "open" : name);
    }
    return name;
  }

  /** Puts a method's body in a {@code try} whose {@code finally} reports the end. */
  private static final class Timing implements CodeTransform {
    private final String call;
    private final boolean isConstructor;
    private @Nullable Label start;

    Timing(String call, boolean isConstructor) {
      this.call = call;
      this.isConstructor = isConstructor;
    }

    @Override
    public void atStart(CodeBuilder code) {
      if (!isConstructor) {
        enter(code);
      }
    }

    @Override
    public void accept(CodeBuilder code, CodeElement element) {
      if (element instanceof ReturnInstruction) {
        code.invokestatic(CALLS, "leave", MTD_void);
      }
      code.with(element);
      // No handler may cover a constructor's call of super.
      if (start == null && isConstructorCall(element)) {
        enter(code);
      }
    }

    private void enter(CodeBuilder code) {
      code.loadConstant(call).invokestatic(CALLS, "enter", MethodTypeDesc.of(CD_void, CD_String));
      start = code.newBoundLabel();
    }

    @Override
    public void atEnd(CodeBuilder code) {
      if (start == null) {
        throw new IllegalStateException("found no place for the start of " + call);
      }
      Label handler = code.newBoundLabel();
      code.invokestatic(CALLS, "leave", MTD_void).athrow();
      code.exceptionCatchAll(start, handler, handler);
    }
  }
}
