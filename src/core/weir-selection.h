#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define WEIR_MAX_DEPTH 32

/* A selection says which files of a list or a source are wanted. */
typedef struct _WeirSelection WeirSelection;
struct _WeirSelection
{
  /* (owned) (nullable) A glob with a slash matches the path, and any other glob matches the
   * name. */
  GStrv include;
  GStrv exclude; /* (owned) (nullable) */
  /* Each choice is "+path" or "-path", for a file or a folder/. The longest that applies counts. */
  GStrv choices; /* (owned) (nullable) */
  /* (owned) (nullable) Types are extensions in lower case, and "" stands for no extension. */
  GStrv left_out_types;
  GStrv only_types; /* (owned) (nullable) If any types are given here, no other type is wanted. */
  guint depth;      /* The user wants this many levels listed, or 0 if the user did not say. */
  /* A zip that is opened is not a file but a folder, which weir_zip_link_dup_folder() names. The
   * members above apply to that folder as to any other. A zip inside a zip stays a file. */
  gboolean opens_zips; /* Every zip is opened. */
  GStrv opened_zips;   /* (owned) (nullable) The zips with these folders are opened. */
                       /* (owned) (nullable) What this other selection wants is wanted too. */
  WeirSelection *other;
};

WeirSelection *weir_selection_copy (const WeirSelection *self);
void weir_selection_free (WeirSelection *self);

/* Returns the text that a queue stores. A NULL selection is an empty one, which wants
 * everything. */
char *weir_selection_to_string (const WeirSelection *self);
WeirSelection *weir_selection_parse (const char *text);

/* Returns the stored text of a selection that wants what either of two stored selections wants.
 * @first is nullable. */
char *weir_selection_unite (const char *first, const char *second);
/* Returns how many levels must be listed, or 0 for all. */
guint weir_selection_get_depth (const WeirSelection *self);

/* A glob may match @path with or without its first folder, which is the source's own. */
gboolean weir_selection_wants_file (const WeirSelection *self, const char *path);

/* Returns whether a source's file is wanted, which may be a member of a zip. @path is NULL if the
 * source has turned out to be this one file. */
gboolean weir_selection_wants_listed (const WeirSelection *self, const char *path, const char *url);

/* Returns whether members may be wanted from the zip with this @folder, or with NULL, from any. */
gboolean weir_selection_opens_zip (const WeirSelection *self, const char *folder);

gboolean weir_selection_wants_type (const WeirSelection *self, const char *type);

/* Returns FALSE if nothing in @folder, which ends in a slash, can be wanted. */
gboolean weir_selection_wants_folder (const WeirSelection *self, const char *folder);

/* Returns whether a list's entry is wanted. A glob may match the nullable @name, or any ending
 * of the URL's path. */
gboolean weir_selection_wants_link (const WeirSelection *self, const char *url, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSelection, weir_selection_free)

G_END_DECLS
