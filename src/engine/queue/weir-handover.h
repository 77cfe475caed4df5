#pragma once

#include "weir-list-tools.h"

G_BEGIN_DECLS

/* Before a row runs, Weir looks at what other programs have done about its file. Another Weir may
 * be fetching it, may have saved it, or may have left a part file. Any other program may have left
 * the whole file. */

typedef struct
{
  gboolean saves;  /* The run saves files, so it claims them. */
  gboolean adopts; /* A file that agrees with the server in size and time may be adopted. */
  gboolean adopts_for_sources; /* The same holds for the files of a source. */
  gboolean keep_paths;
  char *folder;        /* (owned) (nullable) */
  guint n_passed_over; /* This many rows were left to another Weir for now. */
  guint n_saved;       /* Another Weir has saved this many of the rows. */
} WeirHandover;

/* Call this on the engine's thread. */
void weir_handover_init (WeirHandover *self, const WeirListTools *tools);
void weir_handover_clear (WeirHandover *self);

/* Reviews the rows that have just been taken. @batches holds a GPtrArray of WeirFile for each host.
 * Rows that are not to run go back to the queue, and are removed from their array. The call blocks,
 * and the caller then flushes the queue. */
void weir_handover_review (WeirHandover *self, const WeirListTools *tools, GPtrArray *batches);

G_END_DECLS
