/* side.h: the two things that are compared. */
#pragma once

typedef enum {
    WEFT_BEFORE,
    WEFT_AFTER,
    WEFT_N_SIDES,
} WeftSide;
