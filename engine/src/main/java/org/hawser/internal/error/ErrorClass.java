package org.hawser.internal.error;

/** The error classes of the standard and of ULFM, numbered as in MPICH's binary interface. */
public enum ErrorClass {
  BUFFER(1),
  COUNT(2),
  TYPE(3),
  TAG(4),
  COMM(5),
  RANK(6),
  ROOT(7),
  GROUP(8),
  OP(9),
  TOPOLOGY(10),
  DIMS(11),
  ARG(12),
  UNKNOWN(13),
  TRUNCATE(14),
  OTHER(15),
  INTERN(16),
  IN_STATUS(17),
  PENDING(18),
  REQUEST(19),
  ACCESS(20),
  AMODE(21),
  BAD_FILE(22),
  CONVERSION(23),
  DUP_DATAREP(24),
  FILE_EXISTS(25),
  FILE_IN_USE(26),
  FILE(27),
  INFO(28),
  INFO_KEY(29),
  INFO_VALUE(30),
  INFO_NOKEY(31),
  IO(32),
  NAME(33),
  NO_MEM(34),
  NOT_SAME(35),
  NO_SPACE(36),
  NO_SUCH_FILE(37),
  PORT(38),
  QUOTA(39),
  READ_ONLY(40),
  SERVICE(41),
  SPAWN(42),
  UNSUPPORTED_DATAREP(43),
  UNSUPPORTED_OPERATION(44),
  WIN(45),
  BASE(46),
  LOCKTYPE(47),
  KEYVAL(48),
  RMA_CONFLICT(49),
  RMA_SYNC(50),
  SIZE(51),
  DISP(52),
  ASSERT(53),
  RMA_RANGE(55),
  RMA_ATTACH(56),
  RMA_SHARED(57),
  RMA_FLAVOR(58),
  SESSION(75),
  PROC_ABORTED(76),
  VALUE_TOO_LARGE(77),
  ERRHANDLER(80),
  ABI(81),
  PROC_FAILED(101),
  PROC_FAILED_PENDING(102),
  REVOKED(103);

  private final int code;

  ErrorClass(int code) {
    this.code = code;
  }

  /** The class that has {@code code}, or {@link #UNKNOWN}. */
  public static ErrorClass of(long code) {
    for (ErrorClass known : values()) {
      if (known.code == code) {
        return known;
      }
    }
    return UNKNOWN;
  }

  public int code() {
    return code;
  }

  /** Whether it tells of a failed rank, or of what a program has done about one. */
  public boolean isOfUlfm() {
    return this == PROC_FAILED || this == PROC_FAILED_PENDING || this == REVOKED;
  }
}
