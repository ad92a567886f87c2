/* prompt.h: a line of input that drops down from the top of the window, over a note and a list of choices.
 *
 * Its owner connects to "typed", which passes the text, to fill those. Choosing closes it and runs the action. */
#pragma once

#include <gtk/gtk.h>

#define WEFT_TYPE_PROMPT (weft_prompt_get_type())
G_DECLARE_FINAL_TYPE(WeftPrompt, weft_prompt, WEFT, PROMPT, GtkPopover)

/* It belongs to the window of @origin, and goes once it has been closed. */
WeftPrompt *weft_prompt_new(GtkWidget *origin, const char *placeholder);
void weft_prompt_show(WeftPrompt *self);

/* Both last until the text changes. Texts are printable, and @action is a detailed name. @key may be NULL. */
void weft_prompt_set_note(WeftPrompt *self, const char *text, gboolean is_error);
void weft_prompt_add_choice(WeftPrompt *self, const char *title, const char *remark, const char *key,
                            const char *action);
