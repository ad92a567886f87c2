#include "progress-report.h"

#include <stdio.h>

static const char *const prefixes[] = {"reading ", "writing "};

gboolean
weft_progress_reports_are_wanted(void)
{
    return g_getenv(WEFT_PROGRESS_VARIABLE) != NULL;
}

void
weft_progress_report_send(WeftProgressReport report)
{
    fprintf(stderr, "%s%d\n", prefixes[report.is_writing ? 1 : 0], CLAMP(report.permille, 0, 1000));
}

gboolean
weft_progress_report_parse(const char *line, WeftProgressReport *report)
{
    for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        guint64 permille;

        if (g_str_has_prefix(line, prefixes[i]) &&
            g_ascii_string_to_unsigned(line + strlen(prefixes[i]), 10, 0, 1000, &permille, NULL)) {
            *report = (WeftProgressReport){i == 1, (int)permille};
            return TRUE;
        }
    }
    return FALSE;
}
