/* welcome.h: the page that offers to open a trace, the sample, or one that was opened lately. */
#pragma once

#include <adwaita.h>

#define WEFT_TYPE_WELCOME (weft_welcome_get_type())
G_DECLARE_FINAL_TYPE(WeftWelcome, weft_welcome, WEFT, WELCOME, AdwBin)
