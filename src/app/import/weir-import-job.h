#pragma once

#include <gtk/gtk.h>

#include "weir-import.h"

G_BEGIN_DECLS

/* A job is an import that owns its strings. It can therefore wait, and be run again with other
 * choices. */
typedef struct
{
  WeirImport *import;       /* (owned) */
  WeirImportReport *report; /* (owned) (nullable) NULL until the job has run. */
  char *taken; /* (owned) (nullable) This says what the import's curl commands have brought. */
} WeirImportJob;

typedef void (*WeirImportFunc) (GtkWidget *parent, const WeirImport *import);

WeirImportJob *weir_import_job_new (const WeirImport *import);
void weir_import_job_free (WeirImportJob *job);
/* Returns the name of the imported file, or a description of the text, ready for display. */
char *weir_import_job_dup_title (const WeirImportJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirImportJob, weir_import_job_free)

G_END_DECLS
