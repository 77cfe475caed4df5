#include "weir-pacing.h"

#define FIRST_SPACING (2 * G_TIME_SPAN_MILLISECOND)
#define LONGEST_SPACING (10 * G_TIME_SPAN_SECOND)

/* The spacing shrinks ever faster while nothing is refused: by 2% over 100 files, and by 90% over
 * 1,000. */
#define RECOVERY 200000.0

/* After this many files in a row, a refusal shows the spacing to be only just too short. */
#define NEARLY_RIGHT 100

void
weir_pacing_note_allowance (WeirPacing *pacing,
                            WeirAllowance allowance,
                            gint64 started,
                            gint64 answered)
{
  gint64 resets = answered + MIN (allowance.reset, G_TIME_SPAN_DAY);

  if (allowance.reset <= 0)
    return;

  /* Replies to requests that were out together come in any order. */
  if (started >= pacing->told || answered >= pacing->resets || allowance.left < pacing->left)
    {
      pacing->left = allowance.left;
      pacing->size = MAX (pacing->size, allowance.left + 1);
      pacing->resets = resets;
      pacing->told = answered;
    }
}

guint
weir_pacing_get_allowance (const WeirPacing *pacing, gint64 now)
{
  if (pacing->size == 0)
    return G_MAXUINT;
  return MIN (now < pacing->resets ? pacing->left : pacing->size, G_MAXUINT);
}

void
weir_pacing_note_served (WeirPacing *pacing, gboolean is_check, gint64 now)
{
  pacing->file_served |= !is_check;
  if (pacing->served++ == 0 && pacing->refused != 0)
    pacing->cost = now - pacing->refused;

  pacing->spacing *= 1 - MIN (pacing->served / RECOVERY, 1);
  if (pacing->spacing < FIRST_SPACING / 10.0)
    pacing->spacing = 0;
}

void
weir_pacing_note_refusal (WeirPacing *pacing, gint64 now)
{
  double wanted = MAX (pacing->spacing * (pacing->served < 3 ? 3 : 1.5), FIRST_SPACING);

  if (pacing->served == 0)
    return;

  /* A server that refuses by chance gains nothing from spacing, so spacing may never cost a file
   * more than the rests do. */
  pacing->usually_served += (pacing->served - pacing->usually_served) / 2;
  wanted = MIN (wanted, pacing->file_served ? pacing->cost / MAX (pacing->usually_served, 1)
                                            : pacing->spacing + pacing->cost);
  if (pacing->served >= NEARLY_RIGHT)
    wanted = pacing->spacing * 1.1;

  pacing->spacing = CLAMP (wanted, pacing->spacing, LONGEST_SPACING);
  pacing->served = 0;
  pacing->file_served = FALSE;
  pacing->refused = now;
}
