#pragma once

#include "weir-list-reader.h"

G_BEGIN_DECLS

/* WeirAria2Options collects the indented option lines under one line of URLs in an aria2 input
 * file. */
typedef struct
{
  gboolean any;
  char *out;      /* (owned) (nullable) */
  char *dir;      /* (owned) (nullable) */
  char *checksum; /* (owned) (nullable) */

  /* The remaining options are Weir's own, which its exports write. */
  char *source_address;   /* (owned) (nullable) */
  char *source_selection; /* (owned) (nullable) */
  WeirProvenance provenance;
} WeirAria2Options;

gboolean weir_aria2_is_option (const char *text);
void weir_aria2_read_option (WeirAria2Options *options, WeirListReader *reader, WeirLine *line);
/* Adds the first of the tab-separated @urls with the others as mirrors, and clears @options. */
void weir_aria2_add (WeirAria2Options *options, WeirListReader *reader, guint64 line, char *urls);

G_END_DECLS
