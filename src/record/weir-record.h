#pragma once

#include <gio/gio.h>

#include "weir-folder-status.h"
#include "weir-options.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* A download folder keeps a record of itself in DIR/.weir: where its files came from, and what they
 * were when they were saved. The record moves with the folder. docs/record.md has the format.
 *
 * A WeirRecord connects one queue with the record of its folder. The queue appends its own news to
 * a file of its own, and takes the other files' lines in as rows. The rest of Weir works only with
 * those rows, and holds each against the disk before relying on it.
 *
 * The record is evidence, never authority. No function here reports a failure to read or write it,
 * because a record that is missing or damaged costs only time.
 *
 * Any thread may call these functions, outside a transaction. All of them block on the folder,
 * unless they say otherwise. */
typedef struct _WeirRecord WeirRecord;

/* The record calls this function when another program has saved the file of a row in the list. */
typedef void (*WeirRecordFunc) (const WeirFile *file, gpointer user_data);

/* The record borrows @store. This call does not block. */
WeirRecord *weir_record_new (WeirStore *store,
                             const WeirOptions *options,
                             WeirRecordUse use,
                             WeirRecordFunc on_saved_by_other,
                             gpointer user_data);
void weir_record_free (WeirRecord *self);
/* This call does not block. @folder is nullable. */
void weir_record_set_folder (WeirRecord *self, const char *folder);
void weir_record_set_use (WeirRecord *self, WeirRecordUse use);

/* ---- Reading ---- */

/* Returns whether weir_record_catch_up() has anything to do. */
gboolean weir_record_has_news (WeirRecord *self);
/* Takes in the lines that the queue has not seen. If the record has lost lines, or never had the
 * queue's files, this also writes those. */
void weir_record_catch_up (WeirRecord *self, GCancellable *cancellable);
/* Makes every file that other programs save from now on join the list. This lasts with the queue.
 */
void weir_record_follow (WeirRecord *self);
/* This call does not block. */
gboolean weir_record_is_followed (WeirRecord *self);
/* Returns the latest WeirPastRun of all programs, the latest first. */
GArray *weir_record_load_runs (WeirRecord *self);
/* Gives each WeirSourceFacts in @sources the time of the last check by any program. */
void weir_record_load_checks (WeirRecord *self, GPtrArray *sources);

/* Returns whether another queue's last run was stopped in a list of links, and no such list has
 * been finished since. */
gboolean weir_record_has_stopped_list (WeirRecord *self);
/* Returns a WeirFile for each part file that the record tells of, and that is there. Its source is
 * 1 if it came from any source. */
GPtrArray *weir_record_load_parts (WeirRecord *self);

/* ---- Writing ---- */

/* Returns whether @file is saved, and the record does not say so yet. This call does not block. */
gboolean weir_record_lacks (const WeirFile *file);
/* Writes a line for each WeirFile in @files that the record lacks, and notes that in the file. The
 * caller then writes those rows. Their bytes must be durable. */
void weir_record_note_files (WeirRecord *self, GPtrArray *files);
void weir_record_note_removed (WeirRecord *self, GPtrArray *files);
/* Returns FALSE if the record needs a line about the source, and cannot be written. */
gboolean weir_record_note_source (WeirRecord *self, guint number);

/* Makes the record if the options want one, and notes that a run is under way. */
void weir_record_begin_run (WeirRecord *self, WeirPastRun run);
/* Notes how the run has ended, and releases all claims. */
void weir_record_end_run (WeirRecord *self, WeirPastRun run);
/* Returns whether the current run writes to a record. This call does not block. */
gboolean weir_record_is_kept (WeirRecord *self);

/* ---- Moving to another folder ---- */

/* Returns the record that the nullable @folder has, for the same queue as @self. */
WeirRecord *weir_record_new_for (WeirRecord *self, const char *folder);
/* Call this when rows have moved from the folder of @old to @folder, which is that of @self. @old
 * must have been caught up. It is deleted if it tells of no other file. */
void weir_record_take_over (WeirRecord *self, WeirRecord *old, const char *folder);

/* ---- Working beside other programs ---- */

/* A program claims a file before it asks for it, and releases it once the record has the result. A
 * claim is a lock, which ends with its process. Returns FALSE if another program has the claim.
 * Without a record or without locks, every claim succeeds. */
gboolean weir_record_claim (WeirRecord *self, const WeirFile *file);
void weir_record_release (WeirRecord *self, const WeirFile *file);

/* Tells other programs how far the part file of a claimed @file has come, or that it has none. */
void weir_record_note_part (WeirRecord *self, const WeirFile *file);
/* Looks for part files that other programs have left, ahead of weir_record_take_part(). */
void weir_record_find_parts (WeirRecord *self);
/* Returns the folder, name and WeirPartial of the part file for a claimed @file, or NULL. The part
 * file is given this program's suffix. */
WeirFile *weir_record_take_part (WeirRecord *self, const WeirFile *file);

G_END_DECLS
