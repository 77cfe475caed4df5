#pragma once

#include <adwaita.h>

G_BEGIN_DECLS

/* A time row shows the hour and the minute of a settings key that counts minutes from midnight. */
#define WEIR_TYPE_TIME_ROW (weir_time_row_get_type ())
G_DECLARE_FINAL_TYPE (WeirTimeRow, weir_time_row, WEIR, TIME_ROW, AdwActionRow)

/* The row must have its title. @key must be a static string. */
void weir_time_row_bind (WeirTimeRow *self, GSettings *keys, const char *key);

G_END_DECLS
