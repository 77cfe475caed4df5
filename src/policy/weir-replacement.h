#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Decides whether a download may take the place of the version that Weir saved before.
 *
 * An update is the only place where Weir destroys data, and servers do answer 200 with an error
 * message or a cut body. So a new version needs either proof, or a plain likeness to the old one.
 * The rule looks at the start of both versions and at the end of the new one, and does no I/O. */

/* The rule looks at this many bytes from the start of each version. */
#define WEIR_VERSION_SAMPLE (16 * 1024)

typedef struct
{
  gint64 size;
  const char *start; /* (unowned) Holds up to WEIR_VERSION_SAMPLE bytes, and then a NUL. */
  gsize start_size;
  char last_byte;
} WeirVersion;

/* A WeirEnd is the evidence that the new version's last byte is its true end. */
typedef enum
{
  WEIR_END_STATED,   /* The server gave a length or a last chunk. */
  WEIR_END_REPEATED, /* The connection just closed, after the same bytes as the time before. */
  WEIR_END_IN_DOUBT, /* The connection just closed. */
} WeirEnd;

typedef struct
{
  WeirVersion old;
  WeirVersion new;
  gboolean old_is_damaged; /* Damaged old bytes say nothing of what the file should look like. */
  gboolean new_is_proven;  /* The new version matches a checksum, or the exact size in a listing. */
  WeirEnd end;
} WeirReplacementClues;

typedef enum
{
  WEIR_REPLACEMENT_ALLOWED,
  WEIR_REPLACEMENT_KEEP_OLD,    /* The new version takes the name, and the old one is set aside. */
  WEIR_REPLACEMENT_CONFIRM_END, /* The new version must be fetched again, and end the same way. */
  WEIR_REPLACEMENT_EMPTY,
  WEIR_REPLACEMENT_OTHER_KIND,
  WEIR_REPLACEMENT_SHRUNK,
  WEIR_REPLACEMENT_CUT,
} WeirReplacement;

WeirReplacement weir_replacement_decide (const WeirReplacementClues *clues);

/* Returns the failure for a @verdict that keeps the old version under its name, quoting the @new
 * one if that is text. Returns NULL for a verdict that lets the new version in. */
GError *weir_replacement_explain (WeirReplacement verdict, const WeirVersion *new);

G_END_DECLS
