#pragma once

#include "weir-findings.h"
#include "weir-source-facts.h"

G_BEGIN_DECLS

/* These types hold the answers to the window's queries about sources and updates. */

#define WEIR_MAX_PREVIEWED_FILES 100

/* A standing says how much of a list has come from one source. */
typedef struct
{
  WeirSourceFacts *source; /* (owned) (nullable) NULL stands for the links that no source lists. */
  guint files;
  guint saved;   /* This many of the files are in the folder. */
  guint64 bytes; /* The saved files have this size. */
} WeirSourceStanding;

/* A group holds the rows to which the last check or update gave one outcome. */
typedef struct
{
  WeirSizes sizes;  /* The sizes count only the files that are still to be fetched. */
  guint count;      /* The group has this many rows. */
  GArray *rows;     /* (owned) Holds WeirSpan. */
  GPtrArray *files; /* (owned) Holds a WeirFile for each of the first WEIR_MAX_PREVIEWED_FILES. */
} WeirOutcomeGroup;

typedef struct
{
  WeirOutcomeGroup of[WEIR_N_FILE_OUTCOMES];
  WeirSizes sizes; /* These sizes are those of all the files that an update would fetch. */
} WeirUpdatePreview;

void weir_source_standing_free (WeirSourceStanding *self);
/* Returns a text such as "*.nc, except old/" for the stored selection in @choices. The text
 * is safe to show. */
char *weir_source_describe_choices (const char *choices);

WeirUpdatePreview *weir_update_preview_new (void);
void weir_update_preview_free (WeirUpdatePreview *self);
void weir_update_preview_add (WeirUpdatePreview *self, const WeirFile *file);
/* Adds the size of the version of @file that is still to be fetched, if there is one. */
void weir_update_preview_measure (const WeirFile *file, WeirSizes *sizes);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirUpdatePreview, weir_update_preview_free)

G_END_DECLS
