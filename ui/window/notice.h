/* notice.h: the page for a document with nothing to show: yet, or at all. */
#pragma once

#include "document.h"

#include <adwaita.h>

#define WEFT_TYPE_NOTICE (weft_notice_get_type())
G_DECLARE_FINAL_TYPE(WeftNotice, weft_notice, WEFT, NOTICE, AdwBin)

GtkWidget *weft_notice_new(WeftDocument *document);
