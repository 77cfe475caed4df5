#pragma once

#include <adwaita.h>

#include "weir-settings.h"

G_BEGIN_DECLS

/* A schedule group sets how often a list updates itself, and says when it next will. */
#define WEIR_TYPE_SCHEDULE_GROUP (weir_schedule_group_get_type ())
G_DECLARE_FINAL_TYPE (
    WeirScheduleGroup, weir_schedule_group, WEIR, SCHEDULE_GROUP, AdwPreferencesGroup)

void weir_schedule_group_add (AdwPreferencesPage *page, WeirSettings *settings);

G_END_DECLS
