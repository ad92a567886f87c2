/* cluster-dialog.h: where the user says which events and fields tell of a storage cluster's requests. */
#pragma once

#include <adwaita.h>

#define WEFT_TYPE_CLUSTER_DIALOG (weft_cluster_dialog_get_type())
G_DECLARE_FINAL_TYPE(WeftClusterDialog, weft_cluster_dialog, WEFT, CLUSTER_DIALOG, AdwWindow)

void weft_cluster_dialog_present(GtkWidget *workbench, GHashTable *settings);
