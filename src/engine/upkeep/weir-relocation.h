#pragma once

#include <gio/gio.h>
#include <sys/stat.h>

G_BEGIN_DECLS

/* A relocation takes one file to the same name in another folder, which may be on another disk.
 *
 * The file first gets a second name there, by a hard link or else by a copy. The caller makes that
 * name durable, and only then has the original removed. A relocation that was cut short at any
 * point can be done again, because it accepts a file with the same bytes as its own work.
 *
 * These functions block, follow no symbolic link and replace no file. Those that return an int give
 * 0 or an errno. */
typedef struct
{
  const char *from; /* (unowned) */
  const char *to;   /* (unowned) */
  char *name;       /* (owned) */

  /*< private >*/
  struct stat original;
  gboolean has_original; /* The original is there, and is another file than the one in .to. */
  gboolean is_made;      /* This relocation has made the file in .to. */
} WeirRelocation;

/* The function is called each time that some more @bytes have been copied. */
typedef void (*WeirCopiedFunc) (gint64 bytes, gpointer user_data);

/* Fails with EEXIST if something else has the name, and with ELOOP if the original is a link or
 * lies behind one. An original that is missing is no failure. */
int weir_relocation_place (WeirRelocation *self,
                           WeirCopiedFunc on_copied,
                           gpointer user_data,
                           GCancellable *cancellable);
/* Returns whether the original has been written to or replaced since it was placed. */
gboolean weir_relocation_is_stale (const WeirRelocation *self);
/* Removes the original, and the folders that this leaves empty. */
int weir_relocation_finish (WeirRelocation *self);
/* Removes what placing has made, as long as the original is there. */
void weir_relocation_undo (WeirRelocation *self);
void weir_relocation_clear (WeirRelocation *self);

/* Returns whether the folders that hold @name in @from and in @to are one and the same. */
gboolean weir_relocation_is_same_place (const char *from, const char *to, const char *name);

G_END_DECLS
