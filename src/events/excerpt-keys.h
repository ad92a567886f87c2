/* excerpt-keys.h: what an exported trace says in its environment, since its own events may be too few to tell. */
#pragma once

#define WEFT_KEY_HOST_ID "weft_host_id"
#define WEFT_KEY_ENCODING "weft_prev_state_encoding"
#define WEFT_KEY_IS_PAIRED "weft_entries_have_exits" /* 1 or 0 */
