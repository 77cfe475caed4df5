#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define WEIR_LOG_MAX_LINES 5000
#define WEIR_LOG_MAX_BYTES (4 << 20)

/* The log keeps the latest lines. Lines are numbered from 0, and keep their numbers when older
 * lines are dropped. The signal "changed" comes after lines have been appended. */
#define WEIR_TYPE_LOG (weir_log_get_type ())
G_DECLARE_FINAL_TYPE (WeirLog, weir_log, WEIR, LOG, GObject)

WeirLog *weir_log_new (void);
/* @events is a GPtrArray of WeirEvent. */
void weir_log_append (WeirLog *self, GPtrArray *events);

/* The lines that are kept run from the start up to, but not including, the end. */
guint64 weir_log_get_start (WeirLog *self);
guint64 weir_log_get_end (WeirLog *self);
const char *weir_log_get_line (WeirLog *self, guint64 number);
char *weir_log_dup_text (WeirLog *self);

G_END_DECLS
