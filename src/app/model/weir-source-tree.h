#pragma once

#include <gio/gio.h>

#include "weir-event.h"
#include "weir-selection.h"

G_BEGIN_DECLS

/* A source tree holds the files that a source has listed so far, and records which of them are
 * chosen. As a GListModel, it has an item for each line that is not inside a closed folder. The
 * items hold no data, so ask for the node at a position instead.
 *
 * The signal "changed" comes when any line may look different. The signal "zip-opened" (const char
 * *path) asks for the members of a zip, which then arrive as the files of a folder beside it. */
#define WEIR_TYPE_SOURCE_TREE (weir_source_tree_get_type ())
G_DECLARE_FINAL_TYPE (WeirSourceTree, weir_source_tree, WEIR, SOURCE_TREE, GObject)

typedef struct
{
  guint files;
  guint unsized;
  guint saved;
  guint64 bytes;
  guint64 saved_bytes;
} WeirSourceCount;

typedef struct _WeirSourceFolder WeirSourceFolder;

/* A node is a file or a folder. The tree owns every node and its strings. */
typedef struct
{
  const char *path;         /* (unowned) The path of a folder ends in a slash. */
  const char *name;         /* (unowned) */
  WeirSourceFolder *parent; /* (unowned) (nullable) */
  gint64 size;              /* The size of a file is -1 if it is not known. */
  gboolean is_folder;

  /* Only files use the following members. */
  const char *member_link; /* (unowned) This is the link of a zip's member, and otherwise empty. */
  guint is_chosen : 1;
  guint is_fixed : 1; /* The file was chosen before, and stays chosen. */
  guint is_saved : 1;
  guint is_closed_zip : 1;
} WeirSourceNode;

struct _WeirSourceFolder
{
  WeirSourceNode node;
  GPtrArray *folders; /* (owned) */
  GPtrArray *files;   /* (owned) */
  WeirSourceCount all;
  WeirSourceCount chosen;
  guint depth;
  guint n_lines; /* The number of lines below the folder when it is open. */
  gboolean is_open;
};

/* The nullable @earlier is what the source has been fetched with. @is_zip says that the source is
 * one zip. */
WeirSourceTree *weir_source_tree_new (const WeirSelection *earlier, gboolean is_zip);
/* Forgets the files, and keeps the selection. */
void weir_source_tree_clear (WeirSourceTree *self);
/* Takes the result of weir_engine_find_saved_async(), for the files that are added later. */
void weir_source_tree_set_saved (WeirSourceTree *self, GHashTable *saved);

/* The list model announces added files only when weir_source_tree_flush() is called. */
void weir_source_tree_add (WeirSourceTree *self, const WeirEvent *found);
void weir_source_tree_flush (WeirSourceTree *self);

/* Returns the invisible folder that contains the source's own folder. */
const WeirSourceFolder *weir_source_tree_get_root (WeirSourceTree *self);
WeirSourceNode *weir_source_tree_get_node (WeirSourceTree *self, guint position);
void weir_source_tree_set_open (WeirSourceTree *self, guint position, gboolean open);

/* The next three functions change the selection. The counts catch up in idle time, a few
 * thousand files at once. */
void weir_source_tree_choose (WeirSourceTree *self, const WeirSourceNode *node, gboolean chosen);

/* Takes ownership of both lists of extensions. If at most half of the types are ticked, only
 * those types are chosen, even when more types turn up later. */
void weir_source_tree_choose_types (WeirSourceTree *self, GStrv ticked, GStrv unticked);

/* @pattern holds globs or parts of names, separated by spaces. A word that begins with "!"
 * excludes the files that it matches. */
void weir_source_tree_set_pattern (WeirSourceTree *self, const char *pattern);
char *weir_source_tree_dup_pattern (WeirSourceTree *self);
gboolean weir_source_tree_wants_type (WeirSourceTree *self, const char *type);
/* Returns FALSE if the pattern names only other types, as "*.nc" does for "txt". */
gboolean weir_source_tree_pattern_allows_type (WeirSourceTree *self, const char *type);

const WeirSelection *weir_source_tree_get_selection (WeirSourceTree *self);

G_END_DECLS
