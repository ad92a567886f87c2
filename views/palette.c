#include "palette.h"

/* State colours stay apart under protanopia, deuteranopia and tritanopia. All but the quiet grey have a contrast of
 * 3:1 with the background. Holders are paler, so that they are not taken for states. */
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
            [WEFT_LOOK_GUEST] = 0x0b6f7a,
            [WEFT_LOOK_IRQ] = 0x651665,
            [WEFT_LOOK_SOFTIRQ] = 0xb279c1,
            [WEFT_LOOK_PREEMPTED] = 0xce8301,
            [WEFT_LOOK_WAITING] = 0xce8301,
            [WEFT_LOOK_UNINTERRUPTIBLE] = 0x871803,
            [WEFT_LOOK_SLEEPING] = 0xc9ccd1,
            [WEFT_LOOK_UNKNOWN] = 0xc9ccd1,
            [WEFT_LOOK_HOLDER] = 0x86b4ec,
        },
    .holders = {0x86b4ec, 0xf0b078, 0xb5a3e8, 0xe89aae, 0x74cbd0, 0xdcc866, 0xd9a0dc, 0xb2cc76, 0xee9d8a, 0x9fb2cc,
                0xcdb08f, 0x8ccf9f},
    .series = {0xd9480f, 0x0f8a5f, 0x9141ac, 0xb08400, 0xd6336c, 0x0b8a9a, 0x5c7f0d, 0x865e3c, 0x3d3846},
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
            [WEFT_LOOK_GUEST] = 0x2a9aa8,
            [WEFT_LOOK_IRQ] = 0xce5bad,
            [WEFT_LOOK_SOFTIRQ] = 0xe8d5fe,
            [WEFT_LOOK_PREEMPTED] = 0xf8bb42,
            [WEFT_LOOK_WAITING] = 0xf8bb42,
            [WEFT_LOOK_UNINTERRUPTIBLE] = 0xcc4a21,
            [WEFT_LOOK_SLEEPING] = 0x474b52,
            [WEFT_LOOK_UNKNOWN] = 0x474b52,
            [WEFT_LOOK_HOLDER] = 0x6f9fd8,
        },
    .holders = {0x6f9fd8, 0xd89b63, 0x9f8dd4, 0xd08498, 0x5cb2b8, 0xc2af54, 0xc18ac4, 0x99b360, 0xd68874, 0x899cb6,
                0xb59a7b, 0x72b586},
    .series = {0xffa057, 0x57e3a5, 0xdc8add, 0xf6d32d, 0xff8fb3, 0x5fd7e6, 0xb5e061, 0xcdab8f, 0xdeddda},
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
