#include "units.h"

#include <glib/gi18n.h>
#include <math.h>

char *
weft_format_duration(gint64 duration_ns)
{
    static const char *const units[] = {"µs", "ms", "s"};
    const char *sign = duration_ns < 0 ? "-" : "";
    guint64 size_ns = duration_ns < 0 ? -(guint64)duration_ns : (guint64)duration_ns;

    if (size_ns < 1000)
        return g_strdup_printf("%s%u ns", sign, (guint)size_ns);

    guint unit = 0;
    guint64 thousandths = size_ns;

    for (guint64 step = 1000; thousandths >= 1000000 && unit + 1 < G_N_ELEMENTS(units); step *= 1000, unit++)
        thousandths = (size_ns + step / 2) / step;
    return g_strdup_printf("%s%" G_GUINT64_FORMAT ".%03u %s", sign, thousandths / 1000, (guint)(thousandths % 1000),
                           units[unit]);
}

guint
weft_append_exact_duration(GString *out, gint64 duration_ns)
{
    gint64 unit_ns = 1;
    guint unit = 0;

    for (; unit_ns < WEFT_NS_PER_S && duration_ns >= unit_ns * 1000; unit++)
        unit_ns *= 1000;
    g_string_append_printf(out, "%" G_GINT64_FORMAT "%s", duration_ns / unit_ns, duration_ns % unit_ns != 0 ? "." : "");
    for (; duration_ns % unit_ns != 0; unit_ns /= 10)
        g_string_append_c(out, (char)('0' + duration_ns % unit_ns / (unit_ns / 10)));
    return unit;
}

char *
weft_format_count(guint64 count)
{
    GString *text = g_string_new(NULL);

    g_string_printf(text, "%" G_GUINT64_FORMAT, count);
    for (gssize at = (gssize)text->len - 3; at > 0; at -= 3)
        g_string_insert(text, at, C_("thousands separator", ","));
    return g_string_free(text, FALSE);
}

void
weft_append_real(GString *out, double number, gboolean is_single)
{
    static const char *const single_formats[] = {"%.6g", "%.7g", "%.8g", "%.9g", NULL};
    static const char *const double_formats[] = {"%.15g", "%.16g", "%.17g", NULL};
    char text[G_ASCII_DTOSTR_BUF_SIZE];

    if (!isfinite(number)) {
        g_string_append(out, isnan(number) ? "NaN" : number > 0 ? "Infinity" : "-Infinity");
        return;
    }
    for (const char *const *format = is_single ? single_formats : double_formats; *format != NULL; format++) {
        double back = g_ascii_strtod(g_ascii_formatd(text, sizeof text, *format, number), NULL);

        if (is_single ? (float)back == (float)number : back == number)
            break;
    }
    g_string_append(out, text);
}

/* From the smallest, each @factor times the one before. */
typedef struct {
    double factor;
    const char *names[6];
} Ladder;

char *
weft_format_quantity(double number, const char *unit)
{
    static const Ladder ladders[] = {
        {1000, {"ns", "µs", "ms", "s"}},           {1000, {"Hz", "kHz", "MHz", "GHz"}},
        {1024, {"B", "KiB", "MiB", "GiB", "TiB"}}, {1024, {"B/s", "KiB/s", "MiB/s", "GiB/s", "TiB/s"}},
        {1000, {"", "k", "M", "G", "T"}},
    };

    unit = g_str_equal(unit, "us") ? "µs" : unit;
    for (const Ladder *ladder = ladders; ladder < ladders + G_N_ELEMENTS(ladders) && number != 0; ladder++) {
        const char *const *name = ladder->names;

        while (*name != NULL && !g_str_equal(*name, unit))
            name++;
        if (*name == NULL || (*unit == '\0' && fabs(number) < 10000))
            continue;
        for (; name[1] != NULL && fabs(number) >= ladder->factor; name++)
            number /= ladder->factor;
        for (; name > ladder->names && fabs(number) < 1; name--)
            number *= ladder->factor;
        unit = *name;
        break;
    }

    const char *gap = *unit == '\0' || *unit == '%' ? "" : " ";

    return fabs(number) >= 10000 && fabs(number) < 1e15 ? g_strdup_printf("%.0f%s%s", number, gap, unit)
                                                        : g_strdup_printf("%.4g%s%s", number, gap, unit);
}

char *
weft_format_share(double share)
{
    return share > 0 && share < 0.0005 ? g_strdup_printf("<%.1f%%", 0.1) : g_strdup_printf("%.1f%%", 100 * share);
}
