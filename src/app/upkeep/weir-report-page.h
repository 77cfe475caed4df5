#pragma once

#include <adwaita.h>

#include "weir-workspace.h"

G_BEGIN_DECLS

/* A report page shows the answer to one of the engine's queries as a list of two-line rows. It asks
 * again when the list has changed, and hides itself while it has no rows. */
#define WEIR_TYPE_REPORT_PAGE (weir_report_page_get_type ())
G_DECLARE_FINAL_TYPE (WeirReportPage, weir_report_page, WEIR, REPORT_PAGE, AdwBin)

typedef struct
{
  void (*query) (WeirEngine *engine, GAsyncReadyCallback callback, gpointer user_data);
  GDestroyNotify free_result;
  /* Calls weir_report_page_add_row() for each row that @result should have. */
  void (*show) (WeirReportPage *page, gpointer result);
  /* Other programs can change the answer, so the page keeps asking while it is in view. */
  guint poll_seconds;
} WeirReportKind;

/* All texts are plain, and must be safe to show. */
typedef struct
{
  const char *icon_name;
  const char *tone; /* (nullable) The icon gets this style class. */
  const char *title;
  const char *subtitle;
  GMenuModel *menu; /* (nullable) */
  const char *key;  /* (nullable) A row keeps its menu for as long as it has the same key. */
} WeirReportRow;

GtkWidget *
weir_report_page_new (const WeirReportKind *kind, const char *name, WeirWorkspace *workspace);
void weir_report_page_add_row (WeirReportPage *self, const WeirReportRow *given);
/* Returns NULL once the workspace has closed. */
WeirWorkspace *weir_report_page_get_workspace (WeirReportPage *self);
void weir_report_page_refresh (WeirReportPage *self);

/* Returns a text such as "today at 14:03" for a wall-clock @time in microseconds. */
char *weir_report_page_describe_time (gint64 time);

G_END_DECLS
