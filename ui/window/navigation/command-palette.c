#include "command-palette.h"

#include "commands.h"
#include "prompt.h"
#include "text.h"

#include <glib/gi18n.h>

typedef enum {
    FIT_EXACT,
    FIT_START,   /* of the title */
    FIT_TITLE,   /* each typed word starts one of its words */
    FIT_HEADING, /* or one of its heading's */
    FIT_ABOUT,   /* or of what a view or a table says about itself */
    FIT_NONE,
} Fit;

typedef struct {
    Fit fit;
    char *title;
    const char *heading;
    char *key;
    char *action;
} Offer;

typedef struct {
    const char *typed;
    const char *folded;
    GArray *offers;
} Listing;

static void
offer_clear(gpointer data)
{
    Offer *self = data;

    g_free(self->title);
    g_free(self->key);
    g_free(self->action);
}

static Fit
measure_fit(const Listing *listing, const char *title, const char *heading, const char *about)
{
    g_autofree char *both = g_strjoin(" ", title, heading, NULL);
    g_autofree char *folded_title = g_utf8_casefold(title, -1);

    if (g_str_has_prefix(folded_title, listing->folded))
        return g_str_equal(folded_title, listing->folded) ? FIT_EXACT : FIT_START;
    if (g_str_match_string(listing->typed, both, TRUE))
        return g_str_match_string(listing->typed, title, TRUE) ? FIT_TITLE : FIT_HEADING;
    return about != NULL && g_str_match_string(listing->typed, about, TRUE) ? FIT_ABOUT : FIT_NONE;
}

static void
offer(Listing *listing, const char *title, const char *heading, const char *about, const char *key, const char *action)
{
    Fit fit = measure_fit(listing, title, heading, about);

    if (fit != FIT_NONE)
        g_array_append_vals(listing->offers, &(Offer){fit, g_strdup(title), heading, g_strdup(key), g_strdup(action)},
                            1);
}

static gboolean
needs_trace(const char *action)
{
    return !g_str_has_prefix(action, "app.") && !g_str_has_prefix(action, "win.");
}

static void
offer_commands(Listing *listing, gboolean has_trace)
{
    const char *heading = "";

    for (const WeftCommand *command = weft_commands_get(); command->title != NULL; command++) {
        g_autofree char *key = weft_command_dup_key(command);

        if (weft_command_is_heading(command))
            heading = _(command->title);
        else if (command->action != NULL && (has_trace || !needs_trace(command->action)))
            offer(listing, _(command->title), heading, NULL, key, command->action);
    }
}

static void
offer_outputs(Listing *listing, WeftDocument *document)
{
    const GArray *verdicts = weft_document_get_edition(document)->verdicts;

    for (guint i = 0; i < verdicts->len; i++) {
        const WeftVerdict *verdict = &g_array_index(verdicts, WeftVerdict, i);
        const WeftOutput *output = verdict->output;
        gboolean is_section = weft_output_is_section(output);

        if (verdict->state == WEFT_OUTPUT_IS_UNAVAILABLE ||
            (!is_section && !weft_output_is_page(output) && output->facet == NULL))
            continue;

        g_autofree char *title = weft_text_dup_printable(_(output->title));
        g_autofree char *about =
            g_strconcat(output->id, " ", output->description != NULL ? _(output->description) : "", NULL);
        g_autoptr(GVariant) target = g_variant_ref_sink(g_variant_new("(us)", output->kind, output->id));
        g_autofree char *action = g_action_print_detailed_name("workbench.show-output", target);

        offer(listing, title, output->kind == WEFT_OUTPUT_TABLE ? _("Show Table") : _("Show View"), about, NULL,
              action);
    }
}

static int
compare_fits(gconstpointer a, gconstpointer b)
{
    return (int)((const Offer *)a)->fit - (int)((const Offer *)b)->fit;
}

static void
on_typed(WeftPrompt *prompt, const char *typed, WeftViewpoint *viewpoint)
{
    g_autofree char *folded = g_utf8_casefold(typed, -1);
    g_autoptr(GArray) offers = g_array_new(FALSE, FALSE, sizeof(Offer));
    Listing listing = {typed, g_strstrip(folded), offers};

    g_array_set_clear_func(offers, offer_clear);
    offer_commands(&listing, viewpoint != NULL);
    if (viewpoint != NULL)
        offer_outputs(&listing, weft_viewpoint_get_document(viewpoint));
    g_array_sort(offers, compare_fits); /* which is stable */
    for (guint i = 0; i < offers->len; i++) {
        const Offer *each = &g_array_index(offers, Offer, i);

        weft_prompt_add_choice(prompt, each->title, each->heading, each->key, each->action);
    }
    if (offers->len == 0)
        weft_prompt_set_note(prompt, _("No command has those words"), FALSE);
}

void
weft_command_palette_show(GtkWidget *window, WeftViewpoint *viewpoint)
{
    WeftPrompt *prompt = weft_prompt_new(window, _("Command, view or table"));

    g_signal_connect_object(prompt, "typed", G_CALLBACK(on_typed), viewpoint, 0);
    weft_prompt_show(prompt);
}
