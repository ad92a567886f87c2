#include "time-prompt.h"

#include "prompt.h"
#include "text.h"
#include "time-format.h"
#include "units.h"

#include <glib/gi18n.h>

static void
offer(WeftPrompt *prompt, const WeftViewModel *model, WeftRange range)
{
    g_autofree char *start = weft_view_model_format_time(model, range.start_ns, 1);
    g_autofree char *duration = weft_format_duration(weft_range_length(range));
    g_autofree char *title = weft_range_is_empty(range) ? g_strdup_printf(_("Go to %s"), start)
                                                        : g_strdup_printf(_("Select %s from %s"), duration, start);
    g_autoptr(GVariant) target = g_variant_ref_sink(g_variant_new("(xx)", range.start_ns, range.end_ns));
    g_autofree char *action = g_action_print_detailed_name("view.go-to-range", target);

    weft_prompt_add_choice(prompt, title, "", NULL, action);
}

static void
on_typed(WeftPrompt *prompt, const char *typed, WeftViewpoint *viewpoint)
{
    const WeftViewModel *model = weft_viewpoint_get_model(viewpoint);
    g_autoptr(GError) error = NULL;
    WeftRange range;

    if (*typed == '\0') {
        weft_prompt_set_note(prompt, _("1.5, 250ms, -1s from the end, 14:03:07.25, or a range such as 1.5..2"), FALSE);
    } else if (weft_view_model_parse_range(model, typed, &range, &error)) {
        offer(prompt, model, range);
    } else {
        g_autofree char *printable = weft_text_dup_printable(error->message);

        weft_prompt_set_note(prompt, printable, TRUE);
    }
}

void
weft_time_prompt_show(GtkWidget *origin, WeftViewpoint *viewpoint)
{
    WeftPrompt *prompt = weft_prompt_new(origin, _("Go to a time"));

    g_signal_connect_object(prompt, "typed", G_CALLBACK(on_typed), viewpoint, 0);
    weft_prompt_show(prompt);
}
