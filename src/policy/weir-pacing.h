#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* How quickly requests may follow one another at one host: by what its replies say is left of an
 * allowance, and by what it has refused. It starts as all zeroes. */
typedef struct
{
  gint64 left; /* Of the allowance, not counting requests that are out. */
  gint64 size;
  gint64 resets;
  gint64 told;

  double spacing;       /* The least time between starts. */
  guint served;         /* Since the last refusal. */
  gboolean file_served; /* Not only probes. */
  double usually_served;
  gint64 refused;
  gint64 cost; /* How long the last refusal held the host up. */
} WeirPacing;

/* For the reply to a request that started at @started and was @answered later. */
void weir_pacing_note_allowance (WeirPacing *pacing,
                                 WeirAllowance allowance,
                                 gint64 started,
                                 gint64 answered);

/* How many requests may be out. 0 holds until .resets. */
guint weir_pacing_get_allowance (const WeirPacing *pacing, gint64 now);

void weir_pacing_note_served (WeirPacing *pacing, gboolean probe, gint64 now);

/* For a request that was refused although no other was out, so that running fewer cannot help. */
void weir_pacing_note_refusal (WeirPacing *pacing, gint64 now);

G_END_DECLS
