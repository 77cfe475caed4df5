#pragma once

#include <glib.h>

G_BEGIN_DECLS

#define WEIR_MAX_DEPTH 32

/* Which of the files of a list or a source are wanted. Every pointer is owned and nullable. */
typedef struct
{
  GStrv include; /* Globs. One with a slash matches the path, and any other the name. */
  GStrv exclude;
  GStrv choices; /* "+path" or "-path", of a file or a folder/. The longest that applies counts. */
  GStrv left_out_types; /* Extensions in lower case, and "" for none. */
  GStrv only_types;     /* Likewise; if there are any, no other is wanted. */
  guint depth;          /* Levels to list, where the user has said; else 0. */
} WeirSelection;

WeirSelection *weir_selection_copy (const WeirSelection *self);
void weir_selection_free (WeirSelection *self);

/* As a queue holds it. A NULL selection, which wants everything, is an empty one. */
char *weir_selection_to_string (const WeirSelection *self);
WeirSelection *weir_selection_parse (const char *text);

/* A glob may match @path with or without its first folder, which is the source's own. */
gboolean weir_selection_wants_file (const WeirSelection *self, const char *path);

gboolean weir_selection_wants_type (const WeirSelection *self, const char *type);

/* FALSE if nothing in @folder, which ends in a slash, can be wanted. */
gboolean weir_selection_wants_folder (const WeirSelection *self, const char *folder);

/* For a list's entry. A glob matches its nullable @name, or any ending of its URL's path. */
gboolean weir_selection_wants_link (const WeirSelection *self, const char *url, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (WeirSelection, weir_selection_free)

G_END_DECLS
