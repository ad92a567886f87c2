#include "call-scope.h"

#include "call-filter.h"
#include "errors.h"
#include "nearest.h"

#include <glib/gi18n.h>

const WeftOutputParameter weft_thread_parameter = {{"thread", N_("Only these threads")}};
const WeftOutputParameter weft_function_parameter = {{WEFT_FUNCTION_KEY, N_("Only under this function")}};
const WeftOutputParameter weft_needed_function_parameter = {{WEFT_FUNCTION_KEY, N_("Of this function")},
                                                            .is_needed = TRUE};

static gboolean
is_called(WeftCallingThread thread, const char *name)
{
    gint64 tid = 0;

    return g_str_equal(name, weft_strings_get(thread.part->stacks.strings, thread.record->name)) ||
           (g_ascii_string_to_signed(name, 10, 0, G_MAXINT32, &tid, NULL) && tid == thread.record->tid);
}

GStrv
weft_output_dup_thread_names(const WeftOutput *output)
{
    GStrv names = g_strsplit(weft_output_get_setting(output, &weft_thread_parameter), ",", -1);

    for (char **name = names; *name != NULL; name++)
        g_strstrip(*name);
    return names;
}

static gboolean
has_threads(const WeftStackPart *part)
{
    for (guint i = 0; i < part->stacks.n_threads; i++) {
        if (part->stacks.threads[i].roles == 0)
            return TRUE;
    }
    return FALSE;
}

/* Async slices take the same time as the threads that work on them, so they only count if they are asked for. */
static void
choose_threads(WeftCallScope *self, const WeftOutput *output)
{
    g_auto(GStrv) names = weft_output_dup_thread_names(output);
    g_autoptr(WeftFilterMatcher) matcher = output->filter != NULL ? weft_filter_matcher_new(output->filter) : NULL;

    for (guint i = 0; i < self->set->parts->len; i++) {
        const WeftStackPart *part = &g_array_index(self->set->parts, WeftStackPart, i);
        guint usual_roles = has_threads(part) ? 0 : WEFT_STACK_OF_TRACK;

        for (guint k = 0; k < part->stacks.n_threads; k++) {
            WeftCallingThread thread = {part, &part->stacks.threads[k]};
            gboolean is_wanted = names[0] == NULL && thread.record->roles == usual_roles;

            for (char **name = names; *name != NULL; name++)
                is_wanted |= is_called(thread, *name);
            if (is_wanted && (thread.record->roles & WEFT_STACK_OF_INSTANTS) == 0 &&
                (matcher == NULL || weft_call_filter_foresee(matcher, thread) != WEFT_TRUTH_NO))
                g_array_append_val(self->threads, thread);
        }
    }
}

char *
weft_function_dup_place(const WeftFunction *self)
{
    if (*self->file == '\0')
        return g_strdup(self->library);
    return self->line != 0 ? g_strdup_printf("%s:%u", self->file, self->line) : g_strdup(self->file);
}

static gboolean
ends_in(const char *path, const char *end)
{
    gsize length = strlen(path), end_length = strlen(end);

    return g_str_has_suffix(path, end) && (length == end_length || path[length - end_length - 1] == '/');
}

static gboolean
answers_to(const WeftFunction *function, const char *id)
{
    if (*id == '\0' || !g_str_has_prefix(id, function->name))
        return FALSE;

    const char *rest = id + strlen(function->name);

    if (*rest != '@')
        return *rest == '\0';

    g_autofree char *place = weft_function_dup_place(function);

    return ends_in(place, rest + 1) ||
           (rest[1] != '\0' && (ends_in(function->file, rest + 1) || g_str_equal(function->library, rest + 1)));
}

static void
choose_functions(WeftCallScope *self, const char *id)
{
    for (guint i = 0; i < self->set->functions->len; i++) {
        const WeftFunction *function = self->set->functions->pdata[i];
        guint n_bearers = GPOINTER_TO_UINT(g_hash_table_lookup(self->n_bearers, function->name));

        g_hash_table_insert(self->n_bearers, (char *)function->name, GUINT_TO_POINTER(n_bearers + 1));
        self->is_chosen[i] = answers_to(function, id) != FALSE;
        self->has_chosen |= self->is_chosen[i];
    }
}

WeftCallScope *
weft_call_scope_new(const WeftOutput *output, WeftExperiment *experiment)
{
    WeftCallScope *self = g_new(WeftCallScope, 1);
    WeftStackSet *set = weft_stack_set_new(experiment);

    *self =
        (WeftCallScope){set, g_array_new(FALSE, FALSE, sizeof(WeftCallingThread)), g_new0(guint8, set->functions->len),
                        .n_bearers = g_hash_table_new(g_str_hash, g_str_equal)};
    choose_threads(self, output);
    choose_functions(self, weft_output_get_setting(output, &weft_function_parameter));
    return self;
}

void
weft_call_scope_free(WeftCallScope *self)
{
    g_hash_table_unref(self->n_bearers);
    g_free(self->is_chosen);
    g_array_unref(self->threads);
    weft_stack_set_free(self->set);
    g_free(self);
}

static gboolean
check_thread(const WeftCallScope *self, const char *name, GError **error)
{
    for (guint i = 0; i < self->threads->len; i++) {
        if (is_called(g_array_index(self->threads, WeftCallingThread, i), name))
            return TRUE;
    }
    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("no thread that made calls has the name or tid “%s”"), name);
    return FALSE;
}

gboolean
weft_call_scope_check(const WeftCallScope *self, const WeftOutput *output, GError **error)
{
    g_auto(GStrv) names = weft_output_dup_thread_names(output);
    WeftNearest nearest = {.wanted = weft_output_get_setting(output, &weft_function_parameter)};

    for (char **name = names; *name != NULL; name++) {
        if (!check_thread(self, *name, error))
            return FALSE;
    }
    if (self->has_chosen || *nearest.wanted == '\0')
        return TRUE;
    for (guint i = 0; i < self->set->functions->len; i++)
        weft_nearest_offer(&nearest, ((const WeftFunction *)self->set->functions->pdata[i])->name);

    g_autofree char *hint = weft_nearest_dup_hint(&nearest);

    g_set_error(error, WEFT_ERROR, WEFT_ERROR_BAD_INPUT, _("no function “%s” was called%s"), nearest.wanted, hint);
    return FALSE;
}

gboolean
weft_call_scope_check_output(const WeftOutput *output, WeftExperiment *experiment, GError **error)
{
    g_autoptr(WeftCallScope) self = weft_call_scope_new(output, experiment);

    return weft_call_scope_check(self, output, error);
}

char *
weft_call_scope_dup_id(const WeftCallScope *self, const WeftFunction *function)
{
    g_autofree char *place = weft_function_dup_place(function);

    return GPOINTER_TO_UINT(g_hash_table_lookup(self->n_bearers, function->name)) > 1
               ? g_strconcat(function->name, "@", place, NULL)
               : g_strdup(function->name);
}
