#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* When requests fail, either the files or their host may be at fault. These rules find out
 * which.
 *
 * A host check asks again for a file that the host has served before, which is called the known
 * file. If that request fails too, the host is down and is waited for. Until the check has
 * decided, each file's failure is a held failure: it is not yet reported or final.
 *
 * docs/overnight.md explains the rules. */

typedef enum
{
  WEIR_HOST_TRUSTED,

  /* These four phases make up a host check, and all four are needed after a 403. The files with
   * held failures are requested more slowly than the known file, so that a rate limit cannot
   * refuse them while it lets the known file through. */
  WEIR_HOST_CHECK_FIRST,
  WEIR_HOST_CHECK_SECOND,
  WEIR_HOST_CHECK_HELD,
  WEIR_HOST_CHECK_LAST,

  WEIR_HOST_DOWN,
  WEIR_HOST_DOWN_BUT_SERVING, /* Another file has come, so the known file may be at fault. */
} WeirHostPhase;

/* A WeirPatience starts as all zeroes. */
typedef struct
{
  WeirHostPhase phase;
  gint64 since; /* While the host is down, the patience has been running since this time. */

  /* This many requests failed in a row. Requests that were under way together count once. */
  guint streak;
  gint64 last_failure;
  guint passed_checks; /* This many checks have found the host in order. */
  gint64 check_began;
  gint64 check_took;
  guint rounds;  /* The host has been checked this many times while it is down. */
  guint n_asked; /* This check has requested this many held failures again. */

  gboolean banned;           /* The host is down, and answers with 403. */
  gboolean bans;             /* The host has used 403 to hold requests back. */
  guint n_forbidden;         /* This many held failures were refused again. */
  gboolean known_file_works; /* The known file has been served a second time. */
  /* Each link works only once, so a 403 for the known file says nothing. */
  gboolean links_work_once;
  gboolean known_file_misleads; /* The known file comes, as from a cache, and nothing else does. */
} WeirPatience;

typedef enum
{
  WEIR_ASK_FILES,
  /* Requests for the known file, a held failure or any file go one at a time. */
  WEIR_ASK_KNOWN_FILE,
  WEIR_ASK_HELD_FAILURE,
  WEIR_ASK_ANY_FILE,
  WEIR_ASK_NOTHING,
} WeirAsk;

typedef enum
{
  WEIR_ANSWER_SERVED,
  WEIR_ANSWER_FORBIDDEN,
  WEIR_ANSWER_FAILED, /* The request failed for a temporary reason. */
  WEIR_ANSWER_OTHER,  /* An answer such as 404 at least shows that the host is there. */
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

/* These facts say how the host stands when an answer comes. */
typedef struct
{
  gint64 patience;      /* The user allows a wait of this length. */
  gboolean has_unasked; /* Some held failures with a 403 have not been requested again. */
  gboolean all_fail;    /* Files from all over the host's list fail, and more are waiting. */
  /* The patience does not run, because other transfers go on or there is no network. */
  gboolean in_use;
  gint64 now;
  double chance;
} WeirPatienceFacts;

/* @error is nullable. */
WeirAnswer weir_patience_classify (const GError *error);

gboolean weir_patience_is_down (const WeirPatience *self);
WeirAsk weir_patience_get_ask (const WeirPatience *self);

/* These three functions are for ordinary attempts, and may begin a check. */
void weir_patience_note_served (WeirPatience *self, gint64 started);
void weir_patience_note_failure (WeirPatience *self, WeirAnswer answer, gint64 started, gint64 now);
void weir_patience_note_held (WeirPatience *self, guint count, gint64 oldest, gint64 now);

/* Does nothing unless the host is trusted. */
void weir_patience_begin_check (WeirPatience *self, gint64 now);

/* Decides what follows the @answer to the request that weir_patience_get_ask() chose. */
WeirRuling
weir_patience_decide (WeirPatience *self, WeirAnswer answer, const WeirPatienceFacts *facts);

/* Returns whether WEIR_VERDICT_FILES also holds for held failures with a 403 that were not asked
 * again. */
gboolean weir_patience_judges_by_sample (const WeirPatience *self);

/* Restarts the patience, after a time in which no request could be made. */
void weir_patience_start_afresh (WeirPatience *self, gint64 now);

G_END_DECLS
