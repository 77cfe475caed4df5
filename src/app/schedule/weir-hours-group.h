#pragma once

#include <adwaita.h>

#include "weir-settings.h"

G_BEGIN_DECLS

/* Adds to @page the preferences for download hours and metered networks. */
void weir_hours_group_add (AdwPreferencesPage *page, WeirSettings *settings);

G_END_DECLS
