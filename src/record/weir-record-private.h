#pragma once

#include "weir-record-line.h"
#include "weir-record.h"

/* The kernel searches all locks of a file for each new one, so the claims are spread over several.
 */
#define N_CLAIM_FILES 8

#define WEIR_RECORD_RUNS "runs"
#define WEIR_RECORD_PARTS "parts"
#define WEIR_RECORD_CLAIMS "claims"

/* In the queue's table of positions, this name stands for the record as a whole. Its position is 1
 * if the record has every saved row, and 0 if not. */
#define WHOLE_RECORD ""

struct _WeirRecord
{
  WeirStore *store; /* (unowned) */
  WeirRecordUse use;
  int next_use;      /* Any thread may set this WeirRecordUse, and the next lock takes it up. */
  char *part_suffix; /* (owned) */
  WeirRecordFunc on_saved_by_other;
  gpointer user_data; /* (unowned) */
  int is_followed;    /* Atomic. */
  int is_kept;        /* Atomic. */
  char *next_folder;  /* (owned) (nullable) Atomic. Whoever takes the lock next moves on to this
                         folder. */

  /* The lock guards the remaining members. It is taken before a transaction, never inside one. */
  GMutex lock;
  char *folder; /* (owned) (nullable) */
  /* (owned) (nullable) Maps the name of each file to the gint64 size that it had when last read. */
  GHashTable *sizes;
  char *own_id;      /* (owned) (nullable) The queue's own files are named after this id. */
  GHashTable *parts; /* (owned) The names of the notes on part files. */
  int claim_files[N_CLAIM_FILES];
  WeirPastRun run;
};

typedef int WeirRecordFd;
void weir_record_close (WeirRecordFd *fd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (WeirRecordFd, weir_record_close)

/* Takes the lock until the result is freed. The functions below need that lock. */
GMutexLocker *weir_record_lock (WeirRecord *self);
#define WEIR_RECORD_LOCKED(self)                                                                   \
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = weir_record_lock (self)

/* Returns a descriptor of the record's folder, or of its nullable @subfolder, or -1. With @writes,
 * this fails unless the options allow writing, and makes the subfolder. No link is followed. */
int weir_record_open (WeirRecord *self, const char *subfolder, gboolean writes);
/* Makes the record's folder if the options want one. Returns whether it can be written. */
gboolean weir_record_make (WeirRecord *self);
/* Returns a table that maps the name of each JSON Lines file in @dir to its gint64 size. */
GHashTable *weir_record_list (int dir);
/* Returns the lines of a small file, or NULL. */
GStrv weir_record_read_small (int dir, const char *name);
/* Replaces a small file, so that a reader gets either the old or the new @text. */
void weir_record_write_small (int dir, const char *name, const GString *text);

/* Returns the name of the queue's own file. */
char *weir_record_dup_own_name (WeirRecord *self);
/* Makes the queue write to a new file from now on. Call this inside a transaction. */
void weir_record_change_id (WeirRecord *self);

/* Appends @lines to the queue's own file, and returns whether that worked. */
gboolean weir_record_append (WeirRecord *self, GString *lines);
/* Makes the queue's own file survive a power cut. */
void weir_record_flush (WeirRecord *self);
/* Writes the sources and saved rows up to @last_id that the record lacks. */
void weir_record_fill_in (WeirRecord *self, guint last_id, GCancellable *cancellable);
/* Takes @line into the queue. Call this inside a transaction, which the call may commit and begin
 * again. */
void weir_record_merge (WeirRecord *self, WeirRecordLine *line);

void weir_record_release_all (WeirRecord *self);
/* Deletes the notes whose part files have gone. */
void weir_record_sweep_parts (WeirRecord *self);
