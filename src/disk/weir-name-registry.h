#pragma once

#include "weir-file.h"
#include "weir-options.h"

G_BEGIN_DECLS

/* The queue, as far as files on their way to the disk need it. An implementation puts this first in
 * a struct of its own. All of it blocks. */
typedef struct _WeirNameRegistry WeirNameRegistry;

struct _WeirNameRegistry
{
  void (*begin) (WeirNameRegistry *self);
  gboolean (*commit) (WeirNameRegistry *self, GError **error);

  /* ---- Between those two, where nothing may touch the file system ---- */

  /* Whether it can tell yet which earlier rows want which names. If not, it has got nearer. */
  gboolean (*is_ready) (WeirNameRegistry *self, const WeirFile *asker, const WeirOptions *options);

  /* Whether another row has @name, or comes first for it. If that one is of an earlier list and may
   * have no more use for it, it is put in @holder. */
  gboolean (*is_taken) (WeirNameRegistry *self,
                        const WeirFile *asker,
                        const char *name,
                        WeirFile **holder);

  /* Whether another row of the list has @name, or one that is on its way. */
  gboolean (*is_held) (WeirNameRegistry *self, const WeirFile *asker, const char *name);

  /* Writes everything, and takes the name from a row of an earlier list. */
  void (*adopt) (WeirNameRegistry *self, const WeirFile *file);

  /* Writes the name and the part file. */
  void (*reserve) (WeirNameRegistry *self, const WeirFile *file);
  void (*save_partial) (WeirNameRegistry *self, const WeirFile *file);

  /* Writes everything but the name. */
  void (*save) (WeirNameRegistry *self, const WeirFile *file);

  /* The user's checksum for a file that has a name, or NULL. */
  char *(*find_checksum) (WeirNameRegistry *self, const WeirFile *file);

  /* For a file that was redirected: how many this shows to have been led to one and the same
   * place. An earlier one among them is marked. */
  guint (*count_placeholders) (WeirNameRegistry *self, const WeirFile *file);

  /* ---- Outside them ---- */

  /* Takes the name from @holder if it can do without, and says whether so. */
  gboolean (*release) (WeirNameRegistry *self,
                       WeirFile *holder,
                       const WeirFile *asker,
                       WeirExisting existing);

  /* Makes what has been committed survive a power cut. */
  gboolean (*flush) (WeirNameRegistry *self, GError **error);

  /* Whether another list that saves into @folder has @name. */
  gboolean (*is_foreign) (WeirNameRegistry *self, const char *folder, const char *name);

  /* Whether a file of checksums has been loaded. This one does not block. */
  gboolean (*has_sums) (WeirNameRegistry *self);
};

G_END_DECLS
