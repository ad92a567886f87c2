/* time-input.h: what the mouse and the touchpad do on anything that lies under the ruler. */
#pragma once

#include "commands.h"
#include "viewpoint.h"

#include <gtk/gtk.h>

typedef struct {
    double x, y;
    int n_presses;
    GdkModifierType modifiers;
    gboolean is_for_menu;
} WeftClick;

/* Any may be left out. */
typedef struct {
    /* Returns FALSE to leave it to select an instant. */
    gboolean (*click)(GtkWidget *owner, const WeftClick *click);
    void (*scroll_rows)(GtkWidget *owner, double distance);
    WeftCommandFlags menu;
    void (*range_dragged)(GtkWidget *owner);
} WeftTimeInputClass;

/* Listens on @area, a child of @owner that fills it. */
void weft_time_input_attach(GtkWidget *area, GtkWidget *owner, const WeftTimeInputClass *class,
                            WeftViewpoint *viewpoint);

/* In notches of a wheel. */
double weft_scroll_count_notches(GtkEventControllerScroll *controller, double delta);
