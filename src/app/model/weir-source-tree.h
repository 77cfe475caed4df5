#pragma once

#include <gio/gio.h>

#include "weir-selection.h"

G_BEGIN_DECLS

/* The files that a source has shown so far, and which of them are chosen. As a list it has an item
 * for each line that is not folded away. Items hold nothing: ask for the node at a position.
 *
 *   changed ()   any line may look different
 */
#define WEIR_TYPE_SOURCE_TREE (weir_source_tree_get_type ())
G_DECLARE_FINAL_TYPE (WeirSourceTree, weir_source_tree, WEIR, SOURCE_TREE, GObject)

typedef struct
{
  guint files;
  guint unsized;
  guint64 bytes;
} WeirSourceCount;

typedef struct _WeirSourceFolder WeirSourceFolder;

/* A file or a folder. Everything in it is the tree's. */
typedef struct
{
  const char *path; /* A folder's ends in a slash. */
  const char *name;
  WeirSourceFolder *parent;
  gint64 size; /* A file's, or -1. */
  gboolean is_folder;
  gboolean is_chosen; /* A file's. */
} WeirSourceNode;

struct _WeirSourceFolder
{
  WeirSourceNode node;
  GPtrArray *folders;
  GPtrArray *files;
  WeirSourceCount all;
  WeirSourceCount chosen;
  guint depth;
  guint n_lines; /* Below it, if it is open. */
  gboolean is_open;
};

WeirSourceTree *weir_source_tree_new (void);

/* The list catches up on weir_source_tree_flush(). */
void weir_source_tree_add (WeirSourceTree *self, const char *path, const char *name, gint64 size);
void weir_source_tree_flush (WeirSourceTree *self);

/* What holds the source's own folder. */
const WeirSourceFolder *weir_source_tree_get_root (WeirSourceTree *self);
WeirSourceNode *weir_source_tree_get_node (WeirSourceTree *self, guint position);
void weir_source_tree_set_open (WeirSourceTree *self, guint position, gboolean open);

/* The counts follow these a few thousand files at a time. */
void weir_source_tree_choose (WeirSourceTree *self, const WeirSourceNode *node, gboolean chosen);

/* Takes both lists of extensions. Whoever leaves half or fewer ticked wants only those, also when
 * other types turn up. */
void weir_source_tree_choose_types (WeirSourceTree *self, GStrv ticked, GStrv unticked);

/* Globs or parts of names, between spaces. One that begins with "!" leaves files out. */
void weir_source_tree_set_pattern (WeirSourceTree *self, const char *pattern);

const WeirSelection *weir_source_tree_get_selection (WeirSourceTree *self);

G_END_DECLS
