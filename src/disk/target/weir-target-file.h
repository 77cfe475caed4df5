#pragma once

#include "weir-content-decoder.h"
#include "weir-name-registry.h"

G_BEGIN_DECLS

/* One attempt's work on the disk: a name, a part file, and the rename to the final name. It keeps
 * the attempt's result up to date. That result belongs to the disk's threads while they have work
 * to do.
 *
 * Writes happen in this order, so that recovery can account for every file after a crash:
 *
 * 1. The row is flushed to the queue as taken, in a batch and ahead of its download.
 * 2. Its name is committed. The commit is flushed only if the name cannot be worked out from the
 *    row, as when the server suggests one or a number is added.
 * 3. NAME.part is written, and checked.
 * 4. The row is saved as committing, with the file's size, time and fingerprint. If another file
 *    has the name, the part file and the commit are both flushed now.
 * 5. The part file is renamed. The log says "Completed".
 * 6. Within about half a second the file is flushed, together with the others of that moment.
 * 7. The row is committed as done. A run does not end before this.
 *
 * So a new file waits for no flush, and an old version is never given up for bytes that are only
 * in memory. For a new file that fits in one buffer, step 4 is part of the commit of step 2. */
typedef struct _WeirTargetFile WeirTargetFile;

/* The steps happen in this order. Any step may set the result's error, and after an error only
 * WEIR_STEP_CLOSE runs. */
typedef enum
{
  /* Before the request, settle the folder and see whether the file is skipped. */
  WEIR_STEP_PREPARE = 1 << 0,
  WEIR_STEP_OPEN = 1 << 1, /* Open the part file. With a version, start it afresh. */
  WEIR_STEP_WRITE = 1 << 2,
  WEIR_STEP_RECORD = 1 << 3, /* Tell the queue what has been written. */
  WEIR_STEP_SEAL = 1 << 4,
  WEIR_STEP_RENAME = 1 << 5, /* This step is left undone while there is something to verify. */
  WEIR_STEP_CLOSE = 1 << 6,  /* After a failure: keep the part file if it can be resumed. */
} WeirSteps;

/* An order says which steps to take. What it points to must last until the steps are done. */
typedef struct
{
  WeirSteps steps;

  /* The next five members are for preparing and opening. */
  /* (unowned) (nullable) The name is NULL while only the server can tell it. */
  const char *wanted_name;
  gboolean must_move; /* The file must move to the folder in the options, even if it has started. */
  /* The part file starts afresh with this validator, length and digest. NULL resumes it. */
  const WeirPartial *version; /* (unowned) (nullable) */
  /* (unowned) (nullable) The decoder must last until the part file is sealed. */
  WeirContentDecoder *decoder;
  /* This error says why the reply does not look like the file. The attempt fails with this error
   * unless the bytes match the user's checksum. */
  const GError *doubt; /* (unowned) (nullable) */

  /* The next three members are for writing. */
  gint64 offset;
  const guint8 *data; /* (unowned) (nullable) */
  gsize size;

  /* The next three members are for sealing. */
  gint64 time; /* The time is in seconds, or -1. */
  /* An earlier attempt got these bytes before an end that may have been a cut. */
  WeirRange last_time;
  gboolean was_dropped; /* A TLS connection ended without its goodbye, as it does when cut. */

  gboolean spoiled; /* When the part file is closed, its bytes are not worth resuming. */
} WeirDiskOrder;

/* The target file borrows every argument. @evident_name comes from weir_file_dup_wanted_name(). */
WeirTargetFile *weir_target_file_new (const WeirFile *file,
                                      WeirResult *result,
                                      const WeirOptions *options,
                                      const char *evident_name,
                                      const char *suffix,
                                      GCancellable *cancellable);
void weir_target_file_free (WeirTargetFile *self);

gboolean weir_target_file_is_open (const WeirTargetFile *self);
gboolean weir_target_file_has_checksum (const WeirTargetFile *self);
gboolean weir_target_file_allows_gaps (const WeirTargetFile *self);
gboolean weir_target_file_is_renamed (const WeirTargetFile *self);
gboolean weir_target_file_needs_verifying (const WeirTargetFile *self);

/* ---- For weir-disk-batch.c, on its threads ---- */

void weir_target_file_give_order (WeirTargetFile *self, const WeirDiskOrder *order);

typedef enum
{
  WEIR_STAGE_LOOK,
  WEIR_STAGE_RESERVE, /* This stage runs in a transaction. */
  WEIR_STAGE_WRITE,
  WEIR_STAGE_ANNOUNCE, /* This stage runs in a transaction. */
  WEIR_STAGE_RENAME,
  WEIR_N_STAGES,
} WeirStage;

gboolean weir_target_file_needs_stage (const WeirTargetFile *self, WeirStage stage);
void weir_target_file_run_stage (WeirTargetFile *self, WeirStage stage, WeirNameRegistry *registry);
void
weir_target_file_note_failed_commit (WeirTargetFile *self, WeirStage stage, const GError *error);

/* Returns whether the transaction of @stage must survive a power cut before the next stage
 * begins. If a part file must too, its folder and name are put in @folder and @part_name, which
 * are otherwise left alone. */
gboolean weir_target_file_needs_flush (const WeirTargetFile *self,
                                       WeirStage stage,
                                       const char **folder,
                                       char **part_name);

/* Returns whether the order takes another round of the stages. */
gboolean weir_target_file_is_unfinished (const WeirTargetFile *self);

/* These three functions may take a long time. */
void weir_target_file_prove (WeirTargetFile *self, WeirNameRegistry *registry);
void weir_target_file_verify (WeirTargetFile *self, WeirNameRegistry *registry);
void weir_target_file_flush (WeirTargetFile *self, WeirNameRegistry *registry);

G_END_DECLS
