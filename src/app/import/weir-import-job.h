#pragma once

#include <gtk/gtk.h>

#include "weir-import.h"

G_BEGIN_DECLS

/* An import that owns its strings, so that it can wait, and be run again with other choices. */
typedef struct
{
  WeirImport *import;       /* Owned. */
  WeirImportReport *report; /* Owned; NULL until it has run. */
} WeirImportJob;

typedef void (*WeirImportFunc) (GtkWidget *parent, const WeirImport *import);

WeirImportJob *weir_import_job_new (const WeirImport *import);
void weir_import_job_free (WeirImportJob *job);
/* The file's name, or what else was read; fit to show. */
char *weir_import_job_dup_title (const WeirImportJob *job);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirImportJob, weir_import_job_free)

G_END_DECLS
