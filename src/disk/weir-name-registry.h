#pragma once

#include "weir-options.h"
#include "weir-record.h"
#include "weir-store.h"

G_BEGIN_DECLS

/* Knows which row has which file name, so that no two downloads get the same one. Every call may
 * block on the queue.
 *
 * If several rows want one name, the first in the list gets it, whichever server answers first. So
 * the registry remembers the name that each unnamed row will want, once a later row has overtaken
 * it. */
typedef struct
{
  WeirStore *store;   /* (unowned) */
  WeirRecord *record; /* (unowned) */
  /* This atomic count is of the lists that are being imported, or wait to be. */
  int n_unread_lists;

  /*< private >*/
  const char *suffix; /* (unowned) */
  char *folder;       /* (owned) (nullable) */
  /* (owned) Maps a name's hash to the id of the first row that wants that name. */
  GHashTable *wishes;
  guint last_wisher;   /* The wishes of the rows up to this id have been read. */
  gboolean keep_paths; /* The wishes were worked out with this value of the option. */
  /* Maps a final URL's hash to the first row that led there, or to 0 once that row is flagged. */
  GHashTable *targets; /* (owned) */
} WeirNameRegistry;

WeirNameRegistry *
weir_name_registry_new (WeirStore *store, WeirRecord *record, const char *part_suffix);
void weir_name_registry_free (WeirNameRegistry *self);
/* Other lists in this process that save into the nullable @folder then avoid this list's names. */
void weir_name_registry_set_folder (WeirNameRegistry *self, const char *folder);

/* ---- Inside a transaction. None of these touches the file system. ---- */

/* Returns whether the names that rows before @asker want are known yet. Each call reads some
 * more. */
gboolean weir_name_registry_is_ready (WeirNameRegistry *self,
                                      const WeirFile *asker,
                                      const WeirOptions *options);
/* Returns whether another row has @name, or comes first for it. If that row is of an earlier
 * list and might give the name up, it is put in @holder, which the caller then owns. */
gboolean weir_name_registry_is_taken (WeirNameRegistry *self,
                                      const WeirFile *asker,
                                      const char *name,
                                      WeirFile **holder);
/* Returns whether @name belongs to a row that is in the list, unfinished, or perhaps about to be
 * imported. */
gboolean
weir_name_registry_is_held (WeirNameRegistry *self, const WeirFile *asker, const char *name);
/* Returns whether any row but @asker has @name. */
gboolean
weir_name_registry_has_holder (WeirNameRegistry *self, const WeirFile *asker, const char *name);
/* Writes the name of @file and its part file. */
void weir_name_registry_reserve (WeirNameRegistry *self, const WeirFile *file);
/* Writes all of @file, and takes its name away from a row of an earlier list. */
void weir_name_registry_adopt (WeirNameRegistry *self, const WeirFile *file);
/* Files with different names that are redirected to one URL have probably got a placeholder.
 * Returns how many rows the redirect of @file newly exposes as placeholders, and flags the
 * earlier row. */
guint weir_name_registry_count_placeholders (WeirNameRegistry *self, const WeirFile *file);

/* ---- Outside a transaction ---- */

/* Takes the name from @holder if that row can do without it. Returns whether it did. */
gboolean weir_name_registry_release (WeirNameRegistry *self,
                                     WeirFile *holder,
                                     const WeirFile *asker,
                                     WeirExisting existing);
/* Returns whether another list that saves into @folder has @name. */
gboolean
weir_name_registry_is_foreign (WeirNameRegistry *self, const char *folder, const char *name);

G_END_DECLS
