#pragma once

#include "weir-options.h"
#include "weir-selection.h"

G_BEGIN_DECLS

/* The command line, after it has been parsed and checked. */
typedef struct
{
  WeirOptions *options; /* (owned) The folder in these options is as typed, or NULL. */
  GStrv urls;           /* (owned) (nullable) */
  GStrv lists;          /* (owned) (nullable) */
  char *base;           /* (owned) (nullable) */
  GStrv columns;        /* (owned) (nullable) */
  gboolean glob;
  gboolean recursive;
  WeirSelection *selection; /* (owned) */
  char *queue;              /* (owned) (nullable) */
  char *checksums;          /* (owned) (nullable) */
  char *failed;             /* (owned) (nullable) */
  char *report;             /* (owned) (nullable) */
  char *manifest;           /* (owned) (nullable) */
  char *forget;             /* (owned) (nullable) */
  gboolean update;
  gboolean measure;
  gboolean verify;
  gboolean status;
  gboolean no_record;
  gboolean
      from_folder; /* No address or list is given, so the update is of all that the folder has. */
  gboolean json;
  gboolean quiet;
  gboolean verbose;
  gboolean demo;
  gboolean dry_run;
  gboolean version;
} WeirArguments;

WeirArguments *weir_arguments_parse (char **argv, GError **error);
void weir_arguments_free (WeirArguments *arguments);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirArguments, weir_arguments_free)

G_END_DECLS
