#include "palette.h"

/* States stay apart under protanopia, deuteranopia and tritanopia, as do series and holders; test-palette.c has the
 * distances. All states but the quiet grey have a contrast of 3:1 with the background. Holders are paler, so that they
 * are not taken for states. */
static const WeftPalette light = {
    .background = 0xffffff,
    .panel = 0xf5f5f6,
    .text = 0x24262b,
    .dim_text = 0x6b7078,
    .border = 0xdcdde0,
    .grid = 0xeff0f2,
    .accent = 0x1c71d8,
    .loss = 0xc01c28,
    .looks =
        {
            [WEFT_LOOK_USER] = 0x1ba667,
            [WEFT_LOOK_KERNEL] = 0x184dc0,
            [WEFT_LOOK_RUNNING] = 0x1ba667,
            [WEFT_LOOK_GUEST] = 0x12382f,
            [WEFT_LOOK_IRQ] = 0x651665,
            [WEFT_LOOK_SOFTIRQ] = 0xb279c1,
            [WEFT_LOOK_PREEMPTED] = 0xce8301,
            [WEFT_LOOK_WAITING] = 0xce8301,
            [WEFT_LOOK_UNINTERRUPTIBLE] = 0x871803,
            [WEFT_LOOK_SLEEPING] = 0xc9ccd1,
            [WEFT_LOOK_UNKNOWN] = 0xc9ccd1,
            [WEFT_LOOK_HOLDER] = 0x86b4ec,
        },
    .holders = {0x9bb4dc, 0xcd995c, 0xbfa9f5, 0xdb889e, 0x7edfef, 0xe0cc62, 0xb187d0, 0xaed276, 0xfdb495, 0xa2abc0,
                0xc8ad99, 0x84c07d},
    .series = {0xdf633d, 0x008e65, 0x8d3ca5, 0xba8c00, 0xe83d68, 0x006478, 0x547600, 0x825a38, 0x3d3846},
};

static const WeftPalette dark = {
    .background = 0x1e1e1e,
    .panel = 0x282829,
    .text = 0xe8e9eb,
    .dim_text = 0x9a9ea6,
    .border = 0x3b3c3f,
    .grid = 0x2a2b2d,
    .accent = 0x78aeed,
    .loss = 0xff7b63,
    .looks =
        {
            [WEFT_LOOK_USER] = 0x51d9a2,
            [WEFT_LOOK_KERNEL] = 0x5486f8,
            [WEFT_LOOK_RUNNING] = 0x51d9a2,
            [WEFT_LOOK_GUEST] = 0x8a745d,
            [WEFT_LOOK_IRQ] = 0xce5bad,
            [WEFT_LOOK_SOFTIRQ] = 0xe8d5fe,
            [WEFT_LOOK_PREEMPTED] = 0xf8bb42,
            [WEFT_LOOK_WAITING] = 0xf8bb42,
            [WEFT_LOOK_UNINTERRUPTIBLE] = 0xcc4a21,
            [WEFT_LOOK_SLEEPING] = 0x474b52,
            [WEFT_LOOK_UNKNOWN] = 0x474b52,
            [WEFT_LOOK_HOLDER] = 0x6f9fd8,
        },
    .holders = {0x82aae2, 0xe5a973, 0x8b81cb, 0xcc8094, 0x5db1b1, 0xc5b153, 0xb07fba, 0x8ea756, 0xe69282, 0x9cb2d2,
                0xab8963, 0x7ac293},
    .series = {0xeb8b45, 0x96f1ad, 0xc370c1, 0xf8d52f, 0xff93b6, 0x5fd8e9, 0xbae667, 0xc6a58a, 0xe8e6e4},
};

const WeftPalette *
weft_palette_get(gboolean is_dark)
{
    return is_dark ? &dark : &light;
}

WeftColour
weft_palette_get_holder(const WeftPalette *self, guint32 colour_key)
{
    /* Keys are often ranks, and the first differ most. */
    return self->holders[colour_key % WEFT_N_HOLDER_COLOURS];
}

WeftShape
weft_look_get_shape(WeftLook look)
{
    static const WeftShape shapes[WEFT_N_LOOKS] = {
        [WEFT_LOOK_USER] = WEFT_SHAPE_FULL,
        [WEFT_LOOK_KERNEL] = WEFT_SHAPE_FULL,
        [WEFT_LOOK_RUNNING] = WEFT_SHAPE_FULL,
        [WEFT_LOOK_GUEST] = WEFT_SHAPE_FULL,
        [WEFT_LOOK_IRQ] = WEFT_SHAPE_NOTCH_ABOVE,
        [WEFT_LOOK_SOFTIRQ] = WEFT_SHAPE_NOTCH_BELOW,
        [WEFT_LOOK_PREEMPTED] = WEFT_SHAPE_HALF,
        [WEFT_LOOK_WAITING] = WEFT_SHAPE_HOLLOW_HALF,
        [WEFT_LOOK_UNINTERRUPTIBLE] = WEFT_SHAPE_THIRD,
        [WEFT_LOOK_SLEEPING] = WEFT_SHAPE_LINE,
        [WEFT_LOOK_UNKNOWN] = WEFT_SHAPE_HATCH,
        [WEFT_LOOK_HOLDER] = WEFT_SHAPE_FULL,
    };

    return shapes[look];
}

gboolean
weft_look_is_quiet(WeftLook look)
{
    return look == WEFT_LOOK_NONE || look == WEFT_LOOK_SLEEPING || look == WEFT_LOOK_UNKNOWN;
}

WeftColour
weft_colour_get_ink(WeftColour colour)
{
    guint red = colour >> 16, green = colour >> 8 & 0xff, blue = colour & 0xff;

    /* Luminance with a gamma of two. Black and white tie at 0.21 of full scale. */
    return 21 * red * red + 72 * green * green + 7 * blue * blue > 21 * 255 * 255 ? 0x000000 : 0xffffff;
}
