#pragma once

#include <adwaita.h>

#include "weir-settings.h"

G_BEGIN_DECLS

/* This group of the Properties dialog edits the request headers, and hides their values. */
#define WEIR_TYPE_HEADERS_GROUP (weir_headers_group_get_type ())
G_DECLARE_FINAL_TYPE (
    WeirHeadersGroup, weir_headers_group, WEIR, HEADERS_GROUP, AdwPreferencesGroup)

/* Call this function only once for a group. */
void weir_headers_group_bind (WeirHeadersGroup *self, WeirSettings *settings);

G_END_DECLS
