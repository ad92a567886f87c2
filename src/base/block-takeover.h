/* block-takeover.h: goes on with a block file whose writer was in a process that has ended. */
#pragma once

#include "block-writer.h"

/* As weft_block_writer_new(), but the first @size bytes, which hold whole blocks, stay. NULL if the rest cannot go. */
WeftBlockWriter *weft_block_writer_take_over(int fd, const char *path, guint64 size);
