/* commands.h: one function a subcommand. The subcommand's name has been taken from @invocation's operands. */
#pragma once

#include "invocation.h"

/* What `weft assert` was told does not hold. */
#define WEFT_ASSERTION_ERROR (weft_assertion_error_quark())

GQuark weft_assertion_error_quark(void);

gboolean weft_command_info(WeftInvocation *invocation, GError **error);
gboolean weft_command_list(WeftInvocation *invocation, GError **error);
gboolean weft_command_events(WeftInvocation *invocation, GError **error);
gboolean weft_command_table(WeftInvocation *invocation, GError **error);
gboolean weft_command_compare(WeftInvocation *invocation, GError **error);
gboolean weft_command_sql(WeftInvocation *invocation, GError **error);
gboolean weft_command_assert(WeftInvocation *invocation, GError **error);
gboolean weft_command_states(WeftInvocation *invocation, GError **error);
gboolean weft_command_render(WeftInvocation *invocation, GError **error);
gboolean weft_command_report(WeftInvocation *invocation, GError **error);
gboolean weft_command_export(WeftInvocation *invocation, GError **error);
gboolean weft_command_record(WeftInvocation *invocation, GError **error);
gboolean weft_command_baseline(WeftInvocation *invocation, GError **error);
gboolean weft_command_check(WeftInvocation *invocation, GError **error);
gboolean weft_command_bookmarks(WeftInvocation *invocation, GError **error);
gboolean weft_command_cache(WeftInvocation *invocation, GError **error);

/* For its help. */
void weft_command_record_append_profiles(GString *help);

/* Without a subcommand. Returns only if it fails. */
gboolean weft_command_window(WeftInvocation *invocation, GError **error);
