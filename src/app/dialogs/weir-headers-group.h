#pragma once

#include <adwaita.h>

#include "weir-settings.h"

G_BEGIN_DECLS

/* The part of Preferences that edits the request headers, with their values hidden. */
#define WEIR_TYPE_HEADERS_GROUP (weir_headers_group_get_type ())
G_DECLARE_FINAL_TYPE (
    WeirHeadersGroup, weir_headers_group, WEIR, HEADERS_GROUP, AdwPreferencesGroup)

/* Call it once. */
void weir_headers_group_bind (WeirHeadersGroup *self, WeirSettings *settings);

G_END_DECLS
