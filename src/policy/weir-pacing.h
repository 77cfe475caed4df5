#pragma once

#include "weir-file.h"

G_BEGIN_DECLS

/* Pacing decides how quickly requests may follow one another at one host. It follows the
 * allowance that the host's replies announce, and it spaces requests out after refusals.
 *
 * A WeirPacing starts as all zeroes. */
typedef struct
{
  gint64 left; /* This much of the allowance is left, not counting requests that are under way. */
  gint64 size;
  gint64 resets;
  gint64 told;

  double spacing; /* Requests start at least this far apart. */
  guint served;   /* The host has served this many requests since the last refusal. */
  /* At least one of the served requests was for a file, and not a host check. */
  gboolean file_served;
  double usually_served;
  gint64 refused;
  gint64 cost; /* The last refusal held the host up for this long. */
} WeirPacing;

/* Records the @allowance in a reply. The request began at @started, and the reply came at
 * @answered. */
void weir_pacing_note_allowance (WeirPacing *pacing,
                                 WeirAllowance allowance,
                                 gint64 started,
                                 gint64 answered);

/* Returns how many requests may be under way. A result of 0 holds until .resets. */
guint weir_pacing_get_allowance (const WeirPacing *pacing, gint64 now);

void weir_pacing_note_served (WeirPacing *pacing, gboolean is_check, gint64 now);

/* Call this for a request that was refused although no other was under way, so that running
 * fewer cannot help. */
void weir_pacing_note_refusal (WeirPacing *pacing, gint64 now);

G_END_DECLS
