#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* This widget holds the banners for the demo, folder trouble, a lost network, waiting hosts,
 * expired links and other problems. */
#define WEIR_TYPE_ALERTS (weir_alerts_get_type ())
G_DECLARE_FINAL_TYPE (WeirAlerts, weir_alerts, WEIR, ALERTS, GtkBox)

void weir_alerts_attach (WeirAlerts *self, WeirWorkspace *workspace);
void weir_alerts_set_narrow (WeirAlerts *self, gboolean narrow);

G_END_DECLS
