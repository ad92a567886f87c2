/* shared-events.h: the parts of a WeftEventNeeds that several analyses have. */
#pragma once

#define WEFT_DISK_EVENTS "block_rq_*,block_bio_*,block_getrq,block_split,lttng_statedump_block_device"
#define WEFT_PACKET_EVENTS "net_dev_queue,net_if_receive_skb"

/* Where a process has its binaries, also after dlopen() and fork(). */
#define WEFT_BINARY_EVENTS "lttng_ust_statedump:*,lttng_ust_lib:*"
#define WEFT_BINARY_LIBRARIES "liblttng-ust-dl.so.1,liblttng-ust-fork.so.1"
