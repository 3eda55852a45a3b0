package org.hawser.internal.transport.ofi;

/**
 * What Hawser uses of libfabric's binary interface on 64-bit Linux. Most of its functions are
 * inline, and call through tables. {@code A__B} is the offset of field b in struct a. {@code
 * FabricAbiTest} compares each value with the headers.
 */
final class FabricAbi {
  static final long FI_MSG = 1L << 1;
  static final long FI_RMA = 1L << 2;
  static final long FI_READ = 1L << 8;
  static final long FI_RECV = 1L << 10;
  static final long FI_SEND = 1L << 11;
  static final long FI_REMOTE_READ = 1L << 12;
  static final long FI_REMOTE_COMM = 1L << 52;
  static final long FI_CONTEXT = 1L << 59;
  static final long FI_CONTEXT2 = 1L << 52;
  static final long FI_ORDER_SAS = 1L << 8;

  static final int FI_MR_LOCAL = 1 << 2;
  static final int FI_MR_VIRT_ADDR = 1 << 4;
  static final int FI_MR_ALLOCATED = 1 << 5;
  static final int FI_MR_PROV_KEY = 1 << 6;
  static final int FI_MR_ENDPOINT = 1 << 9;

  static final int FI_EP_RDM = 3;
  static final int FI_THREAD_DOMAIN = 3;
  static final int FI_RM_ENABLED = 2;
  static final int FI_CQ_FORMAT_MSG = 2;
  static final int FI_ENABLE = 6;
  static final int FI_SOCKADDR_IN = 2;
  static final int FI_SOCKADDR_IN6 = 3;

  static final int FI_EPERM = 1;
  static final int FI_EAGAIN = 11;
  static final int FI_ENOMEM = 12;
  static final int FI_ENODATA = 61;
  static final int FI_EAVAIL = 259;

  static final int FI_INFO__NEXT = 0;
  static final int FI_INFO__CAPS = 8;
  static final int FI_INFO__MODE = 16;
  static final int FI_INFO__ADDR_FORMAT = 24;
  static final int FI_INFO__SRC_ADDR = 48;
  static final int FI_INFO__TX_ATTR = 72;
  static final int FI_INFO__RX_ATTR = 80;
  static final int FI_INFO__EP_ATTR = 88;
  static final int FI_INFO__DOMAIN_ATTR = 96;
  static final int FI_INFO__FABRIC_ATTR = 104;
  static final int FI_TX_ATTR__MSG_ORDER = 24;
  static final int FI_TX_ATTR__INJECT_SIZE = 40;
  static final int FI_TX_ATTR__SIZE = 48;
  static final int FI_RX_ATTR__MSG_ORDER = 24;
  static final int FI_RX_ATTR__SIZE = 48;
  static final int FI_EP_ATTR__TYPE = 0;
  static final int FI_EP_ATTR__MAX_MSG_SIZE = 16;
  static final int FI_DOMAIN_ATTR__THREADING = 16;
  static final int FI_DOMAIN_ATTR__RESOURCE_MGMT = 28;
  static final int FI_DOMAIN_ATTR__AV_TYPE = 32;
  static final int FI_DOMAIN_ATTR__MR_MODE = 36;
  static final int FI_DOMAIN_ATTR__MR_KEY_SIZE = 40;
  static final int FI_FABRIC_ATTR__PROV_NAME = 16;

  static final int FI_AV_ATTR__TYPE = 0;
  static final int SIZEOF_FI_AV_ATTR = 48;
  static final int FI_CQ_ATTR__SIZE = 0;
  static final int FI_CQ_ATTR__FORMAT = 16;
  static final int SIZEOF_FI_CQ_ATTR = 40;
  static final int FI_CQ_MSG_ENTRY__OP_CONTEXT = 0;
  static final int FI_CQ_MSG_ENTRY__LEN = 16;
  static final int SIZEOF_FI_CQ_MSG_ENTRY = 24;
  static final int FI_CQ_ERR_ENTRY__OP_CONTEXT = 0;
  static final int SIZEOF_FI_CONTEXT2 = 64;

  static final int FID__OPS = 16;
  static final int FI_OPS__CLOSE = 8;
  static final int FI_OPS__BIND = 16;
  static final int FI_OPS__CONTROL = 24;
  static final int FID_FABRIC__OPS = 24;
  static final int FI_OPS_FABRIC__DOMAIN = 8;
  static final int FID_DOMAIN__OPS = 24;
  static final int FI_OPS_DOMAIN__AV_OPEN = 8;
  static final int FI_OPS_DOMAIN__CQ_OPEN = 16;
  static final int FI_OPS_DOMAIN__ENDPOINT = 24;
  static final int FID_DOMAIN__MR = 32;
  static final int FI_OPS_MR__REG = 8;
  static final int FID_AV__OPS = 24;
  static final int FI_OPS_AV__INSERT = 8;
  static final int FID_CQ__OPS = 24;
  static final int FI_OPS_CQ__READ = 8;
  static final int FI_OPS_CQ__READERR = 24;
  static final int FID_EP__CM = 32;
  static final int FI_OPS_CM__SETNAME = 8;
  static final int FI_OPS_CM__GETNAME = 16;
  static final int FID_EP__MSG = 40;
  static final int FI_OPS_MSG__RECV = 8;
  static final int FI_OPS_MSG__SEND = 32;
  static final int FI_OPS_MSG__INJECT = 56;
  static final int FID_EP__RMA = 48;
  static final int FI_OPS_RMA__READ = 8;
  static final int FID_MR__MEM_DESC = 24;
  static final int FID_MR__KEY = 32;

  private FabricAbi() {}
}
