/* section.h: one view under its heading, which folds it away. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

#define WEFT_TYPE_SECTION (weft_section_get_type())
G_DECLARE_FINAL_TYPE(WeftSection, weft_section, WEFT, SECTION, GtkBox)

typedef enum {
    WEFT_CLAIM_NONE,
    WEFT_CLAIM_CHART,
    WEFT_CLAIM_ROWS,
    WEFT_CLAIM_CHANGING_ROWS,
} WeftClaim;

GtkWidget *weft_section_new(WeftViewpoint *viewpoint, const WeftOutput *output);

/* Whether it is the section for @output, which may be of a later catalog. */
gboolean weft_section_is_for(WeftSection *self, const WeftOutput *output);

/* Of its view; interned. */
const char *weft_section_get_id(WeftSection *self);

void weft_section_close(WeftSection *self);

/* Whether it shows, is unfolded, and has a view or a reason to show. */
gboolean weft_section_is_open(WeftSection *self);
int weft_section_get_heading_height(WeftSection *self);

/* What its body would like, in a stack that is @stack_height tall. */
int weft_section_get_natural_height(WeftSection *self, int stack_height);

/* The most of @height that ends with a whole row. */
int weft_section_round_height(WeftSection *self, int height);

/* Whether the user asked for it or is working on its file, which earns it more room. */
gboolean weft_section_is_favoured(WeftSection *self);

/* Of the open sections, the one with the highest claim takes the room that the others leave. */
WeftClaim weft_section_get_claim(WeftSection *self);
