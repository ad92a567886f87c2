#include "flame-search.h"

#include "errors.h"
#include "text.h"
#include "units.h"

#include <glib/gi18n.h>

GRegex *
weft_flame_search_compile(const char *text, GError **error)
{
    g_autofree char *typed = weft_text_dup_printable(text);
    gsize length = strlen(typed);
    gboolean is_regex = length > 2 && typed[0] == '/' && typed[length - 1] == '/';
    g_autofree char *pattern = is_regex ? g_strndup(typed + 1, length - 2) : g_regex_escape_string(typed, -1);
    g_autoptr(GError) cause = NULL;
    GRegex *regex = g_regex_new(pattern, is_regex ? G_REGEX_DEFAULT : G_REGEX_CASELESS, G_REGEX_MATCH_DEFAULT, &cause);

    if (regex == NULL)
        g_set_error_literal(error, WEFT_ERROR, WEFT_ERROR_BAD_USAGE, cause->message);
    return regex;
}

WeftFlameMatches *
weft_flame_matches_new(const WeftFlameGraph *graph, const char *text)
{
    g_autoptr(GRegex) regex = text != NULL && *text != '\0' ? weft_flame_search_compile(text, NULL) : NULL;

    if (regex == NULL)
        return NULL;

    WeftFlameMatches *self = g_malloc0(sizeof *self + ((gsize)graph->n_frames + 1) * sizeof self->n_before[0]);
    g_autofree guint8 *matching = g_new0(guint8, graph->labels->len);
    g_autoptr(GString) name = g_string_new(NULL);
    guint32 counted_end = 0;

    for (guint i = 0; i < graph->labels->len; i++) {
        weft_text_append_printable(g_string_truncate(name, 0), g_array_index(graph->labels, WeftFlameLabel, i).name);
        matching[i] = g_regex_match(regex, name->str, G_REGEX_MATCH_DEFAULT, NULL) != FALSE;
    }
    for (guint32 i = 1; i < graph->n_frames; i++) {
        const WeftFlameFrame *frame = &graph->frames[i];

        self->n_before[i + 1] = self->n_before[i] + matching[frame->label];
        if (matching[frame->label] && i >= counted_end) {
            self->weight += MIN(frame->total, G_MAXINT64 - self->weight);
            counted_end = frame->end;
        }
    }
    return self;
}

char *
weft_flame_matches_describe(const WeftFlameMatches *self, const WeftFlameGraph *graph)
{
    g_autofree char *weight = weft_flame_graph_format_weight(graph, self->weight);
    g_autofree char *share = weft_format_share(weft_flame_graph_get_share(graph, self->weight));

    return self->weight > 0 ? g_strdup_printf(_("%s (%s) matched"), weight, share) : g_strdup(_("No match"));
}
