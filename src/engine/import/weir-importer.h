#pragma once

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* The importer reads lists into the queue, and does maintenance tasks on the whole queue, one
 * after another. */
typedef struct _WeirImporter WeirImporter;

typedef enum
{
  WEIR_TASK_IMPORT,
  WEIR_TASK_LOAD_CHECKSUMS, /* Reads a checksum file. Saved files that differ wait again. */
  WEIR_TASK_VERIFY,         /* Reads the saved files. Given a path, it writes a manifest there. */
  WEIR_TASK_FIND_STATUS,    /* Finds how the folder stands. */
  WEIR_TASK_BEGIN_UPDATE,   /* Puts a window's sources and saved files in line to be checked. */
  WEIR_TASK_BEGIN_CHECK,    /* Does the same for a run that only compares. */
  WEIR_TASK_REMOVE_SOURCE,  /* Forgets the source whose address is the import's text. */
  WEIR_TASK_RESTORE_SOURCE, /* Follows that source again. */
  WEIR_TASK_COUNT_MOVE,     /* Counts the files that the list has in other folders. */
  WEIR_TASK_MOVE,           /* Moves those files to the list's folder. */
  WEIR_TASK_ACCEPT_FOLDER,  /* Lets updates fetch those files again instead. */
  WEIR_TASK_SUM_UP,         /* Puts what an update or a measuring run has found in its summary. */
  WEIR_TASK_SETTLE_SUMS,    /* Deals with the checksums that a source gave late or never. */
} WeirTaskKind;

/* No row may run during these tasks. They wait for the edit that puts the running rows back. */
static inline gboolean
weir_task_needs_rest (WeirTaskKind kind)
{
  return kind == WEIR_TASK_MOVE || kind == WEIR_TASK_REMOVE_SOURCE;
}

WeirImporter *weir_importer_new (WeirListTools *tools);
void weir_importer_free (WeirImporter *self);

/* Takes over @task, whose data is a WeirImport, and returns a WeirImportReport on it. @task is
 * NULL for the tasks that begin, settle and sum up a run. */
void weir_importer_add (WeirImporter *self, WeirTaskKind kind, GTask *task);

/* Returns whether a list other than a pipe is being read or waits in line. */
gboolean weir_importer_has_file_to_read (WeirImporter *self);
gboolean weir_importer_is_summing_up (WeirImporter *self);
/* Returns whether a task that needs the rows at rest is under way or waits in line. */
gboolean weir_importer_holds_rows (WeirImporter *self);
void weir_importer_describe (WeirImporter *self, WeirProgress *progress);

G_END_DECLS
