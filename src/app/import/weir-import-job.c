#include "config.h"

#include "weir-import-job.h"

#include <glib/gi18n-lib.h>

#include "weir-text.h"

WeirImportJob *
weir_import_job_new (const WeirImport *import)
{
  WeirImportJob *job = g_new0 (WeirImportJob, 1);

  job->import = weir_import_copy (import);
  return job;
}

void
weir_import_job_free (WeirImportJob *job)
{
  weir_import_free (job->import);
  g_clear_pointer (&job->report, weir_import_report_free);
  g_free (job->taken);
  g_free (job);
}

char *
weir_import_job_dup_title (const WeirImportJob *job)
{
  g_autofree char *name = NULL;

  if (job->import->path == NULL)
    return g_strdup (job->import->text != NULL ? _ ("Pasted or typed text") : _ ("URLs"));
  name = g_filename_display_basename (job->import->path);
  return weir_text_printable (name);
}
