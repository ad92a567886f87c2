/* picture-options.h: the options of a command that draws. */
#pragma once

#include "invocation.h"
#include "render.h"

/* Whether --format, or else the end of the file's name, is that of a picture. */
gboolean weft_picture_options_are_given(const WeftInvocation *invocation);

/* Fills all of @request that does not depend on the traces, but for its views. It takes --format from @invocation,
 * since a query would read that as a format for rows. */
gboolean weft_picture_options_read(WeftInvocation *invocation, WeftRenderRequest *request, GError **error);

/* To the file of -o, with its warnings. */
gboolean weft_picture_options_draw(const WeftInvocation *invocation, WeftExperiment *experiment,
                                   const WeftRenderRequest *request, GError **error);
