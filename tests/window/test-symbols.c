#include "driver.h"
#include "samples.h"
#include "scratch.h"
#include "timeline-view.h"

/* The name of the outermost frame of the first thread, halfway through the sample. */
static const char *
get_outermost_name(void)
{
    const WeftTimeline *timeline = weft_viewpoint_find_timeline(get_viewpoint(), "call-stack");
    const WeftRow *row = weft_timeline_get_row(timeline, 2);
    WeftInterval frame;

    assert_true(weft_history_get_at(row->history, row->attribute, get_model()->extent.start_ns + 1300000000, &frame));
    return timeline->class->get_caption(timeline, row, frame).text;
}

static WeftSymbolChoices *
get_choices(void)
{
    return weft_library_get_symbols(weft_document_get_library(weft_viewpoint_get_document(get_viewpoint())));
}

WEFT_TEST(a_missing_binary_is_named_and_takes_effect_once_it_is_given)
{
    g_autoptr(WeftScratch) scratch = weft_scratch_new();
    g_autofree char *session = weft_sample_dup_path("tour/tour");
    g_autofree char *binary = weft_sample_dup_path("tour/bin/render");
    g_autofree char *copy = g_build_filename(scratch, "a", NULL);
    g_autofree char *option = g_strconcat("--symbols=", binary, NULL);

    assert_true(g_spawn_sync(NULL, (char **)(const char *[]){"cp", "-r", session, copy, NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
    open_path(copy);
    assert_non_null(find_label(find_widget(NULL, "symbol-banner"), "No symbols for render"));
    assert_true(g_str_has_prefix(get_outermost_name(), "render+0x"));

    weft_symbol_choices_add(get_choices(), binary);
    wait_until(find_widget(NULL, "symbol-banner") == NULL);
    assert_string_equal(get_outermost_name(), "main");

    restart_with((const char *[]){copy, option, NULL});
    assert_string_equal(get_outermost_name(), "main");
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        WINDOW_TEST(a_missing_binary_is_named_and_takes_effect_once_it_is_given),
    };

    return cmocka_run_group_tests(tests, start_application, stop_application);
}
