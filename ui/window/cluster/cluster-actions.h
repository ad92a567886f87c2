/* cluster-actions.h: the commands that show a storage cluster and say what its events mean. */
#pragma once

#include "viewpoint.h"

#include <gtk/gtk.h>

/* Gives @workbench the actions "cluster.show" and "cluster.define". */
void weft_cluster_actions_attach(GtkWidget *workbench, WeftViewpoint *viewpoint, GtkWidget *drawer);

/* Keeps @settings in the workspace, and shows what comes of them. */
void weft_cluster_actions_apply(GtkWidget *workbench, GHashTable *settings);

/* For over the cluster's pages. */
GtkWidget *weft_cluster_bar_new(void);
