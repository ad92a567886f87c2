/* builtins.h: the analyses, views and tables that are written in C. */
#pragma once

#include "catalog.h"

/* A catalog of them all, to which more may be added. */
WeftCatalog *weft_builtins_new_catalog(void);
