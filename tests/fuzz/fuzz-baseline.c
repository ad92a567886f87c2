/* An input is a baseline. What is read must serve to judge acts, and be written so that it reads again. */
#include "behaviour/baseline-file.h"
#include "behaviour/habits.h"
#include "fuzzing.h"

static void
judge_acts(const WeftProfiles *baseline, const WeftProgramProfile *known, const WeftProgramProfile *seen)
{
    WeftHabits *habits = weft_habits_new(baseline, known);
    GHashTableIter iter;
    gpointer act;

    for (g_hash_table_iter_init(&iter, seen->acts); g_hash_table_iter_next(&iter, &act, NULL);)
        g_assert_cmpint(weft_habits_judge(habits, act), !=, WEFT_ACT_IS_NEW);
    weft_habits_free(habits);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(WeftProfiles) baseline = weft_baseline_parse("a.baseline", text, &error);

    g_assert((baseline == NULL) == (error != NULL));
    if (baseline == NULL)
        return 0;

    g_autoptr(GPtrArray) profiles = weft_profiles_list(baseline);
    g_autofree char *written = weft_baseline_dup_text(baseline);
    g_autoptr(WeftProfiles) again = weft_baseline_parse("a.baseline", written, &error);

    g_assert_no_error(error);
    g_assert_cmpuint(g_hash_table_size(again->programs), ==, profiles->len);
    for (guint i = 1; i < profiles->len; i++)
        judge_acts(baseline, profiles->pdata[i - 1], profiles->pdata[i]);
    return 0;
}
