/* command-list.h: the table of subcommands, from which the help, the man page and the shells' completion all come. */
#pragma once

#include "invocation.h"

typedef struct {
    const char *name;
    const char *operands; /* completion goes by these words */
    const char *summary;  /* not yet translated */
    const char *example;
    guint64 options;
    gboolean (*run)(WeftInvocation *invocation, GError **error);
} WeftSubcommand;

const WeftSubcommand *weft_subcommands_get(guint *count);

/* The one without a name, which opens the window. */
const WeftSubcommand *weft_subcommands_get_window(void);

/* Not yet translated. */
const char *weft_subcommand_describe_option(const WeftSubcommand *command, WeftOption option);
