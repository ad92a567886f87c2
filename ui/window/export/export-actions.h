/* export-actions.h: the "export" actions. They apply to the view or table that last had the focus. */
#pragma once

#include "viewpoint.h"

#include <adwaita.h>

/* @toasts holds the views. */
void weft_export_actions_attach(AdwToastOverlay *toasts, WeftViewpoint *viewpoint);
