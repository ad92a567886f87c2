/* offerings.h: what a command can choose from: all that is built in, and the XML files in use. */
#pragma once

#include "invocation.h"
#include "xml-registry.h"

/* With the files of --xml and then those of @more, which may be NULL. */
WeftXmlRegistry *weft_offerings_new_registry(const WeftInvocation *invocation, const GPtrArray *more);

/* Sets the catalog of @invocation. Fails if a file of --xml has errors; other files with errors cost a warning. */
gboolean weft_offerings_gather(WeftInvocation *invocation, GError **error);
