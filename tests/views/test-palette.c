#include "palette.h"
#include "testing.h"

#include <math.h>

/* In CIE76, of which about 2 can just be seen. */
#define MIN_STATE_DISTANCE 25
#define MIN_SERIES_DISTANCE 15
#define MIN_HOLDER_DISTANCE 10

typedef struct {
    const char *name;
    double matrix[3][3];
} Vision;

/* On linear RGB, at full severity. From Machado, Oliveira and Fernandes, 2009. */
static const Vision visions[] = {
    {"normal", {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}},
    {"protanopia", {{0.152286, 1.052583, -0.204868}, {0.114503, 0.786281, 0.099216}, {-0.003882, -0.048116, 1.051998}}},
    {"deuteranopia",
     {{0.367322, 0.860646, -0.227968}, {0.280085, 0.672501, 0.047413}, {-0.011820, 0.042940, 0.968881}}},
    {"tritanopia", {{1.255528, -0.076749, -0.178779}, {-0.078411, 0.930809, 0.147602}, {0.004733, 0.691367, 0.303900}}},
};

typedef struct {
    double of[3];
} Triple;

static Triple
transform(const double matrix[3][3], Triple in)
{
    Triple out;

    for (int i = 0; i < 3; i++)
        out.of[i] = CLAMP(matrix[i][0] * in.of[0] + matrix[i][1] * in.of[1] + matrix[i][2] * in.of[2], 0, 1);
    return out;
}

/* As shares of the white point. */
static Triple
see_xyz(WeftColour colour, const Vision *vision)
{
    static const double to_xyz[3][3] = {{0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0178, 0.1095, 0.8727}};
    Triple linear;

    for (int i = 0; i < 3; i++) {
        double coded = (colour >> (16 - 8 * i) & 0xff) / 255.0;

        linear.of[i] = coded <= 0.04045 ? coded / 12.92 : pow((coded + 0.055) / 1.055, 2.4);
    }
    return transform(to_xyz, transform(vision->matrix, linear));
}

static Triple
see_lab(WeftColour colour, const Vision *vision)
{
    Triple f = see_xyz(colour, vision);

    for (int i = 0; i < 3; i++)
        f.of[i] = f.of[i] > 0.008856 ? cbrt(f.of[i]) : 7.787 * f.of[i] + 16.0 / 116;
    return (Triple){{116 * f.of[1] - 16, 500 * (f.of[0] - f.of[1]), 200 * (f.of[1] - f.of[2])}};
}

static double
measure_distance(WeftColour one, WeftColour other, const Vision *vision)
{
    Triple a = see_lab(one, vision), b = see_lab(other, vision);

    return hypot(hypot(a.of[0] - b.of[0], a.of[1] - b.of[1]), a.of[2] - b.of[2]);
}

static void
assert_apart(WeftColour one, WeftColour other, double least)
{
    for (const Vision *vision = visions; vision < visions + G_N_ELEMENTS(visions); vision++) {
        if (measure_distance(one, other, vision) < least)
            fail_msg("%06x and %06x are %.1f apart under %s", one, other, measure_distance(one, other, vision),
                     vision->name);
    }
}

static void
assert_all_apart(const WeftColour *colours, guint n_colours, double least)
{
    for (guint i = 0; i < n_colours; i++) {
        for (guint j = 0; j < i; j++)
            assert_apart(colours[i], colours[j], least);
    }
}

/* As WCAG 2 has it. */
static void
assert_contrast(WeftColour one, WeftColour other, double least)
{
    double a = see_xyz(one, visions).of[1] + 0.05, b = see_xyz(other, visions).of[1] + 0.05;

    if (MAX(a, b) / MIN(a, b) < least)
        fail_msg("%06x and %06x have a contrast of %.2f", one, other, MAX(a, b) / MIN(a, b));
}

WEFT_TEST(the_simulation_confuses_what_dichromats_confuse)
{
    const WeftColour confused[][2] = {{0x00c800, 0xc8c800}, {0xd03020, 0x609000}, {0x00b070, 0x00a8a8}};

    for (guint i = 0; i < G_N_ELEMENTS(confused); i++) {
        double normal = measure_distance(confused[i][0], confused[i][1], &visions[0]);

        assert_true(measure_distance(confused[i][0], confused[i][1], &visions[i + 1]) < normal / 3);
    }
}

/* Looks that share a colour on purpose differ in shape, or mean the same. */
WEFT_TEST(states_stay_apart_under_every_dichromacy)
{
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        const WeftColour *looks = weft_palette_get(is_dark)->looks;

        for (WeftLook one = WEFT_LOOK_NONE + 1; one < WEFT_N_LOOKS; one++) {
            for (WeftLook other = WEFT_LOOK_NONE + 1; other < one && one != WEFT_LOOK_HOLDER; other++) {
                if (looks[one] != looks[other] && other != WEFT_LOOK_HOLDER)
                    assert_apart(looks[one], looks[other], MIN_STATE_DISTANCE);
                else if (looks[one] == looks[other] && one != WEFT_LOOK_RUNNING)
                    assert_int_not_equal(weft_look_get_shape(one), weft_look_get_shape(other));
            }
        }
    }
}

WEFT_TEST(series_and_holders_stay_apart_under_every_dichromacy)
{
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        const WeftPalette *palette = weft_palette_get(is_dark);

        assert_all_apart(palette->series, WEFT_N_SERIES_COLOURS, MIN_SERIES_DISTANCE);
        assert_all_apart(palette->holders, WEFT_N_HOLDER_COLOURS, MIN_HOLDER_DISTANCE);

        /* A scatter plot's first key has the accent. */
        for (guint i = 0; i < WEFT_N_SERIES_COLOURS; i++)
            assert_apart(palette->series[i], palette->accent, MIN_SERIES_DISTANCE);
    }
}

WEFT_TEST(colours_stand_out_and_labels_read_on_them)
{
    for (int is_dark = 0; is_dark < 2; is_dark++) {
        const WeftPalette *palette = weft_palette_get(is_dark);

        assert_contrast(palette->dim_text, palette->panel, 4.5);
        for (WeftLook look = WEFT_LOOK_NONE + 1; look < WEFT_N_LOOKS; look++) {
            assert_contrast(palette->looks[look], weft_colour_get_ink(palette->looks[look]), 4.5);
            if (!weft_look_is_quiet(look) && look != WEFT_LOOK_HOLDER)
                assert_contrast(palette->looks[look], palette->background, 3);
        }
        for (guint i = 0; i < WEFT_N_SERIES_COLOURS; i++)
            assert_contrast(palette->series[i], palette->background, 3);
        for (guint i = 0; i < WEFT_N_HOLDER_COLOURS; i++)
            assert_contrast(palette->holders[i], weft_colour_get_ink(palette->holders[i]), 4.5);
    }
}

int
main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_simulation_confuses_what_dichromats_confuse),
        cmocka_unit_test(states_stay_apart_under_every_dichromacy),
        cmocka_unit_test(series_and_holders_stay_apart_under_every_dichromacy),
        cmocka_unit_test(colours_stand_out_and_labels_read_on_them),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
