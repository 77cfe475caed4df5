#pragma once

#include "weir-options.h"
#include "weir-selection.h"

G_BEGIN_DECLS

/* The command line, checked. Every pointer is owned and, but for the options, nullable. */
typedef struct
{
  WeirOptions *options; /* Its folder is as typed, or NULL. */
  GStrv urls;
  GStrv lists;
  char *base;
  GStrv columns;
  gboolean glob;
  gboolean recursive;
  WeirSelection *selection;
  char *queue;
  char *checksums;
  char *failed;
  char *report;
  char *manifest;
  gboolean update;
  gboolean measure;
  gboolean verify;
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
