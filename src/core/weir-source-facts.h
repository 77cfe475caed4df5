#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* These are the reasons why a file that a listing lacks may still be on the server. The numbers
 * are stored in queues. */
typedef enum
{
  WEIR_DOUBT_MAY_LACK_FILES =
      1 << 0, /* A reply may have been cut, or was not the index it should be. */
  WEIR_DOUBT_MAY_BE_OTHER_PAGE =
      1 << 1, /* Any web page, such as an error page, could have been read so. */
} WeirDoubts;

/* The address of a folder in a bucket that is not Amazon's is the bucket's URL, this query and the
 * prefix. It is the only query that a public form keeps. */
#define WEIR_BUCKET_QUERY "?list-type=2&prefix="

/* WeirSourceFacts is what a queue and a folder's record remember of a source. */
typedef struct
{
  guint number; /* The queue's rows refer to the source by this number. */
  char *id; /* (owned) The record knows the source by this id, even after its server has moved. */
  char *address; /* (owned) */
  char *choices; /* (owned) (nullable) This stored WeirSelection unites all that the source was
                    fetched with. */
  char *own_top; /* (owned) (nullable) The source gives its folder this name. */
  /* (owned) (nullable) The files are saved in this folder, which differs if another source had the
   * name. */
  char *top;
  gint64 changed_at;  /* The record's line was written at this wall-clock time in microseconds. */
  gint64 recorded;    /* That line has this hash. */
  gboolean is_listed; /* The source belongs to the current list. */
  gboolean is_forgotten; /* The user has removed the source, so no update may ask for it. */
  /* The source was last forgotten or followed again at this wall-clock time, or 0. */
  gint64 since;
  gint64 checked_at; /* The last listing that was read to its end ended at this time, or 0. */
} WeirSourceFacts;

void weir_source_facts_free (WeirSourceFacts *self);
/* Forgets the source or follows it again, in a way that outranks all that was said of it before. */
void weir_source_facts_set_forgotten (WeirSourceFacts *self, gboolean is_forgotten);
gboolean weir_source_facts_has_bucket_query (const char *address);
/* Returns @address with no secret in it. Two addresses with the same public form are one source. */
char *weir_source_facts_dup_public (const char *address);
/* Returns @path, which begins with one folder, with @top in place of that folder. */
char *weir_source_facts_replace_top (const char *path, const char *top);
/* Returns a name for the folder of the source at @address, whose @own_top another source at @rival
 * has taken. The name shows where the addresses differ, as in "data (2024)". */
char *weir_source_facts_name_apart (const char *own_top, const char *address, const char *rival);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSourceFacts, weir_source_facts_free)

G_END_DECLS
