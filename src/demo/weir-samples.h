#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef enum
{
  WEIR_SAMPLE_PLAIN,
  WEIR_SAMPLE_NO_LENGTH,
  WEIR_SAMPLE_IN_PIECES,
  WEIR_SAMPLE_MISSING,
  WEIR_SAMPLE_STALLS,
} WeirSampleKind;

typedef struct
{
  WeirSampleKind kind;
  char *path;               /* (owned) */
  const char *content_type; /* (unowned) */
  GBytes *body;             /* (owned) */
} WeirSample;

/* Returns the files of a made-up river survey, as WeirSample. They are the same every time. */
GPtrArray *weir_samples_new (void);

#define WEIR_SAMPLES_TREE "/rivers/"

/* Adds the stations’ files again, in a folder for each river, and an index of each folder. */
void weir_samples_add_tree (GPtrArray *samples);

G_END_DECLS
