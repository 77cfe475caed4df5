#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Is it the files that fail, or their host? A host that has served is asked again for a file that
 * it served, the known file. If that fails too, the host is waited for. docs/overnight.md has the
 * rules. A suspect is a file whose failure is held back until this is decided. */

typedef enum
{
  WEIR_HOST_TRUSTED,

  /* A check. After a 403 it takes all four steps, which give the suspects an easier time than the
   * known file has, so that no limit on the rate can refuse the one and let the other through. */
  WEIR_HOST_CHECK_FIRST,
  WEIR_HOST_CHECK_SECOND,
  WEIR_HOST_CHECK_HELD,
  WEIR_HOST_CHECK_LAST,

  WEIR_HOST_DOWN,
  WEIR_HOST_DOWN_BUT_SERVING, /* Another file has come, so the known one may be at fault. */
} WeirHostPhase;

/* It starts as all zeroes. */
typedef struct
{
  WeirHostPhase phase;
  gint64 since; /* While it is down: when the patience began to run. */

  guint streak; /* Failures one after the other. Requests that were out together count once. */
  gint64 last_failure;
  guint passed_checks; /* Checks that have found the host in order. */
  gint64 check_began;
  gint64 check_took;
  guint rounds;  /* Of probes, while it is down. */
  guint n_asked; /* Suspects, in this check. */

  gboolean banned;              /* It is down with 403. */
  gboolean bans;                /* It has used 403 to hold requests back. */
  guint n_forbidden;            /* Suspects that were refused again. */
  gboolean known_file_works;    /* It has been served a second time. */
  gboolean links_work_once;     /* So a 403 for it says nothing. */
  gboolean known_file_misleads; /* It comes, as from a cache, and nothing else does. */
} WeirPatience;

typedef enum
{
  WEIR_ASK_FILES,
  WEIR_ASK_KNOWN_FILE, /* This and the next two go one at a time. */
  WEIR_ASK_HELD_FAILURE,
  WEIR_ASK_ANY_FILE,
  WEIR_ASK_NOTHING,
} WeirAsk;

typedef enum
{
  WEIR_ANSWER_SERVED,
  WEIR_ANSWER_FORBIDDEN,
  WEIR_ANSWER_FAILED, /* Temporarily. */
  WEIR_ANSWER_OTHER,  /* Such as 404: it is there, at least. */
} WeirAnswer;

typedef enum
{
  WEIR_VERDICT_NONE,
  WEIR_VERDICT_FILES,      /* The held failures are final, except those with a 403 that were not
                              repeated. */
  WEIR_VERDICT_ALL_FILES,  /* All held failures are final. */
  WEIR_VERDICT_EXCUSED,    /* The host was at fault and serves again. Its files get a free retry. */
  WEIR_VERDICT_DOWN,       /* The host is at fault, and rests. Its files get a free retry. */
  WEIR_VERDICT_STILL_DOWN, /* The same outage goes on. */
  WEIR_VERDICT_GIVE_UP,    /* All of the host's files fail. */
} WeirVerdict;

typedef struct
{
  WeirVerdict verdict;
  gint64 rest;
} WeirRuling;

/* How the host stands when an answer comes. */
typedef struct
{
  gint64 patience;      /* The user's. */
  gboolean has_unasked; /* Suspects with a 403 that have not been asked again. */
  gboolean all_fail;    /* So do files from all over its list, with more to come. */
  gboolean in_use;      /* Its other transfers are going on, or there is no network: time stands. */
  gint64 now;
  double chance;
} WeirPatienceFacts;

/* @error is nullable. */
WeirAnswer weir_patience_classify (const GError *error);

gboolean weir_patience_is_down (const WeirPatience *self);
WeirAsk weir_patience_get_ask (const WeirPatience *self);

/* These three are for ordinary attempts, and may begin a check. */
void weir_patience_note_served (WeirPatience *self, gint64 started);
void weir_patience_note_failure (WeirPatience *self, WeirAnswer answer, gint64 started, gint64 now);
void weir_patience_note_held (WeirPatience *self, guint count, gint64 oldest, gint64 now);

/* Does nothing unless the host is trusted. */
void weir_patience_begin_check (WeirPatience *self, gint64 now);

/* For the answer to what weir_patience_get_ask() gave. */
WeirRuling
weir_patience_decide (WeirPatience *self, WeirAnswer answer, const WeirPatienceFacts *facts);

/* Whether WEIR_VERDICT_FILES also holds for suspects with a 403 that were not asked again. */
gboolean weir_patience_judges_by_sample (const WeirPatience *self);

/* After a time in which nothing could be asked. */
void weir_patience_start_afresh (WeirPatience *self, gint64 now);

G_END_DECLS
