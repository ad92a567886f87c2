#include "babeltrace-library.h"

#include "late-library.h"
#include "reader.h"

gboolean
weft_babeltrace_load(WeftBabeltrace *self, GError **error)
{
#define DESCRIBE(name) {"bt_" #name, G_STRUCT_OFFSET(WeftBabeltrace, name)},
    static const WeftLateFunction functions[] = {WEFT_BABELTRACE_FUNCTIONS(DESCRIBE){NULL}};
#undef DESCRIBE

    return weft_late_library_load("Babeltrace 2", "libbabeltrace2.so.0", functions, self, error);
}

const bt_plugin *
weft_babeltrace_find_plugin(const WeftBabeltrace *self, const char *name)
{
    const bt_plugin *plugin = NULL;

    self->plugin_find(name, BT_FALSE, BT_FALSE, BT_TRUE, BT_TRUE, BT_FALSE, &plugin);
    return plugin;
}

char *
weft_babeltrace_dup_cause(const WeftBabeltrace *self)
{
    const bt_error *failure = self->current_thread_take_error();
    gboolean has_cause = failure != NULL && self->error_get_cause_count(failure) > 0;
    char *cause = g_strdup(has_cause ? self->error_cause_get_message(self->error_borrow_cause_by_index(failure, 0))
                                     : _("its plugins \"ctf\" and \"utils\" are not installed"));

    if (failure != NULL)
        self->error_release(failure);
    return cause;
}

gboolean
weft_babeltrace_fail(const WeftBabeltrace *self, const char *path, GError **error)
{
    g_autofree char *cause = weft_babeltrace_dup_cause(self);

    return weft_reader_fail(error, _("%s: Babeltrace cannot read this: %s"), path, cause);
}
